//! The text of one game, and what the parsers make of it.

use std::ops::Range;

use super::result::RecordResult;
use crate::common::diagnostic::place::Position;
use crate::game::{OwnLinks, Player, Square, SwapKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    MoveList,
    T1j,
    Sgf,
    Json,
    OpenSpiel,
}

/// The text of one game.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub format: Syntax,
    pub text: &'a [u8],
    /// Where the text starts in its file.
    pub origin: Position,
}

/// What a player does in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Peg(Square),
    /// Its edits are those that lie within its text.
    EditedPeg(Square),
    /// With its kind, if the notation shows that.
    Swap(Option<SwapKind>),
    Resign,
    Forfeit,
    Draw,
}

/// A link to remove or add.
#[derive(Clone)]
pub struct Edit {
    /// A removal that names a centre means whichever of its two links exists.
    pub candidates: [[Square; 2]; 2],
    pub is_removal: bool,
    pub written: Range<usize>,
}

/// What a capital letter stands for on a board of more than 26 columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Capitals {
    #[default]
    Unknown,
    SameAsSmall,
    Columns27To52,
}

/// A result, and its winner if it has one.
pub type StatedResult = (RecordResult, Option<Player>);

/// A game as parsed, up to the first thing that makes no sense. It starts with the defaults.
#[derive(Default)]
pub struct ParsedGame {
    /// Columns and rows.
    pub size: [u8; 2],
    /// Whether the record itself gives the size.
    pub has_size: bool,
    pub is_from_openspiel: bool,
    pub own_links: OwnLinks,
    pub capitals: Capitals,
    pub first_joins_sides: bool,
    pub actions: Vec<(Action, Range<usize>)>,
    pub edits: Vec<Edit>,
    /// Where the first player's name is written, and the second's. One that is not given is empty.
    pub names: [Range<usize>; 2],
    /// The result that the header gives. `Connected` stands for a win with no reason given.
    pub claim: Option<(StatedResult, Range<usize>)>,
}

impl ParsedGame {
    pub(super) fn capital_shift(&self) -> u8 {
        if self.capitals == Capitals::Columns27To52 && self.size[0] > 26 { 26 } else { 0 }
    }
}
