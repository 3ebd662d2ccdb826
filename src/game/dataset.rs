use std::ops::RangeInclusive;

use super::Hole;

/// The values of N that can be judged.
pub const SIZES: RangeInclusive<u8> = 3..=63;
/// The contest's limits for N.
pub const CONTEST_SIZES: RangeInclusive<u8> = 4..=20;
/// The contest's limits for M, which must also be odd.
pub const CONTEST_MOVES: RangeInclusive<usize> = 5..=249;

/// All holes but the corners.
pub const fn playable_holes(size: u8) -> usize {
    ((size as usize + 1) * (size as usize + 1)).saturating_sub(4)
}

/// A game under the contest's rules: one dataset of a suite.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Game {
    /// The contest's N: coordinates run from 0 to `size` inclusive.
    pub size: u8,
    /// The moves in order, Black's first.
    pub moves: Vec<Hole>,
}

impl Game {
    /// A game from its size and moves. Nothing is checked until it is judged.
    pub fn new(size: u8, moves: impl IntoIterator<Item = impl Into<Hole>>) -> Self {
        Self { size, moves: moves.into_iter().map(Into::into).collect() }
    }
}

/// The outcome for one case of a suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    No,
    Yes,
    Invalid,
}

impl From<bool> for Verdict {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}
