//! Shooting range, an impartial game on a grid of counters, which docs/impartial.md describes.

pub mod puzzle;
pub mod reference;
pub mod scan;

pub use puzzle::ShootingRange;

use super::problem::Problem;
use super::rows::RowReader;
use crate::engine::Engine;

pub static PROBLEM: Problem = Problem {
    name: "shooting-range",
    new_reader: |engine, simd| {
        Box::new(RowReader::<ShootingRange>::new(engine == Engine::Reference, simd))
    },
};
