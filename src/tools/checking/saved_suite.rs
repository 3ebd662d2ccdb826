//! A suite that is collected a case at a time, in memory that does not grow.

use std::io::{Read, Seek, Write};

use tempfile::SpooledTempFile;

use crate::common::diagnostic::Fallible;
use crate::engine::verdict::Verdict;
use crate::tools::files::writing::spooled_file::{cannot_write, spool_for};
use crate::tools::files::writing::write_lock::Warn;
use crate::tools::files::{Destinations, FileSet, SpooledFile};
use crate::tools::problems::{AnyCase, ProblemTools};

pub struct SavedSuite<'a> {
    problem: &'a ProblemTools,
    file: SpooledFile,
    /// Some problems' files start with their count, so the cases wait here.
    cases: SpooledTempFile,
    answers: SpooledFile,
    count: u64,
}

impl<'a> SavedSuite<'a> {
    pub fn new(problem: &'a ProblemTools, file: SpooledFile) -> Self {
        let cases = spool_for(file.path());
        Self { problem, file, cases, answers: SpooledFile::unnamed(), count: 0 }
    }

    pub fn add(&mut self, case: &AnyCase, answer: Verdict) -> Fallible {
        let mut text = Vec::new();
        case.write(&mut text);
        self.cases.write_all(&text).map_err(cannot_write(self.file.path()))?;
        self.count += 1;
        self.answers.append(&self.problem.words.lines(&[answer]))
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn write(mut self, destinations: &mut Destinations, warn: Warn) -> Fallible {
        let [opening, closing] = (self.problem.file.opening_and_closing)(self.count);
        self.cases.rewind().map_err(cannot_write(self.file.path()))?;
        let text = opening.as_bytes().chain(self.cases).chain(closing.as_bytes());
        FileSet::write_test(self.file.with(text)?, self.answers, destinations, true, warn)
    }
}
