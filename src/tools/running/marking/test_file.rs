//! A test that comes from a suite in any form, judged and stored for solvers to be run on.

use std::fs::File;
use std::io::{self, Cursor, Read, Write};

use super::stored_test::{StoredTest, index_entry};
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::engine::verdict::Verdict;
use crate::suite::input::Stream;
use crate::suite::pipeline::jobs::until_error;
use crate::suite::pipeline::{Judged, Pipeline, Report, Totals};
use crate::tools::files::source::Source;
use crate::tools::problems::ProblemTools;
use crate::tools::problems::validate::{read_start, validate};
use crate::tools::running::executing::workspace::{RunError, Workspace};

pub struct TestFile {
    /// It is not safe to print.
    pub name: String,
    pub stored: StoredTest,
    /// Its moves, battles or cells.
    pub units: u64,
    pub is_within_contest: bool,
}

/// Some consecutive cases, in the form that a [`StoredTest`] has.
struct Rewritten {
    text: Vec<u8>,
    index: Vec<u8>,
    is_within_contest: bool,
}

impl Rewritten {
    fn of(problem: &ProblemTools, judged: &Judged<'_>) -> Self {
        let mut part = Self { text: Vec::new(), index: Vec::new(), is_within_contest: true };
        for (index, &verdict) in judged.verdicts.iter().enumerate() {
            let case = (problem.file.case)(judged, index);
            let start = part.text.len();
            case.write(&mut part.text);
            part.index.extend(index_entry(part.text.len() - start, verdict == Verdict::Yes));
            part.is_within_contest &= case.is_within_contest();
        }
        part
    }
}

impl TestFile {
    pub fn of_source(
        problem: &ProblemTools,
        source: &Source,
        workspace: &Workspace,
        pipeline: &Pipeline<'_>,
        warn: fn(&Diagnostic),
    ) -> Fallible<Self> {
        let bytes = source.bytes().map_err(|error| Diagnostic::unreadable(error).within(source))?;
        let warn = |warning: Diagnostic| warn(&warning.within(source));
        Self::prepare(problem, source.name(), bytes, workspace, pipeline, &warn)
            .map_err(|error| error.within(source).into())
    }

    /// Judges a suite, and stores it. A valid file is kept as it is. Any other is written anew in
    /// the contest's layout.
    pub fn prepare(
        problem: &ProblemTools,
        name: String,
        mut bytes: Stream<'_>,
        workspace: &Workspace,
        pipeline: &Pipeline<'_>,
        warn: &(dyn Fn(Diagnostic) + Sync),
    ) -> Fallible<Self> {
        let start = read_start(Box::new(&mut bytes)).map_err(Diagnostic::unreadable)?;
        let (mut body, body_path) = workspace.temporary_file()?;
        let (mut index, index_path) = workspace.temporary_file()?;
        let mut totals = Totals::default();
        let mut is_within_contest = true;
        let mut outcome: Fallible = Ok(());
        let keep = until_error(&mut outcome, |report: Report<Rewritten>| {
            for diagnostic in report.diagnostics {
                if diagnostic.is_error() {
                    return Err(diagnostic.into());
                }
                warn(diagnostic);
            }
            if workspace.is_interrupted() {
                return Err(RunError::Interrupted.into());
            }
            totals += report.totals;
            is_within_contest &= report.output.is_within_contest;
            let written =
                body.write_all(&report.output.text).and(index.write_all(&report.output.index));
            Ok(written.map_err(RunError::TemporaryFolder)?)
        });
        let rewrite = |judged: Judged<'_>| Rewritten::of(problem, &judged);
        pipeline.run_reader(Cursor::new(&start).chain(bytes), rewrite, keep);
        outcome?;
        if totals.cases == 0 {
            return Err(
                Diagnostic::error(format!("the test has no {}s", problem.words.case)).into()
            );
        }

        let [opening, closing] = (problem.file.opening_and_closing)(totals.cases);
        let (mut whole, whole_path) = workspace.temporary_file()?;
        let finish = || {
            body.write_all(closing.as_bytes()).and(body.flush()).and(index.flush())?;
            // A valid file differs from the usual layout only in which gaps are line ends, so the index holds.
            if validate(problem.file.validator, &start).is_empty() {
                whole.write_all(&start)?;
            } else if opening.is_empty() {
                return Ok(body_path);
            } else {
                io::copy(&mut opening.as_bytes().chain(File::open(&body_path)?), &mut whole)?;
            }
            whole.flush().map(|()| whole_path)
        };
        let input = finish().map_err(RunError::TemporaryFolder)?;
        Ok(Self {
            name,
            stored: StoredTest { input, index: index_path, count: totals.cases },
            units: totals.units,
            is_within_contest: is_within_contest && totals.cases <= problem.file.max_cases as u64,
        })
    }

    /// The CRC-32 of the text that solvers get, by which a baseline knows the test.
    pub fn checksum(&self) -> Result<u32, RunError> {
        let sum = || {
            let mut summed = flate2::CrcReader::new(File::open(&self.stored.input)?);
            io::copy(&mut summed, &mut io::sink()).map(|_| summed.crc().sum())
        };
        sum().map_err(RunError::TemporaryFolder)
    }
}
