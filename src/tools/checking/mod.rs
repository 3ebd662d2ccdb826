//! Compares a solver's answers with the right ones, and pairs outputs with their inputs.

pub mod answers;
pub mod check;
pub mod pairing;
pub mod saved_suite;
