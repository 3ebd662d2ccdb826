//! From bytes to numbers: sources, decompression, encodings, the lexer, and places for errors.

#[cfg(feature = "cli")]
mod archive;
pub mod characters;
pub mod decode;
pub mod diagnostic;
#[cfg(feature = "cli")]
pub mod file_id;
#[cfg(feature = "cli")]
pub mod folder;
pub mod form;
pub mod lexer;
#[cfg(feature = "cli")]
mod packed_tar;
pub mod pause;
pub mod place;
#[cfg(feature = "cli")]
pub mod plain_file;
#[cfg(feature = "cli")]
pub mod source;
pub mod stitch;
pub mod tokens;
