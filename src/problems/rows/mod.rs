//! Problems whose input is a count T and then T rows of numbers. One of these supplies only a
//! [`Puzzle`], and gets its reader, its validator and its shrinking from here.

mod fields;
mod reader;
pub mod tools;

pub use fields::{BadField, Field, FieldFault};
pub use reader::RowReader;

use crate::problems::kit::mistake::Mistake;
use crate::simd::SimdLevel;

/// How many cases can be judged side by side.
pub const TOGETHER: usize = 4;

/// One row of the input. The methods that take a case may assume that it has no [`BadField`].
pub trait Puzzle: Copy + PartialEq + Send + Sync + 'static {
    const FIELDS: &[Field];
    /// The contest's limit on T.
    const CONTEST_CASES: usize;
    /// What [`Self::cost`] counts.
    const UNIT: &str = "cases";

    /// `values` has one for each field.
    fn from_values(values: &[u64]) -> Self;

    fn values(&self) -> Vec<u64>;

    /// A contest-legal case that depends only on `seed` and `index`.
    fn draw(seed: u64, index: u64) -> Self;

    fn first_player_wins(&self) -> bool;

    /// By searching the game tree, or `None` if it is too large.
    fn search(&self) -> Option<bool>;

    /// Why the case has its answer, on one line.
    fn explain(&self) -> String;

    /// As [`Problem::test_set`](crate::problems::kit::problem::Problem::test_set), without the answers.
    fn test_set(seed: u64) -> impl Iterator<Item = (&'static str, Vec<Self>)> {
        let cases = Self::CONTEST_CASES as u64;
        (0..25).map(move |file| {
            ("random", (0..cases).map(|case| Self::draw(seed, file * cases + case)).collect())
        })
    }

    /// As [`Problem::mistakes`](crate::problems::kit::problem::Problem::mistakes).
    fn mistakes(_catalogue: u8) -> Vec<Mistake<Self>> {
        Vec::new()
    }

    /// A limit on several fields together, the contest's or the judge's. `values` may stop short.
    fn joint_limit(_values: &[u64], _in_contest: bool) -> Option<BadField> {
        None
    }

    fn cost(&self) -> u64 {
        1
    }

    /// Judges cases of like cost, which may be quicker together.
    fn first_player_wins_each(cases: [Self; TOGETHER], _simd: SimdLevel) -> [bool; TOGETHER] {
        cases.map(|case| case.first_player_wins())
    }
}
