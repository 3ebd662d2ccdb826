//! The tools for setters and contestants. All but `engines` work on any problem.

pub mod checking;
pub mod engines;
pub mod making;
#[cfg(unix)]
pub mod running;
