//! Shooting range, an impartial game on a grid of counters, which docs/impartial.md describes.

mod puzzle;
pub mod reference;
mod scan;
#[cfg(feature = "tools")]
mod tools;

pub use puzzle::ShootingRange;

use super::problem::Problem;
use super::rows::RowReader;
use crate::engine::Engine;

pub static PROBLEM: Problem = Problem {
    name: "shooting-range",
    new_reader: |engine, simd| {
        Box::new(RowReader::<ShootingRange>::new(engine == Engine::Reference, simd))
    },
    #[cfg(feature = "tools")]
    tools: super::rows::tools::tools_for::<ShootingRange>(),
};
