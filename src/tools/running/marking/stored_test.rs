//! A test as a solver gets it: plain text in a temporary file. Its answers are in a file too, so
//! that memory does not grow with it.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::ops::{ControlFlow, Range};

use tempfile::TempPath;

use crate::engine::verdict::Verdict;
use crate::problems::shared_tools::{Answered, ProblemTools};
use crate::suite::pipeline::{Judged, Pipeline};
use crate::tools::running::executing::workspace::{RunError, Workspace};

/// Its files are removed when it is dropped.
pub struct StoredTest {
    pub input: TempPath,
    /// A byte for each case: 1 for yes.
    pub(super) answers: TempPath,
    pub count: u64,
}

impl StoredTest {
    pub fn of_cases(
        problem: &ProblemTools,
        workspace: &Workspace,
        cases: &[Answered],
    ) -> Result<Self, RunError> {
        Self::write(problem, workspace, cases.len() as u64, cases.iter().cloned())
    }

    /// Stores the first `count` of `cases`. There may be fewer only if the problem's files do not start
    /// with their count.
    pub fn write(
        problem: &ProblemTools,
        workspace: &Workspace,
        count: u64,
        cases: impl Iterator<Item = Answered>,
    ) -> Result<Self, RunError> {
        let (mut input, input_path) = workspace.temporary_file()?;
        let (mut answers, answers_path) = workspace.temporary_file()?;
        let [opening, closing] = (problem.file.opening_and_closing)(count);
        let mut stored = 0;
        let write = || {
            input.write_all(opening.as_bytes())?;
            let mut text = Vec::new();
            for (case, answer) in
                cases.take(count as usize).take_while(|_| !workspace.is_interrupted())
            {
                text.clear();
                case.write(&mut text);
                input.write_all(&text)?;
                answers.write_all(&[answer.into()])?;
                stored += 1;
            }
            input.write_all(closing.as_bytes()).and(input.flush()).and(answers.flush())
        };
        write().map_err(RunError::TemporaryFolder)?;
        if workspace.is_interrupted() {
            return Err(RunError::Interrupted);
        }
        Ok(Self { input: input_path, answers: answers_path, count: stored })
    }

    pub fn verdicts(&self) -> io::Result<impl Iterator<Item = Verdict> + use<>> {
        let bytes = BufReader::new(File::open(&self.answers)?).bytes();
        Ok(bytes.map_while(Result::ok).map(|byte| (byte == 1).into()))
    }

    /// Reads back the cases with these indices, as far as the test has them.
    pub fn cases(
        &self,
        problem: &ProblemTools,
        pipeline: &Pipeline<'_>,
        indices: Range<u64>,
    ) -> Vec<Answered> {
        let mut cases = Vec::new();
        let Ok(file) = File::open(&self.input) else { return cases };
        let wanted = |judged: Judged<'_>| {
            let numbered = (judged.earlier..).zip(judged.verdicts.iter().enumerate());
            let answered = |(_, (index, &verdict))| {
                ((problem.file.case_as_written)(&judged, index), verdict == Verdict::Yes)
            };
            Vec::from_iter(numbered.filter(|(number, _)| indices.contains(number)).map(answered))
        };
        pipeline.run_reader(file, wanted, |report| {
            cases.extend(report.output);
            let is_enough = cases.len() as u64 == indices.end - indices.start;
            if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        cases
    }
}
