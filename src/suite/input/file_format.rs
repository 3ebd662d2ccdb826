//! How a file is stored, as its first bytes show.

use encoding_rs::Encoding;

pub const TAR_BLOCK_BYTES: usize = 512;
/// How much of a file's start can matter.
pub const SIGNATURE_BYTES: usize = TAR_BLOCK_BYTES;
pub const SPLIT_ZIP: &str = "part of a split zip archive";
pub const JOIN: &str = "join the parts first, with `zip -s 0 NAME.zip --out WHOLE.zip`";
const UNMARKED: &str = "text with NUL bytes that may be UTF-16 without a byte-order mark";
const RESAVE: &str = "save it as UTF-8";
const UNPACK: &str = "unpack it first, or use zip, gzip or zstd";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    Plain,
    /// Text that starts with the byte-order mark of this encoding.
    Marked(&'static Encoding),
    Gzip,
    Zstd,
    Zip,
    Tar,
    /// What it is, and what to do about it.
    Unsupported(&'static str, &'static str),
}

impl FileFormat {
    pub fn of(start: &[u8]) -> Self {
        match start {
            _ if is_tar_header(start) => Self::Tar,
            [0x1F, 0x8B, ..] => Self::Gzip,
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Self::Zstd,
            [0xFD, b'7', b'z', b'X', ..] => Self::Unsupported("an xz archive", UNPACK),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Self::Unsupported("a bzip2 archive", UNPACK),
            [b'7', b'z', 0xBC, 0xAF, ..] => Self::Unsupported("a 7z archive", UNPACK),
            [b'R', b'a', b'r', b'!', 0x1A, ..] => Self::Unsupported("a RAR archive", UNPACK),
            [b'P', b'K', 7, 8, ..] => Self::Unsupported(SPLIT_ZIP, JOIN),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
                Self::Unsupported("UTF-32 text", RESAVE)
            }
            [1..=0x7F, 0, _, 0, ..] | [0, 1..=0x7F, 0, _, ..] => {
                Self::Unsupported(UNMARKED, RESAVE)
            }
            _ => {
                Encoding::for_bom(start).map_or(Self::Plain, |(encoding, _)| Self::Marked(encoding))
            }
        }
    }

    /// Whether more bytes cannot change the format. No signature of over four bytes has a line end, so
    /// a program that writes one line and waits for its answer gets it.
    pub fn is_shown_by(start: &[u8]) -> bool {
        let has_line = start.len() >= 4 && memchr::memchr2(b'\n', b'\r', start).is_some();
        has_line || start.len() >= SIGNATURE_BYTES
    }
}

/// Old kinds of tar have no signature, so it is a header's checksum that shows one. That is the sum
/// of its bytes, with spaces in place of the checksum's own.
fn is_tar_header(start: &[u8]) -> bool {
    let Some(header) = start.first_chunk::<TAR_BLOCK_BYTES>() else { return false };
    let field = &header[148..156];
    let sum = |bytes: &[u8]| bytes.iter().copied().map(u32::from).sum::<u32>();
    let digits = str::from_utf8(field).unwrap_or_default().trim_matches([' ', '\0']);
    header.contains(&0)
        && u32::from_str_radix(digits, 8) == Ok(sum(header) - sum(field) + sum(&[b' '; 8]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_that_shows_the_format_agrees_with_the_whole() {
        for text in [&b"\r\0\n\0"[..], b"\0\n\0\n", b"\xFF\xFE\0\0\n", b"BZh9\n", b"4 1\n1 1\n"] {
            let starts = (0..text.len()).map(|length| &text[..length]);
            for start in starts.filter(|start| FileFormat::is_shown_by(start)) {
                assert_eq!(FileFormat::of(start), FileFormat::of(text), "{start:?}");
            }
        }
    }

    #[test]
    fn one_nul_anywhere_does_not_make_text_utf16() {
        for text in ["no\nyes\nno\nno\n", "yes\r\nno\r\n", "10 1\n1 1\n0 0\n", "4 1\r\n1 1\r\n"] {
            for at in 0..=text.len() {
                let damaged = format!("{}\0{}", &text[..at], &text[at..]);
                assert_eq!(FileFormat::of(damaged.as_bytes()), FileFormat::Plain, "{damaged:?}");
            }
        }
    }
}
