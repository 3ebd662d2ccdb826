//! The board that a record is played on.

use crate::game::board::editing::{EditedMoveError, LinkEdit};
use crate::game::{Board, Hole, IllegalMove, SwapKind};
use crate::records::edit::EditedBoard;

/// A plain board, until the record's first link edit.
#[derive(Clone, Debug)]
pub enum RecordBoard {
    Plain(Board),
    Edited(EditedBoard),
}

impl RecordBoard {
    /// The pegs, the links and the winner.
    #[inline]
    pub fn position(&self) -> &Board {
        match self {
            Self::Plain(board) => board,
            Self::Edited(edited) => edited.position(),
        }
    }

    /// The board, for starting another game on. An edited one is replaced.
    pub fn for_reuse(&mut self) -> &mut Board {
        match self {
            Self::Plain(board) => board,
            Self::Edited(_) => {
                *self = Self::Plain(Board::smallest());
                self.for_reuse()
            }
        }
    }

    #[inline]
    pub fn play(&mut self, hole: Hole) -> Result<(), IllegalMove> {
        match self {
            Self::Plain(board) => board.play(hole),
            Self::Edited(edited) => edited.play(hole),
        }
    }

    pub fn play_edited(&mut self, hole: Hole, edits: &[LinkEdit]) -> Result<(), EditedMoveError> {
        let mut edited = match self {
            Self::Plain(board) => EditedBoard::new(board.clone()),
            Self::Edited(edited) => edited.clone(),
        };
        edited.play_edited(hole, edits)?;
        *self = Self::Edited(edited);
        Ok(())
    }

    pub fn swap(&mut self, kind: SwapKind) -> Result<(), IllegalMove> {
        match self {
            Self::Plain(board) => board.swap_as(kind),
            // An edit needs two pegs, and so comes too late for a swap.
            Self::Edited(_) => Err(IllegalMove::SwapOutOfTurn),
        }
    }
}
