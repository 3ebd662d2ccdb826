//! The tools for setters and contestants. They work on any [`Problem`](problem::Problem).

pub mod answers;
pub mod audit;
#[cfg(unix)]
pub mod build;
pub mod cases;
pub mod check;
#[cfg(unix)]
pub mod contest;
pub mod coverage;
#[cfg(unix)]
pub mod failure;
pub mod mistake;
pub mod problem;
#[cfg(unix)]
pub mod process;
pub mod shrink;
#[cfg(unix)]
pub mod solver;
#[cfg(unix)]
pub mod stress;
#[cfg(unix)]
pub mod supervisor;
#[cfg(unix)]
pub mod test_file;
#[cfg(unix)]
pub mod trial;
pub mod validate;
pub mod write;
