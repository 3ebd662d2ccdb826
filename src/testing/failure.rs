//! The ways in which a solver can fail on one file.

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use super::answers::{Flaw, leading_answers, mark_all};
use super::problem::Problem;
use super::process::{Ending, MAX_OUTPUT_BYTES, Run};
use crate::verdict::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    WrongAnswer,
    MalformedOutput,
    NoOutput,
    Crash,
    Timeout,
    OutputFlood,
}

impl fmt::Display for FailureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WrongAnswer => "wrong answer",
            Self::MalformedOutput => "malformed output",
            Self::NoOutput => "no output",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::OutputFlood => "output flood",
        })
    }
}

pub struct SolverFailure {
    pub kind: FailureKind,
    pub details: String,
    /// The index of the first case that has no right answer.
    pub suspect: usize,
    /// The end of the solver's standard error.
    pub errors: Vec<u8>,
}

impl SolverFailure {
    /// How a run on `file` failed, if it did.
    pub fn of<P: Problem>(run: Run, file: &[(P, bool)], timeout: Duration) -> Option<Self> {
        use FailureKind::*;
        let verdicts: Vec<Verdict> = file.iter().map(|&(_, answer)| answer.into()).collect();
        let flaw = mark_all(P::WORDS, &run.output[..], &verdicts).into_iter().next();
        let (kind, details) = match (run.ending, flaw) {
            (Ending::TimedOut | Ending::Interrupted(_), _) => {
                (Timeout, format!("it was still running after {timeout:?}"))
            }
            (Ending::Flooded, _) => {
                (OutputFlood, format!("it printed more than {MAX_OUTPUT_BYTES} bytes"))
            }
            (Ending::Exited(status), _) if !status.success() => match status.signal() {
                Some(signal) => {
                    let name = signal_hook::low_level::signal_name(signal).unwrap_or("unnamed");
                    (Crash, format!("it was killed by signal {signal} ({name})"))
                }
                None => (Crash, format!("it exited with status {}", status.code().unwrap_or(-1))),
            },
            (_, None) => return None,
            (_, Some(Flaw::TooFew { given: 0 })) if !run.has_read => {
                (NoOutput, "it exited without reading its input, and printed nothing".into())
            }
            (_, Some(Flaw::TooFew { given: 0 })) => (NoOutput, "it printed nothing".into()),
            (_, Some(flaw)) => {
                let kind =
                    if let Flaw::Wrong { .. } = flaw { WrongAnswer } else { MalformedOutput };
                let unread = "; it seems to have exited without reading its input";
                let details = flaw.describe(P::WORDS, file.len() as u64);
                (kind, if run.has_read { details } else { details + unread })
            }
        };
        let given = leading_answers(P::WORDS, &run.output).into_iter().zip(file);
        let right = given.take_while(|(given, (_, answer))| given == answer).count();
        Some(Self { kind, details, suspect: right.min(file.len() - 1), errors: run.errors })
    }
}
