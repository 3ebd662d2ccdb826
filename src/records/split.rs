//! Finds the games in a stream, holding only a little more than one at a time.

use std::io;

use super::layout::{RecordLayout, has_a_game_a_line, leading_comments};
use super::options::RecordOptions;
use super::parsed::{Record, Syntax};
use crate::common::diagnostic::Diagnostic;
use crate::common::diagnostic::place::{Excerpt, Position};
use crate::suite::input::Stream;
use crate::suite::input::decode::fill;
use crate::suite::input::pause::is_pause;

/// A full board of 64 by 64 takes about 30 KB.
pub const MAX_RECORD_BYTES: usize = 1 << 20;
/// Text kept at hand after a game, which is enough to see a whole header.
const LOOKAHEAD: usize = 1 << 14;
const READ_BYTES: usize = 1 << 16;

/// Reads enough of a stream to tell its format, however long a comment it starts with. Returns
/// the text, and whether the stream goes on or what stopped it.
pub fn read_start(
    stream: &mut impl io::Read,
    syntax: Option<Syntax>,
) -> (Vec<u8>, io::Result<Flow>) {
    let mut text = Vec::new();
    loop {
        let flow = read_more(stream, &mut text);
        let is_enough =
            text.len() >= MAX_RECORD_BYTES || leading_comments(&text) + LOOKAHEAD <= text.len();
        match flow {
            Ok(Flow::Flowing) if !is_enough => {}
            Ok(Flow::Paused) if !is_enough && !has_a_game_a_line(&text, syntax) => {}
            _ => return (text, flow),
        }
    }
}

/// How a stream stands after a read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Flowing,
    /// Reading on may wait for a long time.
    Paused,
    Ended,
}

fn read_more(stream: &mut impl io::Read, text: &mut Vec<u8>) -> io::Result<Flow> {
    let kept = text.len();
    text.resize(kept + READ_BYTES, 0);
    let (length, outcome) = fill(stream, &mut text[kept..]);
    text.truncate(kept + length);
    match outcome {
        Ok(()) if length == READ_BYTES => Ok(Flow::Flowing),
        Ok(()) => Ok(Flow::Ended),
        Err(error) if is_pause(&error) => Ok(Flow::Paused),
        Err(error) => Err(error),
    }
}

pub struct Splitter<'a> {
    stream: Stream<'a>,
    flow: Flow,
    failure: Option<io::Error>,
    buffer: Vec<u8>,
    offset: usize,
    position: Position,
    /// `None` if the stream holds no records.
    layout: Option<RecordLayout>,
}

impl<'a> Splitter<'a> {
    pub fn new(stream: io::Result<Stream<'a>>, options: RecordOptions) -> Self {
        let (stream, (buffer, flow)): (Stream<'a>, _) = match stream {
            Ok(mut stream) => {
                let start = read_start(&mut stream, options.syntax());
                (stream, start)
            }
            Err(error) => (Box::new(io::empty()), (Vec::new(), Err(error))),
        };
        Self {
            stream,
            flow: *flow.as_ref().unwrap_or(&Flow::Ended),
            failure: flow.err(),
            layout: RecordLayout::of(&buffer, options.syntax()),
            buffer,
            offset: 0,
            position: Position::default(),
        }
    }

    /// Whether the stream has gone quiet with no whole game at hand.
    pub fn would_wait(&self) -> bool {
        let is_at_hand = |layout: RecordLayout| {
            let text = &self.buffer[self.offset..];
            let text = &text[layout.gap_length(text)..];
            layout.record_length(text).is_some_and(|length| layout.is_complete(&text[..length]))
        };
        self.flow == Flow::Paused && !self.layout.is_some_and(is_at_hand)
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
                self.flow = Flow::Ended;
                self.failure = None;
                self.offset = self.buffer.len();
                let message = format!(
                    "this game's record is longer than the limit of {MAX_RECORD_BYTES} bytes"
                );
                return Some(Err(Box::new(Diagnostic::error(message).at(excerpt))));
            } else if self.flow != Flow::Ended
                && end + LOOKAHEAD > text.len()
                && !layout.is_complete(&text[gap..end])
            {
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
        let start = self.offset;
        let origin = self.position;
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
        self.buffer.drain(..std::mem::take(&mut self.offset));
        let flow = read_more(&mut self.stream, &mut self.buffer);
        self.flow = *flow.as_ref().unwrap_or(&Flow::Ended);
        self.failure = flow.err();
    }
}
