//! Writes generated cases as one suite, or as a folder of contest files.

use std::io;
use std::ops::Range;

use crate::common::diagnostic::Fallible;
use crate::common::threads::Threads;
use crate::engine::verdict::Verdict;
use crate::suite::pipeline::jobs;
use crate::tools::files::writing::output_folder::OutputFolder;
use crate::tools::files::writing::spooled_file::Encode;
use crate::tools::problems::{Answered, ProblemTools};

pub const CASES_PER_JOB: u64 = 128;
/// Enough for the average case of most suites, so that their text is seldom moved.
const USUAL_CASE_BYTES: usize = 512;

/// Makes the cases with some indices.
pub type Generate<'a> = &'a (dyn Fn(Range<u64>) -> Vec<Answered> + Sync);

/// Passes the suite to `write` a part at a time, each as its encoded text and its answers.
pub fn write_suite<E: Send + From<io::Error>>(
    problem: &ProblemTools,
    generate: Generate<'_>,
    indices: Range<u64>,
    cases_per_job: u64,
    threads: &Threads,
    encode: Encode,
    mut write: impl FnMut(&[u8], &[u8]) -> Result<(), E> + Send,
) -> Result<(), E> {
    let [opening, closing] = (problem.file.opening_and_closing)(indices.end - indices.start);
    let make = |_: &mut (), indices| {
        let cases = generate(indices);
        let mut text = Vec::with_capacity(USUAL_CASE_BYTES * cases.len());
        cases.iter().for_each(|(case, _)| case.write(&mut text));
        (encode(text), answer_text(problem, &cases))
    };
    write(&encode(opening.into())?, b"")?;
    let parts = parts(indices, cases_per_job);
    jobs::try_map(threads, || (), parts, make, |(text, answers)| write(&text?, &answers))?;
    write(&encode(closing.into())?, b"")
}

/// A folder or a zip that takes contest files, each with its answers beside it.
pub struct TestFolder<'a> {
    pub problem: &'a ProblemTools,
    pub folder: OutputFolder,
    pub answer_extension: &'a str,
}

impl TestFolder<'_> {
    /// Adds `NAME.in` and its answers.
    pub fn write(&mut self, name: &str, cases: &[Answered]) -> Fallible {
        self.folder.add_test(
            (&format!("{name}.in"), &self.problem.file.text(cases)),
            (&format!("{name}.{}", self.answer_extension), &answer_text(self.problem, cases)),
        )
    }

    /// Writes `NAME-000001`, `NAME-000002` and so on. The indices start at the start of a file.
    pub fn write_numbered(
        &mut self,
        name: &str,
        generate: Generate<'_>,
        indices: Range<u64>,
        threads: &Threads,
    ) -> Fallible {
        let per_file = self.problem.file.max_cases as u64;
        let make =
            |_: &mut (), indices: Range<u64>| (indices.start / per_file + 1, generate(indices));
        let write = |(number, cases): (u64, Vec<Answered>)| {
            self.write(&format!("{name}-{number:06}"), &cases)
        };
        jobs::try_map(threads, || (), parts(indices, per_file), make, write)
    }
}

pub fn answer_text(problem: &ProblemTools, cases: &[Answered]) -> Vec<u8> {
    problem.words.lines(&cases.iter().map(|&(_, answer)| Verdict::from(answer)).collect::<Vec<_>>())
}

pub fn parts(indices: Range<u64>, length: u64) -> impl Iterator<Item = Range<u64>> + Send {
    let end = indices.end;
    indices.step_by(length as usize).map(move |start| start..end.min(start.saturating_add(length)))
}
