//! The games of many files, in batches that are each worth a thread's while.

use std::ops::Range;

use crate::common::diagnostic::Diagnostic;
use crate::common::diagnostic::place::Position;
use crate::records::RecordOptions;
use crate::records::parsed::{Record, Syntax};
use crate::records::split::Splitter;
use crate::tools::files::source::Source;

/// The allocator would give the memory of a larger batch back to the system, and ask for it again.
const BATCH_BYTES: usize = 1 << 15;
const MAX_GAMES: usize = 512;

/// Which game of which source, counting games from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameId {
    pub source: usize,
    pub number: u64,
}

type BatchedRecord = Result<(Syntax, Range<usize>, Position), Box<Diagnostic>>;

#[derive(Default)]
pub struct RecordBatch {
    text: Vec<u8>,
    entries: Vec<(GameId, BatchedRecord)>,
    /// Whether the input has gone quiet, so that the results so far should be shown now.
    pub is_paused: bool,
    /// Whether it is known to be the last.
    pub is_last: bool,
}

impl RecordBatch {
    /// An error stands for a game that could not be read, or for a file with none.
    pub fn games(&self) -> impl Iterator<Item = (GameId, Result<Record<'_>, &Diagnostic>)> {
        self.entries.iter().map(|(id, entry)| match entry {
            Ok((format, range, origin)) => (
                *id,
                Ok(Record { format: *format, text: &self.text[range.clone()], origin: *origin }),
            ),
            Err(diagnostic) => (*id, Err(&**diagnostic)),
        })
    }
}

pub fn batches(
    sources: &[Source],
    options: RecordOptions,
) -> impl Iterator<Item = RecordBatch> + Send {
    let mut splitters = sources.iter().enumerate().map(move |(source, input)| {
        (GameId { source, number: 0 }, Splitter::new(input.prompt_text(), options))
    });
    let mut current = None;
    std::iter::from_fn(move || {
        let mut batch = RecordBatch::default();
        while batch.text.len() < BATCH_BYTES && batch.entries.len() < MAX_GAMES && !batch.is_paused
        {
            current = current.take().or_else(|| splitters.next());
            let Some((id, splitter)) = &mut current else {
                batch.is_last = true;
                break;
            };
            id.number += 1;
            let Some(record) = splitter.next_record() else {
                if id.number == 1 {
                    batch
                        .entries
                        .push((*id, Err(Box::new(Diagnostic::error("the input is empty")))));
                }
                current = None;
                continue;
            };
            let entry = record.map(|record| {
                batch.text.extend_from_slice(record.text);
                (
                    record.format,
                    batch.text.len() - record.text.len()..batch.text.len(),
                    record.origin,
                )
            });
            batch.entries.push((*id, entry));
            batch.is_paused = splitter.would_wait();
        }
        (!batch.entries.is_empty()).then_some(batch)
    })
}
