//! A test as a solver gets it: plain text in a temporary file. Its answers are in a file too, so
//! that memory does not grow with it.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::ops::{ControlFlow, Range};

use tempfile::TempPath;

use crate::engine::verdict::Verdict;
use crate::suite::pipeline::{Judged, Pipeline};
use crate::tools::problems::{Answered, ProblemTools};
use crate::tools::running::executing::workspace::{RunError, Workspace};

/// Its files are removed when it is dropped.
pub struct StoredTest {
    pub input: TempPath,
    /// An [`index_entry`] for each case.
    pub(super) index: TempPath,
    pub count: u64,
}

/// The length of a case's text, and its answer in the lowest bit.
pub(super) fn index_entry(text_bytes: usize, answer: bool) -> [u8; 4] {
    ((text_bytes as u32) << 1 | u32::from(answer)).to_le_bytes()
}

fn read_index_entry(index: &mut impl Read) -> io::Result<(usize, bool)> {
    let mut entry = [0; 4];
    index.read_exact(&mut entry)?;
    Ok((u32::from_le_bytes(entry) as usize >> 1, entry[0] & 1 == 1))
}

pub struct TestWriter {
    input: BufWriter<File>,
    index: BufWriter<File>,
    test: StoredTest,
    closing: String,
    text: Vec<u8>,
}

impl TestWriter {
    pub fn add(&mut self, (case, answer): &Answered) -> io::Result<()> {
        self.text.clear();
        case.write(&mut self.text);
        self.add_text(*answer)
    }

    fn add_text(&mut self, answer: bool) -> io::Result<()> {
        self.input.write_all(&self.text)?;
        self.index.write_all(&index_entry(self.text.len(), answer))
    }

    pub fn finish(mut self) -> io::Result<StoredTest> {
        self.input
            .write_all(self.closing.as_bytes())
            .and(self.input.flush())
            .and(self.index.flush())?;
        Ok(self.test)
    }
}

/// Goes forward through a test, and copies cases byte for byte.
pub struct TestReader {
    input: BufReader<File>,
    index: BufReader<File>,
    next: u64,
}

impl TestReader {
    pub fn copy_to(&mut self, writer: &mut TestWriter, indices: Range<u64>) -> io::Result<()> {
        for index in std::mem::replace(&mut self.next, indices.end)..indices.end {
            let (bytes, answer) = read_index_entry(&mut self.index)?;
            if index < indices.start {
                self.input.seek_relative(bytes as i64)?;
            } else {
                writer.text.resize(bytes, 0);
                self.input.read_exact(&mut writer.text)?;
                writer.add_text(answer)?;
            }
        }
        Ok(())
    }
}

impl StoredTest {
    pub fn of_cases(
        problem: &ProblemTools,
        workspace: &Workspace,
        cases: &[Answered],
    ) -> Result<Self, RunError> {
        Self::write(problem, workspace, cases.len() as u64, cases.iter().cloned())
    }

    /// Stores the first `count` of `cases`.
    pub fn write(
        problem: &ProblemTools,
        workspace: &Workspace,
        count: u64,
        cases: impl Iterator<Item = Answered>,
    ) -> Result<Self, RunError> {
        let mut writer = Self::writer(problem, workspace, count)?;
        for case in cases.take(count as usize) {
            if workspace.is_interrupted() {
                return Err(RunError::Interrupted);
            }
            writer.add(&case).map_err(RunError::TemporaryFolder)?;
        }
        writer.finish().map_err(RunError::TemporaryFolder)
    }

    /// Exactly `count` cases must then be added.
    pub fn writer(
        problem: &ProblemTools,
        workspace: &Workspace,
        count: u64,
    ) -> Result<TestWriter, RunError> {
        let (mut input, input_path) = workspace.temporary_file()?;
        let (index, index_path) = workspace.temporary_file()?;
        let [opening, closing] = (problem.file.opening_and_closing)(count);
        input.write_all(opening.as_bytes()).map_err(RunError::TemporaryFolder)?;
        let test = Self { input: input_path, index: index_path, count };
        Ok(TestWriter { input, index, test, closing, text: Vec::new() })
    }

    pub fn reader(&self, problem: &ProblemTools) -> io::Result<TestReader> {
        let [opening, _] = (problem.file.opening_and_closing)(self.count);
        let mut input = BufReader::with_capacity(1 << 16, File::open(&self.input)?);
        input.seek_relative(opening.len() as i64)?;
        Ok(TestReader { input, index: BufReader::new(File::open(&self.index)?), next: 0 })
    }

    pub fn verdicts(&self) -> io::Result<impl Iterator<Item = Verdict> + use<>> {
        let mut index = BufReader::new(File::open(&self.index)?);
        Ok(std::iter::from_fn(move || Some(read_index_entry(&mut index).ok()?.1.into())))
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
