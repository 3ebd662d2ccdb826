//! Twixt as a contest problem.

mod framer;
pub mod generate;
pub mod mistaken_solver;
pub mod mistakes;
pub mod reader;
pub mod simplify;
pub mod strong;
