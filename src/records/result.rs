//! How a replayed game ended, in words and as a picture.

use super::board::RecordBoard;
use super::game_result::{GameResult, ordinal};
use crate::diagnostic::Diagnostic;
use crate::draw::{Scene, rules_of};
use crate::game::OwnLinks;

/// A game as far as it was valid.
#[derive(Clone, Debug)]
pub struct Replayed {
    pub outcome: GameResult,
    /// Pegs placed, and the swap.
    pub moves: usize,
    pub links: usize,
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

    /// Who is shut out, if the game is unfinished and anyone is. `board` is the one that it left.
    pub fn prospects(&self, board: &RecordBoard) -> Option<&'static str> {
        match (self.outcome == GameResult::Unfinished).then(|| board.can_connect())? {
            [true, true] => None,
            [false, true] => Some("the first player can no longer connect"),
            [true, false] => Some("the second player can no longer connect"),
            [false, false] => Some("neither player can connect any more"),
        }
    }

    /// The picture of the board that this game left. `name` must be safe to print.
    pub fn scene(&self, board: &RecordBoard, name: &str) -> Scene {
        let title = format!(
            "{name}: {}x{}, {}, after move {}",
            self.size[0],
            self.size[1],
            rules_of(board.position()),
            self.moves
        );
        let cause =
            self.error.as_ref().map_or_else(|| self.describe_end(), |error| error.message.clone());
        let prospects =
            self.prospects(board).map(|prospects| format!(", and {prospects}")).unwrap_or_default();
        let refused = match board {
            RecordBoard::Plain(board) => board.blocked_links(),
            RecordBoard::Edited(_) => Vec::new(),
        };
        let verdict = format!("{}: {cause}{prospects}.", self.outcome.name());
        Scene::new(board.position().clone(), refused, Some(self.first_joins_sides), title, verdict)
    }
}
