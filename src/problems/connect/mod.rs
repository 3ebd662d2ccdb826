//! Twixt as a contest problem.

mod framer;
pub mod reader;
pub mod text;

#[cfg(feature = "tools")]
pub mod tools;

use super::problem::Problem;

pub static PROBLEM: Problem = Problem {
    name: "connect",
    new_reader: |engine, simd| Box::new(reader::GameReader::new(engine, simd)),
    #[cfg(feature = "tools")]
    tools: tools::TOOLS,
};
