//! How a replayed game ended.

use super::game_result::{GameResult, ordinal};
use crate::game::OwnLinks;
use crate::suite::diagnostic::Diagnostic;

/// A game as far as it was valid.
#[derive(Clone, Debug)]
pub struct Replayed {
    pub outcome: GameResult,
    /// Pegs placed, and the swap.
    pub moves: usize,
    /// Columns and rows.
    pub size: [u8; 2],
    pub own_links: OwnLinks,
    /// Whether the first player joins left to right, which makes a column the board's x.
    pub first_joins_sides: bool,
    pub error: Option<Box<Diagnostic>>,
    pub warning: Option<Box<Diagnostic>>,
}

impl Replayed {
    /// How a valid game stands, as a clause.
    pub fn describe_end(&self) -> String {
        match self.outcome {
            GameResult::Connected { winner } => {
                format!("the {} player connected at move {}", ordinal(winner), self.moves)
            }
            GameResult::Resigned { winner } | GameResult::Forfeited { winner } => {
                format!(
                    "the {} player {}, so the {} won",
                    ordinal(winner.opponent()),
                    self.outcome.name(),
                    ordinal(winner)
                )
            }
            GameResult::Drawn => format!("it was drawn after move {}", self.moves),
            GameResult::Unfinished | GameResult::Invalid => {
                format!("nobody has won after move {}", self.moves)
            }
        }
    }
}
