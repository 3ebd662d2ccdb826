//! Writes generated cases as one suite, or as a folder of contest files.

use std::fs;
use std::ops::Range;
use std::path::Path;

use super::problem::{Answers, Problem, file_text};
use crate::input::diagnostic::{Diagnostic, Fallible};
use crate::output::{AtomicFile, cannot_write};
use crate::pipeline::{Threads, ordered};
use crate::verdict::Verdict;

const CASES_PER_JOB: u64 = 128;

/// Makes the cases with some indices.
pub type Generate<'a, P> = &'a (dyn Fn(Range<u64>) -> Answers<P> + Sync);

/// Passes the suite to `write` a part at a time, each as its text and its answers.
pub fn write_suite<P: Problem, E: Send>(
    generate: Generate<'_, P>,
    indices: Range<u64>,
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
    let parts = parts(indices, CASES_PER_JOB);
    ordered::try_map(threads, || (), parts, make, |(text, answers)| write(&text, &answers))?;
    write(closing.as_bytes(), b"")
}

/// Writes `NAME-000001.in` with `NAME-000001.out`, and so on.
pub fn write_folder<P: Problem>(
    generate: Generate<'_, P>,
    indices: Range<u64>,
    threads: &Threads,
    folder: &Path,
    name: &str,
) -> Fallible {
    let per_file = P::MAX_CASES as u64;
    if !indices.start.is_multiple_of(per_file) {
        let message =
            format!("with --out, --skip must be a multiple of {per_file}, the size of a file");
        return Err(Diagnostic::error(message).into());
    }
    fs::create_dir_all(folder).map_err(cannot_write(folder))?;
    let make = |_: &mut (), indices: Range<u64>| (indices.start / per_file + 1, generate(indices));
    ordered::try_map(
        threads,
        || (),
        parts(indices, per_file),
        make,
        |(number, cases)| {
            let path = |extension: &str| folder.join(format!("{name}-{number:06}.{extension}"));
            AtomicFile::write(&path("in"), &file_text(&cases))?;
            AtomicFile::write(&path("out"), &answer_text(&cases))
        },
    )
}

pub fn answer_text<P: Problem>(cases: &[(P, bool)]) -> Vec<u8> {
    P::WORDS.lines(&cases.iter().map(|&(_, answer)| Verdict::from(answer)).collect::<Vec<_>>())
}

fn parts(indices: Range<u64>, length: u64) -> impl Iterator<Item = Range<u64>> + Send {
    let end = indices.end;
    indices.step_by(length as usize).map(move |start| start..end.min(start.saturating_add(length)))
}
