//! Three battles, a set of subtraction games, which docs/impartial.md describes.

mod puzzle;

pub use puzzle::ThreeBattles;

use super::problem::Problem;
use super::rows::RowReader;
use crate::engine::Engine;

pub static PROBLEM: Problem = Problem {
    name: "three-battles",
    new_reader: |engine, simd| {
        Box::new(RowReader::<ThreeBattles>::new(engine == Engine::Reference, simd))
    },
};
