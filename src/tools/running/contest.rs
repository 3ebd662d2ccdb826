//! Runs every solver on every test.

use std::sync::Mutex;
use std::time::Duration;

use super::build::{BuildOutcome, Built};
use super::evidence::Suspects;
use super::failure::{FailureKind, SolverFailure};
use super::process::{RunError, Workspace};
use super::solver::Solver;
use super::test_file::TestFile;
use super::trial::Conditions;
use crate::problems::kit::{ProblemTools, Words};
use crate::suite::lock::lock;
use crate::suite::pipeline::Pipeline;
use crate::tools::running::kept_errors::KeptErrors;

/// How one solver did on one test.
#[derive(Clone, Default)]
pub struct Mark {
    pub failure: Option<SolverFailure>,
    /// One for each run that counts. There is none if its turn never came.
    pub times: Vec<Duration>,
    pub cpu_times: Vec<Duration>,
    pub peak_bytes: u64,
    answers: Vec<bool>,
}

impl Mark {
    pub fn is_passed(&self) -> bool {
        self.failure.is_none() && !self.times.is_empty()
    }
}

pub struct Entry {
    pub solver: Solver,
    /// The file that was built, or that failed to build.
    pub source: Option<String>,
    pub built: Built,
    /// One for each test.
    pub marks: Vec<Mark>,
    /// In a benchmark, its runs on a trivial test.
    pub start_up: Mark,
    /// The names of the known mistakes that fit.
    pub suspects: Vec<String>,
}

impl Entry {
    pub fn new(solver: Solver, BuildOutcome { source, built }: BuildOutcome, tests: usize) -> Self {
        Self {
            solver,
            source,
            built,
            marks: vec![Mark::default(); tests],
            start_up: Mark::default(),
            suspects: Vec::new(),
        }
    }

    /// The first test that it failed, and how.
    pub fn first_failure(&self) -> Option<(usize, &SolverFailure)> {
        self.marks.iter().enumerate().find_map(|(test, mark)| Some((test, mark.failure.as_ref()?)))
    }

    pub fn is_accepted(&self) -> bool {
        self.built.is_ok() && self.marks.iter().all(Mark::is_passed)
    }

    pub fn find_suspects(
        &mut self,
        problem: &ProblemTools,
        tests: &[TestFile],
        pipeline: &Pipeline<'_>,
    ) {
        if self.first_failure().is_none_or(|(_, first)| first.kind != FailureKind::WrongAnswer) {
            return;
        }
        let mut suspects = Suspects::new(problem);
        for (test, mark) in tests.iter().zip(&self.marks) {
            suspects.add_test(pipeline, &test.stored, &mark.answers);
        }
        if suspects.beat_chance() {
            self.suspects = suspects.mistakes.into_iter().map(|mistake| mistake.name).collect();
        }
    }
}

pub struct Contest<'a> {
    pub workspace: &'a Workspace,
    pub tests: &'a [TestFile],
    pub words: Words,
    pub conditions: Conditions,
    /// How many timed runs follow one to warm up. Without it there is a single run.
    pub repeat: Option<usize>,
    pub jobs: usize,
    /// Whether a solver gets no more tests after failing one.
    pub fail_fast: bool,
}

impl Contest<'_> {
    pub fn runs(&self, solvers: usize) -> usize {
        solvers * self.tests.len() * self.repeat.map_or(1, |repeat| repeat + 1)
    }

    /// Fills in the marks, and calls `progress` after each run. An error leaves those so far.
    pub fn run(&self, entries: &mut [Entry], progress: impl Fn() + Sync) -> Result<(), RunError> {
        let solvers = entries.len();
        let tests = self.tests.len();
        // In a benchmark the solvers take turns, so that a noisy spell falls on all of them.
        let turn = |index: usize| match self.repeat {
            Some(_) => (index % solvers, index / solvers % tests, index < solvers * tests),
            None => (index / tests, index % tests, false),
        };
        let turns = Mutex::new((0..self.runs(solvers)).map(turn));
        let entries = Vec::from_iter(entries.iter_mut().map(Mutex::new));
        let take_turns = || {
            while let Some((solver, test, is_warm_up)) = { lock(&turns).next() } {
                self.take_turn(&entries[solver], test, is_warm_up)?;
                progress();
            }
            Ok(())
        };
        let outcome = std::thread::scope(|scope| {
            let others = Vec::from_iter((1..self.jobs).map(|_| scope.spawn(take_turns)));
            let join = |other: std::thread::ScopedJoinHandle<'_, _>| {
                other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            others.into_iter().map(join).fold(take_turns(), Result::and)
        });
        // Later tests may have been under way when a solver failed. The marks must not depend on that.
        for entry in entries.iter().filter(|_| self.fail_fast) {
            let mut entry = lock(entry);
            if let Some((failed, _)) = entry.first_failure() {
                entry.marks[failed + 1..].fill(Mark::default());
            }
        }
        outcome
    }

    fn take_turn(
        &self,
        entry: &Mutex<&mut Entry>,
        index: usize,
        is_warm_up: bool,
    ) -> Result<(), RunError> {
        let launch = {
            let Entry { built, marks, .. } = &**lock(entry);
            let deciding = if self.fail_fast { &marks[..=index] } else { &marks[index..=index] };
            match built {
                Ok(launch) if deciding.iter().all(|mark| mark.failure.is_none()) => launch.clone(),
                _ => return Ok(()),
            }
        };
        let test = &self.tests[index].stored;
        match self.conditions.try_solver(self.workspace, &launch, self.words, test) {
            Ok(trial) => {
                let mark = &mut lock(entry).marks[index];
                if !is_warm_up || trial.failure.is_some() {
                    mark.times.push(trial.duration);
                    mark.cpu_times.push(trial.cpu);
                }
                mark.peak_bytes = mark.peak_bytes.max(trial.peak_bytes);
                if mark.failure.is_none() {
                    mark.failure = trial.failure;
                    mark.answers = trial.answers;
                }
            }
            Err(missing @ RunError::CannotStart { .. }) => {
                lock(entry).built = Err(KeptErrors::of(missing.to_string().as_bytes()))
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
