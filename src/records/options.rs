//! What a caller says about some records.

use super::parsed::{Capitals, Syntax};
use crate::game::{Board, BoardSizeError, OwnLinks, SwapKind};

/// A way of writing games down. `docs/records.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RecordFormat {
    /// Moves such as `f6 swap m16`, with a game on each line or a move on each line.
    MoveList,
    /// T1j's `.T1`.
    T1j,
    /// Twixt Commentator's `.T1` or lists, in which capitals are columns 27 to 52.
    Commentator,
    /// Little Golem's `.tsgf`, or standard SGF.
    Sgf,
    /// Little Golem's JSON.
    Json,
    /// OpenSpiel's action numbers, with a game on each line.
    OpenSpiel,
}

/// How to read records. By default the format is recognised by its content, and decides the rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct RecordOptions {
    pub(crate) format: Option<RecordFormat>,
    /// Columns and rows.
    pub(crate) size: Option<[u8; 2]>,
    pub(crate) own_links: Option<OwnLinks>,
    pub(crate) swap: SwapKind,
}

impl RecordOptions {
    /// Reads this format, whatever the text looks like.
    #[must_use]
    pub fn format(self, format: RecordFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Sets the size in holes of a game whose record gives none, which is otherwise 24 by 24.
    ///
    /// # Errors
    ///
    /// If a side is shorter than 3 holes or longer than 64.
    pub fn size(self, columns: u8, rows: u8) -> Result<Self, BoardSizeError> {
        Board::new(rows, columns, OwnLinks::Block)?;
        Ok(Self { size: Some([columns, rows]), ..self })
    }

    /// Plays by this rule, whatever a record or its format says.
    #[must_use]
    pub fn own_links(self, rule: OwnLinks) -> Self {
        Self { own_links: Some(rule), ..self }
    }

    /// Sets what the word `swap` does, which is otherwise to mirror the peg.
    #[must_use]
    pub fn swap(self, swap: SwapKind) -> Self {
        Self { swap, ..self }
    }

    /// `None` if it is left to be recognised.
    pub(crate) fn syntax(self) -> Option<Syntax> {
        match self.format? {
            RecordFormat::MoveList => Some(Syntax::MoveList),
            RecordFormat::T1j => Some(Syntax::T1j),
            RecordFormat::Sgf => Some(Syntax::Sgf),
            RecordFormat::Json => Some(Syntax::Json),
            RecordFormat::OpenSpiel => Some(Syntax::OpenSpiel),
            RecordFormat::Commentator => None,
        }
    }

    pub(super) fn capitals(self) -> Capitals {
        match self.format {
            None => Capitals::Unknown,
            Some(RecordFormat::Commentator) => Capitals::Columns27To52,
            Some(_) => Capitals::SameAsSmall,
        }
    }
}
