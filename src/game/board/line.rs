//! A board as one line of text, which can go in a bug report or a test.

use std::fmt;
use std::str::FromStr;

use crate::game::{Board, Move, OwnLinks};

/// The size, the rule for own links and the [history](Board::history), such as `7x5 cross c1 swap d3`.
///
/// As in game records, the size is the columns and then the rows: the `height` and then the `width`.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rule = if self.own_links() == OwnLinks::Block { "block" } else { "cross" };
        write!(f, "{}x{} {rule}", self.height(), self.width())?;
        self.history().try_for_each(|played| write!(f, " {played}"))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board(\"{self}\")")
    }
}

/// Text that is not the line of a board. It displays the word at fault, and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseBoardError(String);

/// Reads what a board prints. Letter case and spacing are free, and the rule is `block` if none is given.
///
/// ```
/// let board: twixt_judge::Board = "7x5 cross C1 swap d3".parse()?;
/// assert_eq!(board.to_string(), "7x5 cross c1 swap d3");
/// # Ok::<(), twixt_judge::ParseBoardError>(())
/// ```
impl FromStr for Board {
    type Err = ParseBoardError;

    fn from_str(line: &str) -> Result<Self, ParseBoardError> {
        let refuse = |what: &str, word: &str, cause: &dyn fmt::Display| {
            ParseBoardError(format!("{what}, `{:.24}`: {cause}", word.escape_debug().to_string()))
        };
        let line = line.to_ascii_lowercase();
        let mut words = line.split_whitespace().peekable();
        let size = words.next().unwrap_or_default();
        let side = |side: &str| side.parse::<u32>().ok().map(|holes| holes.min(255) as u8);
        let sides = size.split_once('x').and_then(|(columns, rows)| side(columns).zip(side(rows)));
        let (height, width) =
            sides.ok_or_else(|| refuse("the size", size, &"it must be such as 24x24"))?;
        let own_links = match words.next_if(|word| ["block", "cross"].contains(word)) {
            Some("cross") => OwnLinks::Cross,
            _ => OwnLinks::Block,
        };
        let mut board = Self::new(width, height, own_links)
            .map_err(|cause| refuse("the size", size, &cause))?;
        for (word, number) in words.zip(1..) {
            let refuse = |cause: &dyn fmt::Display| refuse(&format!("move {number}"), word, cause);
            let played: Move = word.parse().map_err(|cause| refuse(&cause))?;
            board.play_move(played).map_err(|cause| refuse(&cause))?;
        }
        Ok(board)
    }
}
