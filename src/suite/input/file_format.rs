//! How a file is stored, as its first bytes show.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// How much of a file's start can matter: the longest title line, in UTF-16.
pub const SIGNATURE_BYTES: usize = 8200;

pub const TAR_BLOCK_BYTES: usize = 512;
pub const SPLIT_ZIP: &str = "part of a split zip archive";
pub const JOIN: &str = "join the parts first, with `zip -s 0 NAME.zip --out WHOLE.zip`";
const UNPACK: &str = "unpack it first, or use zip, gzip or zstd";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    Plain,
    Utf8WithMark,
    Utf16(&'static Encoding),
    Gzip,
    Zstd,
    Zip,
    Tar,
    /// What it is, and what to do about it.
    Unsupported(&'static str, &'static str),
}

impl FileFormat {
    pub fn of(start: &[u8]) -> Self {
        // With no more to come, this mark cannot be the start of UTF-32's.
        let is_marked = start.starts_with(b"\xFF\xFE");
        Self::shown_by(start).unwrap_or(if is_marked { Self::Utf16(UTF_16LE) } else { Self::Plain })
    }

    /// `None` if more bytes could change the answer.
    pub fn shown_by(start: &[u8]) -> Option<Self> {
        Some(match start {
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
                Self::Unsupported("UTF-32 text", "save it as UTF-8")
            }
            [0xFF, 0xFE] | [0xFF, 0xFE, 0] | [b'R', b'a', b'r', b'!'] => return None,
            [0xEF, 0xBB, 0xBF, ..] => Self::Utf8WithMark,
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, _, 0, ..] => Self::Utf16(UTF_16LE),
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, _, ..] => Self::Utf16(UTF_16BE),
            // A game that starts with its size, as `5x5` does, must be answered before more comes.
            [b'0'..=b'9', b'x', b'0'..=b'9', b' ' | b'\n' | b'\r' | b'0'..=b'9', ..]
            | [b'0'..=b'9', b'0'..=b'9', b'x', b'0'..=b'9', ..] => Self::Plain,
            _ => return Self::past_title(&start[..start.len().min(SIGNATURE_BYTES)]),
        })
    }

    /// A title in another script may have no zero byte in UTF-16, but its line end has one, and
    /// so has the ASCII character after that. One zero alone is a stray NUL in ordinary text.
    /// A number and a separator without zeros between them show that the text is not UTF-16.
    fn past_title(start: &[u8]) -> Option<Self> {
        start.windows(4).enumerate().find_map(|(offset, bytes)| match *bytes {
            [b'\n' | b'\r', 0, b'\t' | b' '..=b'~', 0] if offset % 2 == 0 => {
                Some(Self::Utf16(UTF_16LE))
            }
            [0, b'\n' | b'\r', 0, b'\t' | b' '..=b'~'] if offset % 2 == 0 => {
                Some(Self::Utf16(UTF_16BE))
            }
            // Indian scripts have a tab or a line end as every other byte.
            [b'0'..=b'9', b'\t' | b'\n' | b'\r', _, again] if again == bytes[1] => None,
            [b'0'..=b'9', b' ' | b'\t' | b'\n' | b'\r' | b',' | b';', 1..=255, 1..=255] => {
                Some(Self::Plain)
            }
            _ => None,
        })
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
    fn a_mark_alone_is_an_empty_file_in_its_encoding() {
        let forms =
            [FileFormat::Utf16(UTF_16LE), FileFormat::Utf16(UTF_16BE), FileFormat::Utf8WithMark];
        assert_eq!([&b"\xFF\xFE"[..], b"\xFE\xFF", b"\xEF\xBB\xBF"].map(FileFormat::of), forms);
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

    #[test]
    fn utf16_without_a_mark_is_recognised_under_a_title_in_any_script() {
        for title in ["Тест 1", "测试一", "परीक्षण", "テスト\u{3000}１", "δοκιμή", "1т"]
        {
            let text = format!("{title}\n4 5\n");
            let bytes =
                |order: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(order));
            assert_eq!(
                FileFormat::of(&bytes(u16::to_le_bytes)),
                FileFormat::Utf16(UTF_16LE),
                "{title}"
            );
            assert_eq!(
                FileFormat::of(&bytes(u16::to_be_bytes)),
                FileFormat::Utf16(UTF_16BE),
                "{title}"
            );
            assert_eq!(FileFormat::shown_by(text.as_bytes()), Some(FileFormat::Plain), "{title}");
        }
    }
}
