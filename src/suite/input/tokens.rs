//! The lexer for any text at all, a character at a time.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::common::characters::{Class, classify, first_line_end};

/// The longest number accepted, leading zeros included.
pub const MAX_DIGITS: usize = 100;

/// A run of characters between separators.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// At most a character longer than [`MAX_DIGITS`], whatever the length of the run.
    pub range: Range<usize>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number(u64),
    /// A number past 64 bits.
    Huge,
    TooLong,
    NotANumber,
}

/// What a lexer found in a block, apart from the numbers themselves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lexed {
    /// Counted up to `refused`, if there is one.
    pub line_ends: u64,
    pub last_number: Option<Range<usize>>,
    /// The token that lexing stopped at.
    pub refused: Option<Token>,
}

pub struct Tokens<'a> {
    text: &'a [u8],
    pub offset: usize,
    pub line_ends: u64,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, offset: 0, line_ends: 0 }
    }

    /// Consumes one separator, line end, comment or token, and returns it if it is a token.
    #[inline]
    pub fn step(&mut self) -> Option<Token> {
        let rest = &self.text[self.offset..];
        match classify(rest)? {
            (Class::Digit | Class::Other, _) => return Some(self.token()),
            (Class::Separator, length) => self.offset += length,
            (Class::LineEnd, length) => {
                let ends_crlf = rest[0] == b'\n' && self.text[..self.offset].ends_with(b"\r");
                self.line_ends += u64::from(!ends_crlf);
                self.offset += length;
            }
            (Class::CommentStart, _) => self.skip_line(),
        }
        None
    }

    /// Consumes the rest of the line, and its end.
    pub fn skip_line(&mut self) {
        let end = first_line_end(&self.text[self.offset..]);
        self.line_ends += u64::from(end.is_some());
        self.offset = end.map_or(self.text.len(), |end| self.offset + end.end);
    }

    /// The usual token, in the same few instructions whatever its length: up to 15 digits, then a
    /// space or a line feed, which is consumed too.
    #[inline(always)]
    pub fn plain_number(&mut self) -> Option<Token> {
        const POWERS: [u64; 9] =
            [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
        let bytes: &[u8; 16] = self.text[self.offset..].first_chunk()?;
        let [first, second] = bytes.as_chunks().0 else { return None };
        let (digits, high) = leading_digits(first);
        let (more, low) = select_unpredictable(digits == 8, leading_digits(second), (0, 0));
        let start = self.offset;
        let length = digits + more;
        let after = *bytes.get(length)?;
        if (length == 0) | (after != b' ') & (after != b'\n') {
            return None;
        }
        self.offset += length + 1;
        self.line_ends += u64::from(after == b'\n');
        Some(Token { range: start..start + length, kind: Kind::Number(high * POWERS[more] + low) })
    }

    #[inline]
    fn token(&mut self) -> Token {
        let start = self.offset;
        let (digits, value) = leading_number(&self.text[start..]);
        let mut end = start + digits;
        while end - start <= MAX_DIGITS
            && let Some((Class::Digit | Class::Other, length)) = classify(&self.text[end..])
        {
            end += length;
        }
        self.offset = end;
        let kind = match value {
            _ if digits > MAX_DIGITS => Kind::TooLong,
            _ if end > start + digits => Kind::NotANumber,
            Some(value) => Kind::Number(value),
            None => Kind::Huge,
        };
        Token { range: start..end, kind }
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        while self.offset < self.text.len() {
            if let Some(token) = self.plain_number() {
                return Some(token);
            } else if let Some(token) = self.step() {
                return Some(token);
            }
        }
        None
    }
}

/// How many digits `text` starts with, up to one more than [`MAX_DIGITS`], and their value.
#[inline]
fn leading_number(text: &[u8]) -> (usize, Option<u64>) {
    let digits = text.iter().take(MAX_DIGITS + 1).take_while(|byte| byte.is_ascii_digit()).count();
    let append = |value: u64, digit: &u8| value.checked_mul(10)?.checked_add((digit - b'0').into());
    (digits, text[..digits].iter().try_fold(0, append))
}

#[inline]
fn leading_digits(bytes: &[u8; 8]) -> (usize, u64) {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let values = u64::from_le_bytes(*bytes) ^ (EACH * 0x30);
    let past_nine = (values.wrapping_add(EACH * 0x76) | values) & (EACH * 0x80);
    let digits = past_nine.trailing_zeros() / 8;
    let aligned = values.checked_shl(64 - 8 * digits).unwrap_or(0);
    // Neighbours merge into numbers of two digits, then four, then eight.
    let twos = (aligned * 10 + (aligned >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_FFFF_0000_FFFF;
    (digits as usize, (fours.wrapping_mul(10_000) + (fours >> 32)) & 0xFFFF_FFFF)
}
