//! Checking answers.

pub mod answers;
pub mod check;
