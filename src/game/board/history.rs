//! Moves as they were played, with the swap as a move of its own.

use std::fmt;
use std::str::FromStr;

use crate::game::{Board, Hole, IllegalMove, SwapKind};

/// One turn. It prints and parses as `c1`, `swap` or `rotate`, and parsing ignores letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// A peg in this hole.
    Peg(Hole),
    /// White's taking over of Black's first peg.
    Swap(SwapKind),
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Peg(hole) => {
                let mut name = hole.name();
                name.make_ascii_lowercase();
                f.pad(&name)
            }
            Self::Swap(SwapKind::Mirror) => f.pad("swap"),
            Self::Swap(SwapKind::Rotate) => f.pad("rotate"),
        }
    }
}

/// Text that is neither a hole nor a kind of swap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a move is `swap`, `rotate`, or a column from A to BL and then a row from 1 to 64, such as C1"
)]
#[non_exhaustive]
pub struct ParseMoveError;

impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(word: &str) -> Result<Self, ParseMoveError> {
        if word.eq_ignore_ascii_case("swap") {
            Ok(Self::Swap(SwapKind::Mirror))
        } else if word.eq_ignore_ascii_case("rotate") {
            Ok(Self::Swap(SwapKind::Rotate))
        } else {
            word.parse().map(Self::Peg).map_err(|_| ParseMoveError)
        }
    }
}

impl Board {
    /// The moves as they were played. Playing them on an empty board gives this one again.
    ///
    /// ```
    /// use twixt_judge::{Board, OwnLinks};
    ///
    /// let mut board = Board::new(5, 5, OwnLinks::Block)?;
    /// for word in "c1 swap d3".split(' ') {
    ///     board.play_move(word.parse()?)?;
    /// }
    /// let words: Vec<String> = board.history().map(|played| played.to_string()).collect();
    /// assert_eq!(words, ["c1", "swap", "d3"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn history(&self) -> impl DoubleEndedIterator<Item = Move> + Clone {
        let opening = self.swapped_peg().map(|(first, kind)| [Move::Peg(first), Move::Swap(kind)]);
        let later = &self.moves()[usize::from(self.is_swapped())..];
        opening.into_iter().flatten().chain(later.iter().copied().map(Move::Peg))
    }

    /// Places a peg as [`play`](Self::play) does, or swaps as [`swap_as`](Self::swap_as) does.
    ///
    /// # Errors
    ///
    /// If the move breaks a rule. The board is then unchanged.
    #[inline]
    pub fn play_move(&mut self, played: Move) -> Result<(), IllegalMove> {
        match played {
            Move::Peg(hole) => self.play(hole),
            Move::Swap(kind) => self.swap_as(kind),
        }
    }
}
