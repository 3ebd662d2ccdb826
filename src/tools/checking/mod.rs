//! Checking answers.

pub mod answers;
pub mod check;
pub mod pairing;
pub mod saved_suite;
