//! Finds the games in a stream, holding only a little more than one at a time.

use std::io;

use super::{Format, Record, move_list, sgf, t1j};
use crate::input::characters::{first_char, is_blank, lines};
use crate::input::decode::{IgnorePauses, Stream, fill};
use crate::input::diagnostic::Diagnostic;
use crate::input::place::{Excerpt, Position};

/// A full board of 64 by 64 takes about 30 KB.
pub const MAX_RECORD_BYTES: usize = 1 << 20;
/// Text kept at hand after a game, which is enough to see a whole header.
const LOOKAHEAD: usize = 1 << 14;
const READ_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    LittleGolem,
    T1j,
    GamePerLine,
    MovePerLine,
}

impl Layout {
    fn of(text: &[u8]) -> Self {
        let is_sgf = |(line, _): (std::ops::Range<usize>, _)| {
            let rest = text[line.start..].trim_ascii_start();
            rest.strip_prefix(b"(").is_some_and(|rest| rest.trim_ascii_start().starts_with(b";"))
        };
        if t1j::starts_with_header(text) && !text.trim_ascii_start().starts_with(b"(") {
            Self::T1j
        } else if lines(text)
            .filter(|(line, _)| !text[line.clone()].trim_ascii().is_empty())
            .take(100)
            .any(is_sgf)
        {
            Self::LittleGolem
        } else if lines(text).any(|(line, _)| move_list::count_moves(&text[line]) > 1) {
            Self::GamePerLine
        } else {
            Self::MovePerLine
        }
    }

    /// The length of the game that `text` starts with, or `None` if it runs to the end.
    fn record_length(self, text: &[u8]) -> Option<usize> {
        match self {
            Self::LittleGolem => sgf::record_length(text),
            Self::T1j => {
                let mut starts = lines(text).map(|(line, _)| line.start).skip(t1j::HEADER_LINES);
                starts.find(|&start| text[start] == b'#' && t1j::starts_with_header(&text[start..]))
            }
            Self::GamePerLine => line_of_moves(text),
            Self::MovePerLine => None,
        }
    }

    /// How much of `text` lies between games.
    fn gap_length(self, text: &[u8]) -> usize {
        match self {
            Self::T1j => 0,
            Self::LittleGolem => {
                let mut length = 0;
                while let Some(blank) =
                    first_char(&text[length..]).filter(|&character| is_blank(character))
                {
                    length += blank.len_utf8();
                }
                length
            }
            _ if text.first().is_some_and(u8::is_ascii_alphanumeric) => 0,
            _ => lines(text)
                .find(|(line, _)| !move_list::is_blank(&text[line.clone()]))
                .map_or(text.len(), |(line, _)| line.start),
        }
    }
}

/// The length of the first line, with any that carry on its move numbers.
fn line_of_moves(text: &[u8]) -> Option<usize> {
    let mut lines = lines(text).map(|(line, next)| (&text[line], next));
    let (first, mut end) = lines.next()?;
    if move_list::leading_number(first).is_some() {
        let carries_on = |(line, _): &(&[u8], _)| {
            move_list::leading_number(line).is_some_and(|number| number != b"1")
        };
        let more = lines.filter(|(line, _)| !move_list::is_blank(line)).take_while(carries_on);
        end = more.last().map_or(end, |(_, next)| next);
    }
    Some(end)
}

pub struct Splitter<'a> {
    /// `None` once it has ended.
    stream: Option<IgnorePauses<Stream<'a>>>,
    failure: Option<io::Error>,
    buffer: Vec<u8>,
    offset: usize,
    position: Position,
    layout: Option<Layout>,
}

impl<'a> Splitter<'a> {
    pub fn new(stream: io::Result<Stream<'a>>) -> Self {
        let (stream, failure) = stream
            .map_or_else(|error| (None, Some(error)), |stream| (Some(IgnorePauses(stream)), None));
        Self {
            stream,
            failure,
            buffer: Vec::new(),
            offset: 0,
            position: Position::default(),
            layout: None,
        }
    }

    /// An error is the last thing that a stream gives.
    pub fn next_record(&mut self) -> Option<Result<Record<'_>, Box<Diagnostic>>> {
        if self.layout.is_none() {
            self.read_more();
        }
        let layout = *self.layout.get_or_insert_with(|| Layout::of(&self.buffer));
        let (gap, length) = loop {
            let text = &self.buffer[self.offset..];
            let gap = layout.gap_length(text);
            let found = layout.record_length(&text[gap..]);
            let end = found.map_or(text.len(), |length| gap + length);
            let is_whole = found.is_some() && matches!(text[gap..end], [.., b'\n' | b'\r' | b')']);
            if end > MAX_RECORD_BYTES {
                let excerpt = Excerpt::new(text, 0..1, self.position);
                (self.stream, self.failure, self.offset) = (None, None, self.buffer.len());
                let message = format!(
                    "this game's record is longer than the limit of {MAX_RECORD_BYTES} bytes"
                );
                return Some(Err(Box::new(Diagnostic::error(message).at(excerpt))));
            } else if self.stream.is_some() && end + LOOKAHEAD > text.len() {
                self.read_more();
            } else if end == text.len()
                && !is_whole
                && let Some(error) = self.failure.take()
            {
                // What is left may be only part of a game.
                self.offset = self.buffer.len();
                return Some(Err(Box::new(Diagnostic::unreadable(error))));
            } else {
                break (gap, end - gap);
            }
        };
        self.pass(gap);
        let (start, origin) = (self.offset, self.position);
        self.pass(length);
        let format = match layout {
            Layout::LittleGolem => Format::LittleGolem,
            Layout::T1j => Format::T1j,
            Layout::GamePerLine | Layout::MovePerLine => Format::MoveList,
        };
        (length > 0).then(|| Ok(Record { format, text: &self.buffer[start..self.offset], origin }))
    }

    fn pass(&mut self, length: usize) {
        self.position =
            Position::after(&self.buffer[self.offset..][..length]).counted_from(self.position);
        self.offset += length;
    }

    fn read_more(&mut self) {
        let Some(stream) = &mut self.stream else { return };
        self.buffer.drain(..std::mem::take(&mut self.offset));
        let kept = self.buffer.len();
        self.buffer.resize(kept + READ_BYTES, 0);
        let (length, outcome) = fill(stream, &mut self.buffer[kept..]);
        self.buffer.truncate(kept + length);
        self.failure = outcome.err();
        self.stream.take_if(|_| length < READ_BYTES);
    }
}

/// Whether a file that starts with `text` holds records, as opposed to a contest suite.
pub fn looks_like_records(text: &[u8]) -> bool {
    let is_pair = |line: &[u8]| {
        let words: Vec<_> = move_list::words(line).take(2).collect();
        words.len() == 2 && words.into_iter().all(|word| line[word].iter().all(u8::is_ascii_digit))
    };
    let contents = || lines(text).map(|(line, _)| &text[line]);
    match Layout::of(text) {
        Layout::LittleGolem | Layout::T1j => true,
        _ => !contents().any(is_pair) && contents().any(|line| move_list::count_moves(line) > 0),
    }
}
