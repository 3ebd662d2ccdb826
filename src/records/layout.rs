//! Tells a file's format by what only that format has, and finds where its games start and end.

use super::parsed::RecordFormat;
use super::{json, sgf, t1j, words};
use crate::characters::{first_char, is_blank, lines};

/// A list of moves must have at least half of its first so many words be moves.
const WORDS_SAMPLED: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    pub format: RecordFormat,
    /// Whether a list has one game in all, and not one on each line.
    is_move_per_line: bool,
}

impl Layout {
    /// From the start of a file. `None` if nothing shows that it holds records.
    pub fn of(text: &[u8], given: Option<RecordFormat>) -> Option<Self> {
        let format = given.or_else(|| recognise(text))?;
        let has_game_line = || lines(text).any(|(line, _)| words::count_moves(&text[line]) > 1);
        Some(Self {
            format,
            is_move_per_line: format == RecordFormat::MoveList && !has_game_line(),
        })
    }

    /// The length of the game that `text` starts with, or `None` if it runs to the end.
    pub(super) fn record_length(self, text: &[u8]) -> Option<usize> {
        match self.format {
            _ if self.is_move_per_line => None,
            RecordFormat::Sgf => sgf::record_length(text),
            RecordFormat::Json => json::record_length(text),
            RecordFormat::T1j => t1j::record_length(text),
            RecordFormat::MoveList | RecordFormat::OpenSpiel => line_of_moves(text),
        }
    }

    /// How much of `text` lies between games.
    pub(super) fn gap_length(self, text: &[u8]) -> usize {
        match self.format {
            RecordFormat::T1j => 0,
            RecordFormat::Sgf | RecordFormat::Json => {
                let is_gap = |&character: &char| {
                    is_blank(character)
                        || self.format == RecordFormat::Json && "[,]".contains(character)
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

/// The length of the comments and blank lines that `text` starts with.
pub fn leading_comments(text: &[u8]) -> usize {
    lines(text)
        .find(|(line, _)| !words::is_blank(&text[line.clone()]))
        .map_or(text.len(), |(line, _)| line.start)
}

fn recognise(text: &[u8]) -> Option<RecordFormat> {
    let solid = |text: &[u8]| {
        Vec::from_iter(text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(3))
    };
    let mut first_lines =
        lines(text).filter(|(line, _)| !text[line.clone()].trim_ascii().is_empty()).take(100);
    let words = Vec::from_iter(words::words(text).take(WORDS_SAMPLED));
    let moves = words.iter().filter(|&word| words::is_move(&text[word.clone()])).count();
    match solid(text)[..] {
        [b'{', b'"', ..] | [b'[', b'{', b'"'] => Some(RecordFormat::Json),
        [b'(', b';', ..] => Some(RecordFormat::Sgf),
        _ if t1j::starts_with_header(text) => Some(RecordFormat::T1j),
        _ if first_lines.any(|(line, _)| solid(&text[line.start..]).starts_with(b"(;")) => {
            Some(RecordFormat::Sgf)
        }
        _ => (2 * moves >= words.len()).then_some(RecordFormat::MoveList),
    }
}

/// Whether a file that starts with `text` holds records, as opposed to a suite or nothing at all.
pub fn looks_like_records(text: &[u8]) -> bool {
    recognise(text).is_some() && leading_comments(text) < text.len()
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
