//! Building and running solvers.

pub mod build;
pub mod contest;
pub mod failure;
pub mod process;
pub mod solver;
pub mod stress;
pub mod test_file;
pub mod trial;
