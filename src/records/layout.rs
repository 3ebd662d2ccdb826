//! Tells a file's format by what only that format has, and finds where its games start and end.

use super::formats::{json, sgf, t1j, words};
use super::parsed::Syntax;
use crate::common::characters::{first_char, is_blank, lines};

/// A list of moves must have at least half of its first so many words be moves.
const WORDS_SAMPLED: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RecordLayout {
    pub format: Syntax,
    /// Whether a list has one game in all, and not one on each line.
    is_move_per_line: bool,
}

impl RecordLayout {
    /// From the start of a file. `None` if nothing shows that it holds records.
    pub fn of(text: &[u8], given: Option<Syntax>) -> Option<Self> {
        let format = given.or_else(|| recognise(text))?;
        let has_game_line = || lines(text).any(|(line, _)| is_whole_game(&text[line]));
        Some(Self { format, is_move_per_line: format == Syntax::MoveList && !has_game_line() })
    }

    /// The length of the game that `text` starts with, or `None` if it runs to the end.
    pub(super) fn record_length(self, text: &[u8]) -> Option<usize> {
        match self.format {
            _ if self.is_move_per_line => None,
            Syntax::Sgf => sgf::record_length(text),
            Syntax::Json => json::record_length(text),
            Syntax::T1j => t1j::record_length(text),
            Syntax::MoveList | Syntax::OpenSpiel => line_of_moves(text),
        }
    }

    /// Whether nothing that follows `record` could belong to it. Numbered moves can go on.
    pub(super) fn is_complete(self, record: &[u8]) -> bool {
        let has_lines =
            matches!(self.format, Syntax::MoveList | Syntax::OpenSpiel) && !self.is_move_per_line;
        has_lines && record.ends_with(b"\n") && words::leading_number(record).is_none()
    }

    /// How much of `text` lies between games.
    pub(super) fn gap_length(self, text: &[u8]) -> usize {
        match self.format {
            Syntax::T1j => 0,
            Syntax::Sgf | Syntax::Json => {
                let is_gap = |&character: &char| {
                    is_blank(character) || self.format == Syntax::Json && "[,]".contains(character)
                };
                let mut length = 0;
                while let Some(blank) = first_char(&text[length..]).filter(is_gap) {
                    length += blank.len_utf8();
                }
                length
            }
            _ if text.first().is_some_and(u8::is_ascii_alphanumeric) => 0,
            _ => leading_comments(text),
        }
    }
}

/// Whether a line is a game by itself, and not one move of a game.
fn is_whole_game(line: &[u8]) -> bool {
    words::count_moves(line) > 1 || words::starts_with_size(line)
}

/// Whether the first line alone shows that each line is a game, so that a program on a pipe can be
/// answered before it sends more.
pub fn has_a_game_a_line(text: &[u8], given: Option<Syntax>) -> bool {
    let rest = &text[leading_comments(text)..];
    let Some(line) = memchr::memchr(b'\n', rest).map(|end| &rest[..end]) else { return false };
    let is_list = given.or_else(|| recognise(line)) == Some(Syntax::MoveList);
    given == Some(Syntax::OpenSpiel) || is_list && is_whole_game(line)
}

/// The length of the comments and blank lines that `text` starts with.
pub fn leading_comments(text: &[u8]) -> usize {
    lines(text)
        .find(|(line, _)| !words::is_blank(&text[line.clone()]))
        .map_or(text.len(), |(line, _)| line.start)
}

fn recognise(text: &[u8]) -> Option<Syntax> {
    let solid = |text: &[u8]| {
        Vec::from_iter(text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(3))
    };
    let mut first_lines =
        lines(text).filter(|(line, _)| !text[line.clone()].trim_ascii().is_empty()).take(100);
    let words = Vec::from_iter(words::words(text).take(WORDS_SAMPLED));
    let is_known = |word: &[u8]| words::is_move(word) || words::size_word_split(word).is_some();
    let moves = words.iter().filter(|&word| is_known(&text[word.clone()])).count();
    match solid(text)[..] {
        [b'{', b'"', ..] | [b'[', b'{', b'"'] => Some(Syntax::Json),
        [b'(', b';', ..] => Some(Syntax::Sgf),
        _ if t1j::starts_with_header(text) => Some(Syntax::T1j),
        _ if first_lines.any(|(line, _)| solid(&text[line.start..]).starts_with(b"(;")) => {
            Some(Syntax::Sgf)
        }
        _ => (2 * moves >= words.len()).then_some(Syntax::MoveList),
    }
}

/// The length of the first line, with any that carry on its move numbers.
fn line_of_moves(text: &[u8]) -> Option<usize> {
    let mut lines = lines(text).map(|(line, next)| (&text[line], next));
    let (first, mut end) = lines.next()?;
    if words::leading_number(first).is_some() {
        let carries_on = |(line, _): &(&[u8], _)| {
            words::leading_number(line).is_some_and(|number| number != b"1")
        };
        let more = lines.filter(|(line, _)| !words::is_blank(line)).take_while(carries_on);
        end = more.last().map_or(end, |(_, next)| next);
    }
    Some(end)
}

/// Whether a file that starts with `text` holds records, as opposed to a suite or nothing at all.
pub fn looks_like_records(text: &[u8]) -> bool {
    recognise(text).is_some() && leading_comments(text) < text.len()
}
