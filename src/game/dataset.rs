use std::ops::RangeInclusive;

use super::{Board, Hole, IllegalGame, Player};

/// The values of N that can be judged.
pub const SIZES: RangeInclusive<u8> = 3..=63;
/// The contest's limits for N.
pub const CONTEST_SIZES: RangeInclusive<u8> = 4..=20;
/// The contest's limits for M, which must also be odd.
pub const CONTEST_MOVES: RangeInclusive<usize> = 5..=249;

/// The contest's limit on the datasets in a file.
#[cfg(feature = "cli")]
pub const CONTEST_DATASETS: usize = 20;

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

    /// Each move with its owner.
    pub(crate) fn pegs(&self) -> Vec<(Hole, Player)> {
        self.moves.iter().copied().zip((0..).map(Player::of_move)).collect()
    }

    /// The position after the last move.
    pub(crate) fn play(&self) -> Result<Board, IllegalGame> {
        SIZES.contains(&self.size).then_some(()).ok_or(IllegalGame::Size(self.size))?;
        let mut board = Board::smallest();
        board.restart_contest(self.size);
        for (&hole, number) in self.moves.iter().zip(1..) {
            board.play(hole).map_err(|cause| IllegalGame::Move { number, hole, cause })?;
        }
        Ok(board)
    }

    /// Whether the last move wins, if the game is legal.
    pub(crate) fn answer(&self) -> Option<bool> {
        self.play().ok().filter(|_| !self.moves.is_empty()).map(|board| board.winner().is_some())
    }

    /// Whether N and M are within the contest's limits.
    pub(crate) fn is_within_contest(&self) -> bool {
        let moves = self.moves.len();
        CONTEST_SIZES.contains(&self.size) && CONTEST_MOVES.contains(&moves) && moves % 2 == 1
    }
}
