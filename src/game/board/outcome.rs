use crate::game::{Board, Player};

/// How a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player to move has a legal hole.
    Open,
    /// A player's links join their endzones.
    Won {
        /// Who won.
        winner: Player,
        /// The number of the winning peg, from 1: the length of [`Board::moves`] after it.
        at: usize,
    },
    /// Nobody has won, and the player to move has no legal hole.
    Drawn {
        /// The number of the last peg.
        at: usize,
    },
}

impl Board {
    /// Whether the game is open, won or drawn.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let board = Board::try_from(&Game::new(4, [(0, 2), (2, 4), (4, 2), (3, 2), (2, 1)]))?;
    /// assert_eq!(board.outcome(), Outcome::Won { winner: Player::Black, at: 5 });
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn outcome(&self) -> Outcome {
        let at = self.moves().len();
        // Until the middle of the board is full, both players have a hole.
        let middle = usize::from(self.width() - 2) * usize::from(self.height() - 2);
        match self.winner() {
            Some(winner) => Outcome::Won { winner, at },
            None if at >= middle && self.legal_moves().len() == 0 => Outcome::Drawn { at },
            None => Outcome::Open,
        }
    }
}
