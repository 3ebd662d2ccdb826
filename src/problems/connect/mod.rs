//! Twixt as a contest problem. Without the command, only reading, writing and generating are built.

mod framer;
pub mod generate;
pub mod reader;
pub mod text;

#[cfg(feature = "cli")]
pub mod tools;
