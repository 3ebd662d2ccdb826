//! How a replayed game ended.

use std::fmt;

use crate::common::diagnostic::Diagnostic;
use crate::game::{OwnLinks, Player};

/// The name of each [`RecordResult`] in order, and then that of a game with an error.
pub const RESULT_NAMES: [&str; 6] =
    ["connected", "resigned", "forfeited", "drawn", "unfinished", "invalid"];
pub const INVALID: usize = RESULT_NAMES.len() - 1;

/// How a recorded game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RecordResult {
    /// The winner's links join their endzones.
    Connected,
    /// The loser resigned.
    Resigned,
    /// The loser forfeited, as by running out of time.
    Forfeited,
    /// It was agreed drawn, or the player to move had no legal hole.
    Drawn,
    /// The record stops before the game ends.
    Unfinished,
}

/// The word that `twixt replay` prints.
impl fmt::Display for RecordResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(RESULT_NAMES[*self as usize])
    }
}

/// A game as far as it was valid. The first player is [`Player::Black`] throughout, swap or no swap.
#[derive(Clone, Debug)]
pub struct Replayed {
    pub result: RecordResult,
    pub winner: Option<Player>,
    /// Pegs placed, and the swap.
    pub moves: usize,
    /// Columns and rows.
    pub size: [u8; 2],
    pub own_links: OwnLinks,
    /// Whether the first player joins left to right, which makes a column the board's x.
    pub first_joins_sides: bool,
    /// A game with an error has no result.
    pub error: Option<Box<Diagnostic>>,
    pub warning: Option<Box<Diagnostic>>,
}

const fn ordinal(player: Player) -> &'static str {
    match player {
        Player::Black => "first",
        Player::White => "second",
    }
}

impl Replayed {
    /// An index into [`RESULT_NAMES`].
    pub const fn kind(&self) -> usize {
        if self.error.is_some() { INVALID } else { self.result as usize }
    }

    pub const fn result_name(&self) -> &'static str {
        RESULT_NAMES[self.kind()]
    }

    pub fn winner_name(&self) -> Option<&'static str> {
        self.winner.filter(|_| self.error.is_none()).map(ordinal)
    }

    pub fn has_result(&self, result: RecordResult) -> bool {
        self.error.is_none() && self.result == result
    }

    /// How a valid game stands, as a clause.
    pub fn describe_end(&self) -> String {
        let Self { result, moves, .. } = self;
        match (result, self.winner) {
            (RecordResult::Connected, Some(winner)) => {
                format!("the {} player connected at move {moves}", ordinal(winner))
            }
            (_, Some(winner)) => {
                let loser = ordinal(winner.opponent());
                format!("the {loser} player {result}, so the {} won", ordinal(winner))
            }
            (RecordResult::Drawn, None) => format!("it was drawn after move {moves}"),
            (_, None) => format!("nobody has won after move {moves}"),
        }
    }
}
