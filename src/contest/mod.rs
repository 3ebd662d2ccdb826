//! The tools for setters and contestants. They work on any problem.

pub mod checking;
pub mod making;
#[cfg(unix)]
pub mod running;
