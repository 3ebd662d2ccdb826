//! From bytes to numbers: decompression, encodings and the lexer.

pub mod decode;
pub mod form;
pub mod lexer;
pub mod locator;
pub mod pause;
pub mod stitch;
pub mod tokens;
