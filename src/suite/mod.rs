//! Making and testing suites: generate, validate, check, audit, shrink.

pub mod audit;
pub mod check;
pub mod contest;
pub mod diagnose;
pub mod generate;
pub mod mistake;
pub mod mistaken_solver;
pub mod shrink;
mod simplify;
pub mod strong;
pub mod validate;
