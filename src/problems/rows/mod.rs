//! Problems whose input is a count T and then T rows of numbers. One of these supplies only a
//! [`Puzzle`], and gets its reader from here. With a `PuzzleTools` it gets its validator and its
//! shrinking too.

mod fields;
mod puzzle;
mod reader;
#[cfg(feature = "tools")]
pub mod tools;

pub use fields::{BadField, Field, FieldFault};
pub use puzzle::{Puzzle, TOGETHER};
pub use reader::RowReader;
