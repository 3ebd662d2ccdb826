//! Twixt as a contest problem. Without the command, only reading, writing and generating are built.

mod framer;
pub mod generate;
pub mod reader;
pub mod text;

#[cfg(feature = "cli")]
pub mod mistaken_solver;
#[cfg(feature = "cli")]
pub mod mistakes;
#[cfg(feature = "cli")]
mod problem;
#[cfg(feature = "cli")]
pub mod strong;
#[cfg(feature = "cli")]
mod test_set;
#[cfg(feature = "cli")]
mod validate;
#[cfg(feature = "cli")]
mod witnesses;
