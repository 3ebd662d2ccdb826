//! Records of real games. A file is split into records, a parser for each format turns a record
//! into a [`ParsedGame`], and one replayer plays that out.

mod fault;
mod json;
pub mod layout;
mod link_edits;
mod move_list;
pub mod notation;
mod openspiel;
pub mod replay;
pub mod result;
mod sgf;
pub mod split;
mod t1j;

use std::ops::Range;

use self::result::GameResult;
use crate::game::{OwnLinks, Square};

use crate::diagnostic::place::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordFormat {
    MoveList,
    T1j,
    Sgf,
    Json,
    OpenSpiel,
}

/// The text of one game.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub format: RecordFormat,
    pub text: &'a [u8],
    /// Where the text starts in its file.
    pub origin: Position,
}

/// What a player does in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Peg(Square),
    /// Its edits are those that lie within its text.
    EditedPeg(Square),
    Swap,
    /// OpenSpiel's swap, which turns the first peg a quarter round the board.
    RotatingSwap,
    Resign,
    Forfeit,
    Draw,
}

/// A link to remove or add.
#[derive(Clone)]
struct Edit {
    /// A removal that names a centre means whichever of its two links exists.
    candidates: [[Square; 2]; 2],
    is_removal: bool,
    written: Range<usize>,
}

/// What a capital letter stands for on a board of more than 26 columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Capitals {
    #[default]
    Unknown,
    SameAsSmall,
    Columns27To52,
}

/// A game as parsed, up to the first thing that makes no sense. It starts with the defaults.
#[derive(Default)]
struct ParsedGame {
    /// Columns and rows.
    size: [u8; 2],
    own_links: OwnLinks,
    capitals: Capitals,
    first_joins_sides: bool,
    actions: Vec<(Action, Range<usize>)>,
    edits: Vec<Edit>,
    /// The result that the header gives. `Connected` stands for a win with no reason given.
    claim: Option<(GameResult, Range<usize>)>,
}
