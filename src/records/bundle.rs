//! The games of many files, in bundles that are each worth a thread's while.

use std::ops::Range;

use super::split::Splitter;
use super::{Format, Record};
use crate::input::diagnostic::Diagnostic;
use crate::input::place::Position;
use crate::input::source::Source;

const BUNDLE_BYTES: usize = 1 << 17;
const MOST_GAMES: usize = 2048;

/// Which game of which source, counting games from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameId {
    pub source: usize,
    pub number: u64,
}

type Entry = Result<(Format, Range<usize>, Position), Box<Diagnostic>>;

#[derive(Default)]
pub struct Bundle {
    text: Vec<u8>,
    entries: Vec<(GameId, Entry)>,
}

impl Bundle {
    /// An error stands for a game that could not be read. A warning stands for a file with none.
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

pub fn bundles(sources: &[Source]) -> impl Iterator<Item = Bundle> + Send {
    let mut splitters = sources
        .iter()
        .enumerate()
        .map(|(source, input)| (GameId { source, number: 0 }, Splitter::new(input.text())));
    let mut current = None;
    std::iter::from_fn(move || {
        let mut bundle = Bundle::default();
        while bundle.text.len() < BUNDLE_BYTES && bundle.entries.len() < MOST_GAMES {
            current = current.take().or_else(|| splitters.next());
            let Some((id, splitter)) = &mut current else { break };
            id.number += 1;
            let Some(record) = splitter.next_record() else {
                if id.number == 1 {
                    bundle
                        .entries
                        .push((*id, Err(Box::new(Diagnostic::warning("the input is empty")))));
                }
                current = None;
                continue;
            };
            let entry = record.map(|record| {
                bundle.text.extend_from_slice(record.text);
                (
                    record.format,
                    bundle.text.len() - record.text.len()..bundle.text.len(),
                    record.origin,
                )
            });
            bundle.entries.push((*id, entry));
        }
        (!bundle.entries.is_empty()).then_some(bundle)
    })
}
