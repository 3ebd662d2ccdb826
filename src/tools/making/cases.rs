//! Reads suites as cases with their answers, for work that is slower than reading.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::mpsc;

use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::common::threads::Threads;
use crate::suite::pipeline::{Judged, Pipeline};
use crate::tools::files::judging::judge_sources;
use crate::tools::files::source::Source;
use crate::tools::problems::{Answered, ProblemTools};

/// Consecutive cases of one input. A contest file is a single chunk.
pub struct Chunk {
    /// An index into the sources.
    pub source: usize,
    /// How many cases of the input come before these.
    pub earlier: u64,
    pub cases: Vec<Answered>,
    pub warnings: Vec<Diagnostic>,
}

/// Gives `work` the chunks in order, up to the first error. Reading has a thread of its own, which
/// leaves the pipeline's threads to `work`.
pub fn with_chunks<T>(
    problem: &ProblemTools,
    sources: &[Source],
    pipeline: &Pipeline<'_>,
    work: impl FnOnce(&mut dyn Iterator<Item = Fallible<Chunk>>) -> T,
) -> T {
    let (sender, receiver) = mpsc::sync_channel(1);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            judge_sources(
                &Pipeline { threads: &Threads::new(NonZero::new(1)), ..pipeline.clone() },
                sources,
                |judged: Judged<'_>| (judged.earlier, problem.file.answered(&judged)),
                |mut report| {
                    let error = report.diagnostics.pop_if(|last| last.is_error());
                    let (earlier, cases) = report.output;
                    let chunk = Chunk {
                        source: report.source,
                        earlier,
                        cases,
                        warnings: report.diagnostics,
                    };
                    let mut results =
                        [Ok(chunk)].into_iter().chain(error.map(|error| Err(error.into())));
                    results.try_for_each(|result| {
                        sender.send(result).map_or(ControlFlow::Break(()), ControlFlow::Continue)
                    })
                },
            );
        });
        work(&mut receiver.into_iter())
    })
}
