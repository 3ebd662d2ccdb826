//! The ways in which a solver can fail on one file.

use std::fmt;

use crate::engine::verdict::Verdict;
use crate::tools::checking::answers::{AnswerChecker, Flaw, Strictness};
use crate::tools::problems::Words;
use crate::tools::running::executing::kept_errors::KeptErrors;
use crate::tools::running::executing::supervisor::RunEnding;
use crate::tools::running::executing::workspace::FinishedRun;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    WrongAnswer,
    MalformedOutput,
    NoOutput,
    Crash,
    Timeout,
    MemoryLimit,
    OutputFlood,
    /// It failed in some runs of a benchmark, and not in others.
    Flaky,
}

impl FailureKind {
    /// Whether the solver ended as it should, and what it printed is at fault.
    pub fn is_about_answers(self) -> bool {
        matches!(self, Self::WrongAnswer | Self::MalformedOutput | Self::NoOutput)
    }
}

impl fmt::Display for FailureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WrongAnswer => "wrong answer",
            Self::MalformedOutput => "malformed output",
            Self::NoOutput => "no output",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::MemoryLimit => "memory limit",
            Self::OutputFlood => "output flood",
            Self::Flaky => "flaky",
        })
    }
}

/// What two failures must share to count as the same one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symptom {
    WrongAnswer,
    TooFewAnswers,
    TooManyAnswers,
    NotAnAnswer,
    /// The signal or the exit status, and the assertion or exception if the solver names one.
    Crash(String),
    Limit(FailureKind),
}

#[derive(Clone)]
pub struct SolverFailure {
    pub kind: FailureKind,
    pub symptom: Symptom,
    pub details: String,
    /// The first case that has no right answer, from 1.
    pub case: Option<u64>,
    pub errors: KeptErrors,
    /// An option that might be all that the solver needs.
    pub advice: Option<String>,
}

impl SolverFailure {
    /// How a run failed, if it did, on a file of `cases` cases with these verdicts.
    pub fn of(
        run: &FinishedRun,
        words: Words,
        strictness: Strictness,
        verdicts: impl IntoIterator<Item = Verdict>,
        cases: u64,
    ) -> Option<Self> {
        use FailureKind::*;
        let FinishedRun { report, output, .. } = run;
        let mut checker = AnswerChecker::of_output(words, strictness, output);
        checker.mark(verdicts);
        let flaws = checker.finish();
        let case = flaws.first().and_then(Flaw::case);
        if let Some(failure) = Self::of_ending(run) {
            return Some(Self { case, ..failure });
        }
        let described =
            Vec::from_iter(flaws.iter().map(|flaw| flaw.describe(words, cases))).join("; ");
        let (kind, details) = match flaws.first()? {
            Flaw::TooFew { given: 0 } if !report.has_read => {
                (NoOutput, "it exited without reading its input, and printed nothing".into())
            }
            Flaw::TooFew { given: 0 } => (NoOutput, "it printed nothing".into()),
            Flaw::Wrong { .. } => (WrongAnswer, described),
            _ => (MalformedOutput, described),
        };
        let symptom = match flaws.last()? {
            Flaw::Wrong { .. } => Symptom::WrongAnswer,
            Flaw::TooFew { .. } => Symptom::TooFewAnswers,
            Flaw::TooMany { .. } => Symptom::TooManyAnswers,
            _ => Symptom::NotAnAnswer,
        };
        Some(Self { kind, symptom, details, case, errors: report.errors.clone(), advice: None })
    }

    /// How a run failed, if it did so whatever it printed.
    pub fn of_ending(FinishedRun { report, limits, .. }: &FinishedRun) -> Option<Self> {
        use FailureKind::*;
        let (kind, details) = match report.ending {
            RunEnding::Exited(0) => return None,
            RunEnding::Exited(status) => (Crash, format!("it exited with status {status}")),
            RunEnding::Killed { signal } => {
                let name = signal_hook::low_level::signal_name(signal).unwrap_or("unnamed");
                (Crash, format!("it was killed by signal {signal} ({name})"))
            }
            RunEnding::TimedOut | RunEnding::Interrupted => {
                (Timeout, format!("it was still running after {:?} (--timeout)", limits.time))
            }
            RunEnding::OutOfCpuTime => (
                Timeout,
                format!(
                    "it used more than {:?} of CPU time (--cpu-limit)",
                    limits.cpu.unwrap_or_default()
                ),
            ),
            RunEnding::Flooded => {
                (OutputFlood, format!("it printed more than {} bytes", limits.output_bytes))
            }
            RunEnding::OutOfMemory => (
                MemoryLimit,
                format!(
                    "it used more than {} MiB (--memory)",
                    limits.memory_bytes.unwrap_or(0) >> 20
                ),
            ),
            RunEnding::OutOfDisk => {
                let limit = limits.disk_bytes.unwrap_or(0) >> 20;
                (OutputFlood, format!("it wrote more than {limit} MiB of files (--disk)"))
            }
        };
        let symptom = match kind {
            Crash => Symptom::Crash(format!("{details} {}", report.errors.cause_without_values())),
            _ => Symptom::Limit(kind),
        };
        Some(Self {
            kind,
            symptom,
            details,
            case: None,
            errors: report.errors.clone(),
            advice: None,
        })
    }
}

/// What all of a solver's tests come to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SolverVerdict {
    Accepted,
    BuildFailed,
    Failed(FailureKind),
    /// The run was interrupted before it had all its tests.
    Unfinished,
}

impl fmt::Display for SolverVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Accepted => f.pad("accepted"),
            Self::BuildFailed => f.pad("build failed"),
            Self::Failed(kind) => kind.fmt(f),
            Self::Unfinished => f.pad("unfinished"),
        }
    }
}
