//! Runs a solver on files, several at once, until it fails on one.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError, RwLock};

use super::deadline::Deadline;
use super::failure::{FailureKind, SolverFailure};
use super::stored_test::StoredTest;
use super::suspects::Suspects;
use super::test_file::TestFile;
use super::trial::{Conditions, Trial};
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::common::lock::lock;
use crate::common::threads::Threads;
use crate::problems::shared_tools::{Answered, ProblemTools};
use crate::suite::pipeline::{Pipeline, jobs};
use crate::tools::files::source::Source;
use crate::tools::running::building::launch::Launch;
use crate::tools::running::executing::workspace::{RunError, Workspace};

/// Gives the cases of a round's file, and perhaps more after them.
pub type RoundCases<'a> = &'a (dyn Fn(u64) -> Box<dyn Iterator<Item = Answered>> + Sync);

/// A file that has yet to be made. The job that tries it makes it too, so that making keeps pace.
#[derive(Clone)]
pub enum PlannedFile<'a> {
    /// One of the user's own tests. Its warnings go to the function.
    Given(&'a Source, fn(&Diagnostic)),
    Listed {
        name: String,
        cases: Vec<Answered>,
    },
    /// The first `count` of a round's cases. Rounds are numbered from 0.
    Round {
        number: u64,
        count: u64,
        cases: RoundCases<'a>,
    },
}

/// A solver, and all that it takes to run it.
pub struct Stress<'a> {
    pub problem: &'a ProblemTools,
    pub workspace: &'a Workspace,
    /// For reading tests. It has one thread, since the jobs have the cores.
    pub pipeline: Pipeline<'a>,
    pub launch: Launch,
    pub conditions: Conditions,
}

pub struct PassedFile {
    pub name: String,
    pub cases: u64,
    pub seconds: f64,
}

/// The first file that a solver failed on, and all that shrinking needs to go on from there.
pub struct FailedFile<'a> {
    pub name: String,
    pub test: StoredTest,
    pub failure: SolverFailure,
    pub(super) suspects: Suspects<'a>,
    pub(super) later_files: Box<dyn Iterator<Item = PlannedFile<'a>> + 'a>,
}

/// Why no more files are tried.
enum Stop {
    Failed(String, StoredTest, Box<SolverFailure>),
    OutOfTime,
    Fault(Box<Diagnostic>),
}

impl<'a> Stress<'a> {
    /// Tries `jobs` files at a time, and takes their results in the order of the files, so that the
    /// number of jobs changes nothing. After `deadline`, only the first round may still start.
    pub fn first_failure(
        &self,
        mut files: impl Iterator<Item = PlannedFile<'a>> + Send + 'a,
        jobs: NonZero<usize>,
        deadline: &Deadline,
        mut on_pass: impl FnMut(PassedFile) + Send,
    ) -> Fallible<Option<FailedFile<'a>>> {
        let machine = RwLock::new(());
        let first_timeout = AtomicU64::new(u64::MAX);
        let is_timeout = |trial: &Result<Trial, _>| {
            trial.as_ref().is_ok_and(|trial| trial.fails_by(FailureKind::Timeout))
        };
        let try_file = |_: &mut (), (file, index): (PlannedFile<'_>, u64)| {
            if matches!(file, PlannedFile::Round { number: 1.., .. }) && deadline.has_passed() {
                return Err(Stop::OutOfTime);
            }
            let shared = machine.read().unwrap_or_else(PoisonError::into_inner);
            let (name, test) = self.make(file).map_err(Stop::Fault)?;
            let mut trial = self.try_test(&test);
            drop(shared);
            // Other jobs may have caused a timeout, so it counts only if it also comes without them.
            if jobs.get() > 1 && is_timeout(&trial) {
                let _alone = machine.write();
                // A later file is never reported once an earlier one has timed out alone.
                if index < first_timeout.load(Relaxed) {
                    trial = self.try_test(&test);
                    first_timeout
                        .fetch_min(if is_timeout(&trial) { index } else { u64::MAX }, Relaxed);
                }
            }
            Ok((name, test, trial.map_err(|error| Stop::Fault(error.into()))?))
        };

        let mut suspects = Suspects::new(self.problem);
        let unfinished = Mutex::new(VecDeque::new());
        let started =
            files.by_ref().inspect(|file| lock(&unfinished).push_back(file.clone())).zip(0..);
        let take_result = |result: Result<(String, StoredTest, Trial), Stop>| {
            lock(&unfinished).pop_front();
            let (name, test, trial) = result?;
            // The known mistakes are slower than a good solver, so they see only the start of a long
            // file that passed.
            let most =
                if trial.failure.is_some() { usize::MAX } else { self.problem.file.max_cases };
            suspects.add_test(
                &self.pipeline,
                &test,
                &trial.answers[..most.min(trial.answers.len())],
            );
            if let Some(failure) = trial.failure {
                return Err(Stop::Failed(name, test, failure.into()));
            }
            on_pass(PassedFile { name, cases: test.count, seconds: trial.cost[0] });
            Ok(())
        };
        match jobs::try_map(&Threads::new(Some(jobs)), || (), started, try_file, take_result) {
            Ok(()) | Err(Stop::OutOfTime) => Ok(None),
            Err(Stop::Fault(fault)) => Err(fault),
            Err(Stop::Failed(name, test, failure)) => {
                let later_files =
                    Box::new(std::mem::take(&mut *lock(&unfinished)).into_iter().chain(files));
                Ok(Some(FailedFile { name, test, failure: *failure, suspects, later_files }))
            }
        }
    }

    /// Returns the file's name too.
    pub(super) fn make(&self, file: PlannedFile<'_>) -> Fallible<(String, StoredTest)> {
        let Self { problem, workspace, ref pipeline, .. } = *self;
        Ok(match file {
            PlannedFile::Given(source, warn) => (
                source.to_string(),
                TestFile::of_source(problem, source, workspace, pipeline, warn)?.stored,
            ),
            PlannedFile::Listed { name, cases } => {
                (name, StoredTest::of_cases(problem, workspace, &cases)?)
            }
            PlannedFile::Round { number, count, cases } => (
                format!("round {}", number + 1),
                StoredTest::write(problem, workspace, count, cases(number))?,
            ),
        })
    }

    pub(super) fn try_test(&self, test: &StoredTest) -> Result<Trial, RunError> {
        self.conditions.try_solver(self.workspace, &self.launch, self.problem.words, test)
    }
}
