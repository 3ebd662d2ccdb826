//! From bytes to numbers: decompression, encodings and the lexer.

pub mod decode;
#[cfg(feature = "compression")]
pub mod decompress;
pub mod file_format;
pub mod lexer;
pub mod locator;
pub mod pause;
pub mod stitch;
pub mod tokens;
#[cfg(feature = "compression")]
pub mod zstd_frames;

/// Any source of bytes.
pub type Stream<'a> = Box<dyn std::io::Read + Send + 'a>;
