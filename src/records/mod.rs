//! Records of real games. A file is split into records, a parser for each format turns a record
//! into a `ParsedGame`, and one replayer plays that out.

pub mod board;
pub mod edit;
mod fault;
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
pub mod result;
mod sgf;
pub mod split;
mod squares;
mod t1j;
mod words;

pub use options::{RecordFormat, RecordOptions};
pub use reader::{GameRecord, RecordError, read_records};
pub use result::RecordResult;
