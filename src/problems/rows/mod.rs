//! Problems whose input is a count T and then T rows of numbers. One of these supplies only a
//! [`Puzzle`], and gets its reader from here.

mod fields;
mod puzzle;
mod reader;

pub use fields::{BadField, Field, FieldFault};
pub use puzzle::{Puzzle, TOGETHER};
pub use reader::{CASE, RowReader};
