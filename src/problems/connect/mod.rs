//! Twixt as a contest problem.

pub mod framer;
pub mod reader;
pub mod text;

use super::problem::Problem;

pub static PROBLEM: Problem = Problem {
    name: "connect",
    new_reader: |engine, simd| Box::new(reader::GameReader::new(engine, simd)),
};
