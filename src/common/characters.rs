//! What each character of a suite means. Every other part of the input layer asks here.

use std::ops::Range;

use memchr::{memchr, memchr2, memchr2_iter, memmem, memrchr2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Digit,
    /// White space, and the punctuation that people put around pairs.
    Separator,
    LineEnd,
    CommentStart,
    Other,
}

const DOS_END_OF_FILE: char = '\u{1A}';
const BYTE_ORDER_MARK: char = '\u{FEFF}';
const FULL_WIDTH_HASH: &str = "＃";
const UNICODE_LINE_ENDS: [&str; 3] = ["\u{85}", "\u{2028}", "\u{2029}"];

/// White space, and the invisible marks that editors and web pages leave among it.
pub const fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, DOS_END_OF_FILE | BYTE_ORDER_MARK | '\u{200B}')
}

const fn class_of(character: char) -> Class {
    match character {
        '0'..='9' => Class::Digit,
        '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Class::LineEnd,
        '#' | '＃' => Class::CommentStart,
        '(' | ')' | '[' | ']' | '{' | '}' | '<' | '>' | ',' | ';' => Class::Separator,
        '（' | '）' | '［' | '］' | '｛' | '｝' | '【' | '】' | '《' | '》' => {
            Class::Separator
        }
        '，' | '、' | '；' => Class::Separator,
        _ if is_blank(character) => Class::Separator,
        _ => Class::Other,
    }
}

const ASCII_CLASSES: [Class; 128] = {
    let mut table = [Class::Other; 128];
    let mut byte = 0;
    while byte < 128 {
        table[byte] = class_of(byte as u8 as char);
        byte += 1;
    }
    table
};

/// The character that `text` starts with, if it starts with valid UTF-8.
pub fn first_char(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// The class and length of the first character. A byte that is not UTF-8 is a character of its own.
#[inline]
pub fn classify(text: &[u8]) -> Option<(Class, usize)> {
    Some(match ASCII_CLASSES.get(usize::from(*text.first()?)) {
        Some(&class) => (class, 1),
        None => first_char(text).map_or((Class::Other, 1), |c| (class_of(c), c.len_utf8())),
    })
}

pub fn ends_with_separator(text: &[u8]) -> bool {
    (1..=text.len().min(3)).any(|length| {
        matches!(classify(&text[text.len() - length..]),
            Some((Class::Separator | Class::LineEnd, found)) if found == length)
    })
}

/// The first line end. CR LF is one.
pub fn first_line_end(text: &[u8]) -> Option<Range<usize>> {
    // A window at a time, or a text with only Unicode line ends would be read to its end for each.
    const WINDOW: usize = 256;
    (0..text.len()).step_by(WINDOW).find_map(|offset| {
        let window = &text[offset..text.len().min(offset + WINDOW)];
        let ascii = memchr2(b'\n', b'\r', window);
        let before = &window[..ascii.unwrap_or(window.len())];
        let is_line_end =
            |&at: &usize| matches!(classify(&text[offset + at..]), Some((Class::LineEnd, _)));
        // Each of Unicode's line ends starts with one of these two bytes.
        let unicode = memchr2_iter(0xC2, 0xE2, before).find(is_line_end);
        let start = offset + unicode.or(ascii)?;
        let length =
            if text[start..].starts_with(b"\r\n") { 2 } else { classify(&text[start..])?.1 };
        Some(start..start + length)
    })
}

/// Where the last line starts: just after the last line end.
pub fn last_line_start(text: &[u8]) -> usize {
    let start = memrchr2(b'\n', b'\r', text).map_or(0, |end| end + 1);
    let rest = &text[start..];
    if rest.is_ascii() {
        return start;
    }
    let after = |end: &str| Some(memmem::rfind(rest, end.as_bytes())? + end.len());
    start + UNICODE_LINE_ENDS.into_iter().filter_map(after).max().unwrap_or(0)
}

pub fn has_comment(line: &[u8]) -> bool {
    memchr(b'#', line).is_some()
        || !line.is_ascii() && memmem::find(line, FULL_WIDTH_HASH.as_bytes()).is_some()
}

/// The lines of `text`, each as its content and the start of the next.
pub fn lines(text: &[u8]) -> impl Iterator<Item = (Range<usize>, usize)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next;
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let end = first_line_end(rest).unwrap_or(rest.len()..rest.len());
        next = start + end.end;
        Some((start..start + end.start, next))
    })
}

pub const fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// `text` with everything escaped that could steer a terminal, reorder a line or hide in it.
pub fn printable(text: impl AsRef<[u8]>) -> String {
    let mut shown = String::with_capacity(text.as_ref().len());
    for chunk in text.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            let is_invisible = matches!(character,
                '\u{AD}' | '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}'
                | '\u{2060}'..='\u{206F}' | BYTE_ORDER_MARK | '\u{FFFE}' | '\u{FFFF}');
            if character.is_control() || is_invisible {
                shown.extend(character.escape_default());
            } else {
                shown.push(character);
            }
        }
        shown.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    shown
}
