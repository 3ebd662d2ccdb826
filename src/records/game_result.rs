//! How a record ends.

use crate::game::Player;

/// The first player is [`Player::Black`] throughout, swap or no swap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    Connected { winner: Player },
    Resigned { winner: Player },
    Forfeited { winner: Player },
    Drawn,
    Unfinished,
    Invalid,
}

impl GameResult {
    pub const NAMES: [&str; 6] =
        ["connected", "resigned", "forfeited", "drawn", "unfinished", "invalid"];

    /// An index into [`Self::NAMES`].
    pub const fn kind(self) -> usize {
        match self {
            Self::Connected { .. } => 0,
            Self::Resigned { .. } => 1,
            Self::Forfeited { .. } => 2,
            Self::Drawn => 3,
            Self::Unfinished => 4,
            Self::Invalid => 5,
        }
    }

    pub const fn name(self) -> &'static str {
        Self::NAMES[self.kind()]
    }

    pub const fn winner(self) -> Option<&'static str> {
        match self {
            Self::Connected { winner } | Self::Resigned { winner } | Self::Forfeited { winner } => {
                Some(ordinal(winner))
            }
            _ => None,
        }
    }
}

pub const fn ordinal(player: Player) -> &'static str {
    match player {
        Player::Black => "first",
        Player::White => "second",
    }
}
