//! Records of real games: splitting files into games, parsing them, and replaying them on a board.

pub mod batch;
mod move_list;
pub mod notation;
pub mod replay;
mod sgf;
pub mod split;
mod t1j;

use std::ops::Range;

use crate::input::folder::FolderRule;
use crate::input::place::Position;

pub const RECORDS: FolderRule = FolderRule {
    extensions: &["tsgf", "sgf", "t1", "txt"],
    other_names: |name| name.ends_with(".json"),
    description: "`NAME.tsgf`, `NAME.sgf`, `NAME.T1`, `NAME.txt` or `NAME.json`",
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    LittleGolem,
    T1j,
    MoveList,
}

/// The text of one game.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub format: Format,
    pub text: &'a [u8],
    /// Where the text starts in its file.
    pub origin: Position,
}

/// What a player does in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Peg(notation::Square),
    Swap,
    Resign,
    Forfeit,
    Draw,
}

/// A game as parsed, up to the first thing that makes no sense.
#[derive(Default)]
struct ParsedGame {
    /// Columns and rows, where the record gives them.
    size: [Option<u8>; 2],
    first_joins_sides: bool,
    actions: Vec<(Action, Range<usize>)>,
}

/// The text to blame within a record, and the cause.
type Fault = (Range<usize>, String);
