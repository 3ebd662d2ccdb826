//! One run of a solver on one file, and its marking. `stress` and `run` are both made of these.

use std::ffi::OsString;
use std::io::Seek;
use std::path::Path;
use std::time::Duration;

use super::failure::SolverFailure;
use super::process::{RunError, Workspace};
use crate::contest::checking::answers::{Strictness, leading_answers};
use crate::problems::kit::Words;
use crate::sys::supervisor::RunLimits;
use crate::verdict::Verdict;

/// A solver may print this much, and [`OUTPUT_BYTES_PER_CASE`] more for each case past the first 64.
const BASE_OUTPUT_BYTES: u64 = 1 << 20;
const OUTPUT_BYTES_PER_CASE: u64 = 32;
/// How many of a solver's answers to a file are compared with those of the known mistakes.
pub const ANSWERS_KEPT: usize = 256;

/// What a solver is held to.
#[derive(Clone, Copy)]
pub struct Conditions {
    pub time: Duration,
    pub memory_bytes: Option<u64>,
    pub strictness: Strictness,
}

pub struct Trial {
    pub failure: Option<SolverFailure>,
    pub duration: Duration,
    pub peak_bytes: u64,
    /// Its first answers, as far as they can be read.
    pub answers: Vec<bool>,
}

impl Conditions {
    /// Runs `command` on `input`, which has `cases` cases with these verdicts.
    pub fn try_solver(
        self,
        workspace: &Workspace,
        command: &[OsString],
        words: Words,
        (input, cases): (&Path, u64),
        verdicts: impl IntoIterator<Item = Verdict>,
    ) -> Result<Trial, RunError> {
        let Self { time, memory_bytes, strictness } = self;
        let output_bytes = BASE_OUTPUT_BYTES + OUTPUT_BYTES_PER_CASE * cases.saturating_sub(64);
        let mut run =
            workspace.run(command, input, RunLimits { time, memory_bytes, output_bytes })?;
        let failure = SolverFailure::of(&run, words, strictness, verdicts, cases);
        run.output.rewind().map_err(RunError::TemporaryFolder)?;
        let answers = leading_answers(words, &run.output).take(ANSWERS_KEPT).collect();
        Ok(Trial {
            failure,
            duration: run.report.duration,
            peak_bytes: run.report.peak_bytes,
            answers,
        })
    }
}
