//! Records of real games. A file is split into records, a parser for each format turns a record
//! into a `ParsedGame`, and one replayer plays that out.

pub mod board;
pub mod edit;
mod fault;
pub mod formats;
pub mod layout;
mod options;
pub mod parsed;
mod reader;
pub mod replay;
pub mod result;
pub mod split;

pub use options::{RecordFormat, RecordOptions};
pub use reader::{GameRecord, RecordError, read_records};
pub use result::RecordResult;
