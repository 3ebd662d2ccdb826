//! A test as a solver gets it: plain text in a file, whatever form it came in. Its answers are
//! in a file too, so that memory does not grow with it.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Cursor, Read, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::process::{RunError, Workspace};
use super::trial::ANSWERS_KEPT;
use crate::engine::verdict::Verdict;
use crate::problems::kit::validate::{read_start, validate};
use crate::problems::kit::{Answered, ProblemTools};
use crate::suite::diagnostic::{Diagnostic, Fallible};
use crate::suite::input::Stream;
use crate::suite::pipeline::jobs::until_error;
use crate::suite::pipeline::{Judged, Pipeline, Totals};

pub struct TestFile {
    /// It is not safe to print.
    pub name: String,
    pub input: PathBuf,
    /// A byte for each case: 1 for yes.
    answers: PathBuf,
    pub totals: Totals,
    pub is_within_contest: bool,
    /// The CRC-32 of the text that solvers get.
    pub checksum: u32,
}

fn no_room(error: io::Error) -> Box<Diagnostic> {
    Diagnostic::error(RunError::TemporaryFolder(error).to_string()).into()
}

impl TestFile {
    /// Judges a suite, and saves it in the workspace under a number. A valid file is kept as it is.
    /// Any other is written anew in the contest's layout.
    pub fn prepare(
        problem: &ProblemTools,
        name: String,
        mut bytes: Stream<'_>,
        (workspace, number): (&Workspace, usize),
        pipeline: &Pipeline<'_>,
        warn: &(dyn Fn(Diagnostic) + Sync),
    ) -> Fallible<Self> {
        let [input, answers, body] =
            ["in", "answers", "body"].map(|kind| workspace.path(&format!("{number}.{kind}")));
        let start = read_start(Box::new(&mut bytes)).map_err(Diagnostic::unreadable)?;
        let mut test = Self {
            name,
            input,
            answers,
            totals: Totals::default(),
            is_within_contest: true,
            checksum: 0,
        };
        let create = |path| File::create(path).map(BufWriter::new).map_err(no_room);
        let mut text = create(&body)?;
        let mut answers = create(&test.answers)?;
        let mut outcome = Ok(());

        let render = |judged: Judged<'_>| {
            let mut text = Vec::new();
            let cases = Vec::from_iter(
                (0..judged.verdicts.len()).map(|index| (problem.file.case)(&judged, index)),
            );
            cases.iter().for_each(|case| case.write(&mut text));
            let is_within_contest = cases.iter().all(|case| case.is_within_contest());
            (
                text,
                Vec::from_iter(
                    judged.verdicts.iter().map(|&verdict| u8::from(verdict == Verdict::Yes)),
                ),
                is_within_contest,
            )
        };
        let keep = until_error(
            &mut outcome,
            |report: crate::suite::pipeline::Report<(Vec<u8>, Vec<u8>, bool)>| {
                for diagnostic in report.diagnostics {
                    if diagnostic.is_error() {
                        return Err(Box::new(diagnostic));
                    }
                    warn(diagnostic);
                }
                if workspace.is_interrupted() {
                    return Err(Diagnostic::error(RunError::Interrupted.to_string()).into());
                }
                test.totals += report.totals;
                test.is_within_contest &=
                    report.output.2 && test.totals.cases <= problem.file.max_cases as u64;
                text.write_all(&report.output.0)
                    .and_then(|()| answers.write_all(&report.output.1))
                    .map_err(no_room)
            },
        );
        pipeline.run_reader(Cursor::new(&start).chain(bytes), render, keep);
        outcome?;
        if test.totals.cases == 0 {
            return Err(
                Diagnostic::error(format!("the test has no {}s", problem.words.case)).into()
            );
        }

        let [opening, closing] = (problem.file.opening_and_closing)(test.totals.cases);
        let mut finish = || {
            text.write_all(closing.as_bytes()).and(text.flush()).and(answers.flush())?;
            if validate(problem.file.validator, &start).is_empty() {
                fs::write(&test.input, &start)?;
            } else if opening.is_empty() {
                return fs::rename(&body, &test.input);
            } else {
                io::copy(
                    &mut opening.as_bytes().chain(File::open(&body)?),
                    &mut File::create(&test.input)?,
                )?;
            }
            fs::remove_file(&body)
        };
        finish().map_err(no_room)?;
        let mut summed = flate2::CrcReader::new(File::open(&test.input).map_err(no_room)?);
        io::copy(&mut summed, &mut io::sink()).map_err(no_room)?;
        test.checksum = summed.crc().sum();
        Ok(test)
    }

    pub fn verdicts(&self) -> io::Result<impl Iterator<Item = Verdict>> {
        Ok(BufReader::new(File::open(&self.answers)?)
            .bytes()
            .map_while(Result::ok)
            .map(|byte| (byte == 1).into()))
    }

    /// As many of its cases as a trial keeps answers for.
    pub fn first_cases(&self, problem: &ProblemTools, pipeline: &Pipeline<'_>) -> Vec<Answered> {
        let mut cases = Vec::new();
        if let Ok(file) = File::open(&self.input) {
            pipeline.run_reader(
                file,
                |judged: Judged<'_>| problem.file.answered(&judged),
                |report| {
                    cases.extend(report.output);
                    if cases.len() < ANSWERS_KEPT {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                },
            );
        }
        cases.truncate(ANSWERS_KEPT);
        cases
    }
}
