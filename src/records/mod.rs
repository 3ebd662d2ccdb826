//! Records of real games. A file is split into records, a parser for each format turns a record
//! into a `ParsedGame`, and one replayer plays that out.

pub mod board;
mod fault;
pub mod game_result;
mod json;
pub mod layout;
mod link_edits;
mod move_list;
mod notation;
mod openspiel;
mod options;
pub mod parsed;
mod reader;
pub mod replay;
#[cfg(feature = "tools")]
pub mod report;
pub mod result;
#[cfg(feature = "cli")]
pub mod row;
mod sgf;
pub mod split;
mod squares;
mod t1j;
mod words;

pub use options::{RecordFormat, RecordOptions};
pub use reader::{GameRecord, RecordError, RecordResult, read_records};
