//! From bytes to numbers: sources, decompression, encodings, the lexer, and places for errors.

pub mod characters;
pub mod decode;
pub mod diagnostic;
pub mod lexer;
pub mod pause;
pub mod place;
#[cfg(feature = "cli")]
pub mod plain_file;
#[cfg(feature = "cli")]
pub mod source;
pub mod stitch;
pub mod tokens;
