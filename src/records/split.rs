//! Finds the games in a stream, holding only a little more than one at a time.

use std::io;

use super::layout::{Layout, leading_comments};
use super::parsed::{Record, RecordFormat};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::place::{Excerpt, Position};
use crate::input::decode::{IgnorePauses, Stream, fill};

/// A full board of 64 by 64 takes about 30 KB.
pub const MAX_RECORD_BYTES: usize = 1 << 20;
/// Text kept at hand after a game, which is enough to see a whole header.
const LOOKAHEAD: usize = 1 << 14;
const READ_BYTES: usize = 1 << 16;

/// Reads enough of a stream to tell its format, however long a comment it starts with. Returns
/// the text, and whether the stream goes on or what stopped it.
pub fn read_start(stream: &mut impl io::Read) -> (Vec<u8>, io::Result<bool>) {
    let mut text = Vec::new();
    loop {
        let outcome = read_more(stream, &mut text);
        let is_enough =
            text.len() >= MAX_RECORD_BYTES || leading_comments(&text) + LOOKAHEAD <= text.len();
        if is_enough || !matches!(outcome, Ok(true)) {
            return (text, outcome);
        }
    }
}

fn read_more(stream: &mut impl io::Read, text: &mut Vec<u8>) -> io::Result<bool> {
    let kept = text.len();
    text.resize(kept + READ_BYTES, 0);
    let (length, outcome) = fill(stream, &mut text[kept..]);
    text.truncate(kept + length);
    outcome.map(|()| length == READ_BYTES)
}

pub struct Splitter<'a> {
    /// `None` once it has ended.
    stream: Option<IgnorePauses<Stream<'a>>>,
    failure: Option<io::Error>,
    buffer: Vec<u8>,
    offset: usize,
    position: Position,
    /// `None` if the stream holds no records.
    layout: Option<Layout>,
}

impl<'a> Splitter<'a> {
    pub fn new(stream: io::Result<Stream<'a>>, format: Option<RecordFormat>) -> Self {
        let (stream, (buffer, outcome)) = match stream.map(IgnorePauses) {
            Ok(mut stream) => {
                let start = read_start(&mut stream);
                (Some(stream), start)
            }
            Err(error) => (None, (Vec::new(), Err(error))),
        };
        let stream = stream.filter(|_| matches!(outcome, Ok(true)));
        let layout = Layout::of(&buffer, format);
        Self {
            stream,
            failure: outcome.err(),
            buffer,
            offset: 0,
            position: Position::default(),
            layout,
        }
    }

    /// An error is the last thing that a stream gives.
    pub fn next_record(&mut self) -> Option<Result<Record<'_>, Box<Diagnostic>>> {
        let Some(layout) = self.layout else {
            let text = Some(std::mem::take(&mut self.buffer)).filter(|text| !text.is_empty())?;
            let help = "`--from` names the format, and is needed for OpenSpiel's action numbers; a suite is for `twixt judge`";
            let start = leading_comments(&text).min(text.len() - 1);
            let error = Diagnostic::error("this is not a game record in any known format")
                .with_help(Some(help));
            return Some(Err(error.at(Excerpt::find(&text, start..start + 1)).into()));
        };
        let (gap, length) = loop {
            let text = &self.buffer[self.offset..];
            let gap = layout.gap_length(text);
            let found = layout.record_length(&text[gap..]);
            let end = found.map_or(text.len(), |length| gap + length);
            let is_whole =
                found.is_some() && matches!(text[gap..end], [.., b'\n' | b'\r' | b')' | b'}']);
            if end > MAX_RECORD_BYTES {
                let excerpt = Excerpt::new(text, 0..1, self.position);
                self.stream = None;
                self.failure = None;
                self.offset = self.buffer.len();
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
        let format = layout.format;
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
        let outcome = read_more(stream, &mut self.buffer);
        self.stream.take_if(|_| !matches!(outcome, Ok(true)));
        self.failure = outcome.err();
    }
}
