//! Runs every solver on every test.

use std::sync::Mutex;
use std::time::Duration;

use super::build::Built;
use super::failure::{FailureKind, SolverFailure};
use super::process::{RunError, Workspace};
use super::solver::Solver;
use super::test_file::TestFile;
use super::trial::Conditions;
use crate::lock::lock;
use crate::pipeline::Pipeline;
use crate::problems::kit::ProblemTools;
use crate::problems::kit::Words;
use crate::problems::kit::mistake::NEWEST_CATALOGUE;

/// How one solver did on one test.
#[derive(Clone, Default)]
pub struct Mark {
    pub failure: Option<SolverFailure>,
    /// One for each run that counts. There is none if its turn never came.
    pub times: Vec<Duration>,
    pub peak_bytes: u64,
    answers: Vec<bool>,
}

pub struct Entry {
    pub solver: Solver,
    pub built: Built,
    /// One for each test.
    pub marks: Vec<Mark>,
    /// The names of the known mistakes that fit.
    pub suspects: Vec<String>,
}

impl Entry {
    pub fn new(solver: Solver, built: Built, tests: usize) -> Self {
        Self { solver, built, marks: vec![Mark::default(); tests], suspects: Vec::new() }
    }

    /// The first test that it failed, and how.
    pub fn first_failure(&self) -> Option<(usize, &SolverFailure)> {
        self.marks.iter().enumerate().find_map(|(test, mark)| Some((test, mark.failure.as_ref()?)))
    }

    pub fn is_accepted(&self) -> bool {
        self.built.is_ok()
            && self.marks.iter().all(|mark| mark.failure.is_none() && !mark.times.is_empty())
    }

    pub fn find_suspects(
        &mut self,
        problem: &ProblemTools,
        tests: &[TestFile],
        pipeline: &Pipeline<'_>,
    ) {
        let Some((failed, &SolverFailure { kind, .. })) = self.first_failure() else { return };
        let mut suspects = (problem.mistakes)(NEWEST_CATALOGUE);
        let cases = tests[failed].first_cases(problem, pipeline);
        // A wrong answer past those that were kept says nothing about the mistakes.
        let is_seen =
            cases.iter().zip(&self.marks[failed].answers).any(|((_, right), given)| right != given);
        suspects.retain_mut(|mistake| {
            (is_seen || kind != FailureKind::WrongAnswer) && kind.is_explained_by(mistake, &cases)
        });
        for (test, mark) in tests.iter().zip(&self.marks) {
            if !suspects.is_empty() {
                let cases = test.first_cases(problem, pipeline);
                suspects.retain_mut(|mistake| mistake.fits(&cases, &mark.answers));
            }
        }
        self.suspects = suspects.into_iter().map(|mistake| mistake.name).collect();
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
        std::thread::scope(|scope| {
            let others = Vec::from_iter((1..self.jobs).map(|_| scope.spawn(take_turns)));
            let join = |other: std::thread::ScopedJoinHandle<'_, _>| {
                other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            others.into_iter().map(join).fold(take_turns(), Result::and)
        })
    }

    fn take_turn(
        &self,
        entry: &Mutex<&mut Entry>,
        index: usize,
        is_warm_up: bool,
    ) -> Result<(), RunError> {
        let command = match &**lock(entry) {
            Entry { built: Ok(command), marks, .. } if marks[index].failure.is_none() => {
                command.clone()
            }
            _ => return Ok(()),
        };
        let test = &self.tests[index];
        let file = (&*test.input, test.totals.cases);
        let verdicts = test.verdicts().map_err(RunError::TemporaryFolder)?;
        match self.conditions.try_solver(self.workspace, &command, self.words, file, verdicts) {
            Ok(trial) => {
                let mark = &mut lock(entry).marks[index];
                mark.times
                    .extend((!is_warm_up || trial.failure.is_some()).then_some(trial.duration));
                mark.peak_bytes = mark.peak_bytes.max(trial.peak_bytes);
                if mark.failure.is_none() {
                    (mark.failure, mark.answers) = (trial.failure, trial.answers);
                }
            }
            Err(missing @ RunError::CannotStart { .. }) => {
                lock(entry).built = Err(missing.to_string().into())
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// The times of some runs, in seconds.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub median: f64,
    /// The lower and the upper quartile, which one disturbed run does not move.
    pub spread: [f64; 2],
}

impl Timing {
    pub fn of(times: impl IntoIterator<Item = Duration>) -> Self {
        let mut times = Vec::from_iter(times.into_iter().map(|time| time.as_secs_f64()));
        times.sort_by(f64::total_cmp);
        let Some(last) = times.len().checked_sub(1) else { return Self::default() };
        Self {
            median: times[last / 2].midpoint(times[last.div_ceil(2)]),
            spread: [times[last / 4], times[last - last / 4]],
        }
    }

    /// Over all the tests together, for the rounds that were completed.
    pub fn of_all(marks: &[Mark]) -> Self {
        let rounds = marks.iter().map(|mark| mark.times.len()).min().unwrap_or(0);
        Self::of((0..rounds).map(|round| marks.iter().map(|mark| mark.times[round]).sum()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slow_run_moves_neither_the_median_nor_the_spread() {
        let Timing { median, spread } = Timing::of([4, 90, 2, 1, 5, 3].map(Duration::from_secs));
        assert_eq!((median, spread), (3.5, [2.0, 5.0]));
    }
}
