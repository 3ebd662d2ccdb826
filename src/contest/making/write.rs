//! Writes generated cases as one suite, or as a folder of contest files.

use std::fs;
use std::ops::Range;
use std::path::Path;

use crate::diagnostic::Fallible;
use crate::files::{AtomicFile, Destinations, cannot_write};
use crate::pipeline::{Threads, ordered};
use crate::problems::kit::problem::{Answers, Problem, file_text};
use crate::verdict::Verdict;

pub const CASES_PER_JOB: u64 = 128;

/// Makes the cases with some indices.
pub type Generate<'a, P> = &'a (dyn Fn(Range<u64>) -> Answers<P> + Sync);

/// Passes the suite to `write` a part at a time, each as its text and its answers.
pub fn write_suite<P: Problem, E: Send>(
    generate: Generate<'_, P>,
    indices: Range<u64>,
    cases_per_job: u64,
    threads: &Threads,
    mut write: impl FnMut(&[u8], &[u8]) -> Result<(), E> + Send,
) -> Result<(), E> {
    let [opening, closing] = P::opening_and_closing(indices.end - indices.start);
    let make = |_: &mut (), indices| {
        let (cases, mut text) = (generate(indices), Vec::new());
        cases.iter().for_each(|(case, _)| case.write(&mut text));
        (text, answer_text(&cases))
    };
    write(opening.as_bytes(), b"")?;
    let parts = parts(indices, cases_per_job);
    ordered::try_map(threads, || (), parts, make, |(text, answers)| write(&text, &answers))?;
    write(closing.as_bytes(), b"")
}

/// A folder that takes contest files, each with its answers beside it.
pub struct TestFolder<'a> {
    path: &'a Path,
    answer_extension: &'a str,
    destinations: Destinations,
}

impl<'a> TestFolder<'a> {
    pub fn create(path: &'a Path, answer_extension: &'a str) -> Fallible<Self> {
        fs::create_dir_all(path).map_err(cannot_write(path))?;
        Ok(Self { path, answer_extension, destinations: Destinations::new([]) })
    }

    /// Writes `NAME.in` and its answers, or neither.
    pub fn write<P: Problem>(&mut self, name: &str, cases: &[(P, bool)]) -> Fallible {
        let mut create =
            |extension| self.destinations.create(&self.path.join(format!("{name}.{extension}")));
        let input = create("in")?.with(&file_text(cases))?;
        AtomicFile::commit_together([
            create(self.answer_extension)?.with(&answer_text(cases))?,
            input,
        ])
    }

    /// Writes `NAME-000001`, `NAME-000002` and so on. The indices start at the start of a file.
    pub fn write_numbered<P: Problem>(
        &mut self,
        name: &str,
        generate: Generate<'_, P>,
        indices: Range<u64>,
        threads: &Threads,
    ) -> Fallible {
        let per_file = P::MAX_CASES as u64;
        let make =
            |_: &mut (), indices: Range<u64>| (indices.start / per_file + 1, generate(indices));
        let write =
            |(number, cases): (u64, Answers<P>)| self.write(&format!("{name}-{number:06}"), &cases);
        ordered::try_map(threads, || (), parts(indices, per_file), make, write)
    }
}

pub fn answer_text<P: Problem>(cases: &[(P, bool)]) -> Vec<u8> {
    P::WORDS.lines(&cases.iter().map(|&(_, answer)| Verdict::from(answer)).collect::<Vec<_>>())
}

fn parts(indices: Range<u64>, length: u64) -> impl Iterator<Item = Range<u64>> + Send {
    let end = indices.end;
    indices.step_by(length as usize).map(move |start| start..end.min(start.saturating_add(length)))
}
