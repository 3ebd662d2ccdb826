//! Making and testing suites: generate, validate, check, audit, shrink.

pub mod audit;
pub mod check;
pub mod diagnose;
pub mod problem;
pub mod shrink;
pub mod validate;
