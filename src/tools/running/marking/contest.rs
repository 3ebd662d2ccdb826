//! Runs every solver on every test.

use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

use super::comparison::{Comparison, Runs};
use super::failure::{FailureKind, SolverFailure};
use super::gate::{Change, Gate, ROUNDS_PER_STEP};
use super::stored_test::StoredTest;
use super::suspects::Suspects;
use super::test_file::TestFile;
use super::timing::{Cost, METRICS, Metric, Timing};
use super::trial::{Conditions, Trial};
use crate::common::lock::lock;
use crate::suite::pipeline::Pipeline;
use crate::tools::problems::ProblemTools;
use crate::tools::running::building::builder::{BuildOutcome, Built};
use crate::tools::running::executing::kept_errors::KeptErrors;
use crate::tools::running::executing::workspace::{RunError, Workspace};
use crate::tools::running::submissions::expectation::Expectation;
use crate::tools::running::submissions::solver::Solver;

/// This is what problemtools allows an accepted submission while it derives a time limit.
const LONGEST_ACCEPTED_RUN: Duration = Duration::from_secs(300);

/// How one solver did on one test.
#[derive(Clone, Default)]
pub struct Mark {
    pub failure: Option<SolverFailure>,
    /// One for each run that counts. There is none if its turn never came.
    pub costs: Vec<Cost>,
    pub peak_bytes: u64,
    answers: Vec<bool>,
    /// The round of the run that `failure` is from. In a benchmark, round 0 warms up.
    failed_round: usize,
    passed_runs: usize,
    failed_runs: usize,
}

impl Mark {
    pub fn is_passed(&self) -> bool {
        self.failure.is_none() && !self.costs.is_empty()
    }

    pub fn timing(&self, metric: Metric) -> Timing {
        Timing::of(&metric.totals(std::slice::from_ref(self)))
    }

    pub fn runs(&self) -> Runs {
        let [clock, cpu, instructions] = METRICS.map(|(_, metric)| self.timing(metric));
        Runs { count: self.costs.len(), clock, cpu: cpu.median, instructions: instructions.median }
    }

    /// After a failure in its first run, a test gets one more, which shows whether that was chance.
    fn wants_more_runs(&self) -> bool {
        self.failed_runs == 0 || self.passed_runs + self.failed_runs == 1
    }

    fn add(&mut self, trial: Trial, round: usize, is_warm_up: bool) {
        if !is_warm_up || trial.failure.is_some() {
            self.costs.push(trial.cost);
        }
        self.peak_bytes = self.peak_bytes.max(trial.peak_bytes);
        *if trial.failure.is_some() { &mut self.failed_runs } else { &mut self.passed_runs } += 1;
        if self.failure.is_none() {
            (self.failure, self.answers, self.failed_round) = (trial.failure, trial.answers, round);
        }
    }

    /// The failure as a flaky one, with its run named. `place` follows the name of the run.
    fn as_flaky(&self, place: &str) -> Option<SolverFailure> {
        let failure = self.failure.clone()?;
        let run = match self.failed_round {
            0 => "the warm-up run".into(),
            round => format!("run {round}"),
        };
        let details = format!("{} in {run}{place}: {}", failure.kind, failure.details);
        Some(SolverFailure { kind: FailureKind::Flaky, details, ..failure })
    }
}

#[derive(Clone)]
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
    /// What a gate found on each test that it could compare, and then in total.
    pub changes: Vec<Change>,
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
            changes: Vec::new(),
        }
    }

    /// The first test that it failed, and how.
    pub fn first_failure(&self) -> Option<(usize, &SolverFailure)> {
        self.marks.iter().enumerate().find_map(|(test, mark)| Some((test, mark.failure.as_ref()?)))
    }

    pub fn change_on(&self, test: Option<usize>) -> Option<&Change> {
        self.changes.iter().find(|change| change.test == test)
    }

    pub fn has_change(&self, comparison: Comparison) -> bool {
        self.changes.iter().any(|change| change.comparison == comparison)
    }

    pub fn is_accepted(&self) -> bool {
        self.built.is_ok() && self.marks.iter().all(Mark::is_passed)
    }

    /// Ends a benchmark, whose last mark is for the trivial test. A solver that is not steady is flaky.
    /// The trivial test has no row of its own, so a failure on it counts against the first.
    fn end_benchmark(&mut self) {
        self.start_up = self.marks.pop().unwrap_or_default();
        for mark in self.marks.iter_mut().filter(|mark| mark.passed_runs > 0) {
            mark.failure = mark.as_flaky("");
        }
        if self.first_failure().is_none() {
            let failure = self.start_up.as_flaky(" of the trivial test that times start-up");
            self.marks[0].failure = failure.map(|failure| SolverFailure { case: None, ..failure });
        }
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
            suspects.add(pipeline, &test.stored, &mark.answers);
        }
        if suspects.beat_chance() {
            self.suspects = suspects.mistakes.into_iter().map(|mistake| mistake.name).collect();
        }
    }
}

/// Takes the number of steps that are done, and the number that are planned.
pub type StepCounter<'a> = dyn Fn(usize, usize) + Sync + 'a;

#[derive(Clone)]
pub struct Contest<'a> {
    pub workspace: &'a Workspace,
    pub tests: &'a [TestFile],
    pub problem: &'a ProblemTools,
    pub conditions: Conditions,
    /// How many timed runs follow one to warm up. Without it there is a single run.
    pub repeat: Option<usize>,
    pub gate: Option<&'a Gate>,
    /// Whether a solver gets no more tests after failing one. A package's rules need every test.
    pub fail_fast: bool,
}

impl Contest<'_> {
    /// Fills in the marks. After each run, `progress` gets the number of runs so far and the number
    /// planned. An error leaves the marks so far.
    pub fn run(&self, entries: &mut [Entry], progress: &StepCounter<'_>) -> Result<(), RunError> {
        // A benchmark has one more test, of a trivial case, which times each solver's start-up.
        let trivial = self.repeat.map(|_| self.trivial_test()).transpose()?;
        let stored = Vec::from_iter(self.tests.iter().map(|test| &test.stored).chain(&trivial));
        entries.iter_mut().for_each(|entry| entry.marks.resize(stored.len(), Mark::default()));
        // Round 0 warms up, which counting has no need of.
        let mut rounds =
            usize::from(self.conditions.counts_instructions)..self.repeat.unwrap_or(0) + 1;
        let outcome = loop {
            let outcome = self.run_rounds(entries, &stored, rounds.clone(), progress);
            let Some(gate) = self.gate else { break outcome };
            gate.compare(entries, self.tests.len());
            if outcome.is_err() || !gate.wants_more_rounds(entries, rounds.end - 1) {
                break outcome;
            }
            rounds = rounds.end..rounds.end + ROUNDS_PER_STEP;
        };
        for entry in entries {
            // Later tests may have been under way when a solver failed. The marks must not depend on that.
            if let Some((failed, _)) =
                entry.first_failure().filter(|_| self.stops_early(&entry.solver))
            {
                entry.marks[failed + 1..].fill(Mark::default());
            }
            if self.repeat.is_some() {
                entry.end_benchmark();
            }
        }
        outcome
    }

    fn run_rounds(
        &self,
        entries: &mut [Entry],
        stored: &[&StoredTest],
        rounds: Range<usize>,
        progress: &StepCounter<'_>,
    ) -> Result<(), RunError> {
        let (solvers, tests) = (entries.len(), stored.len());
        let [first, end] = [rounds.start, rounds.end].map(|round| round * solvers * tests);
        // In a benchmark the solvers take turns, so that a noisy spell falls on all of them.
        let turn = |index: usize| match self.repeat {
            Some(_) => (index % solvers, index / solvers % tests, index / solvers / tests),
            None => (index / tests, index % tests, 0),
        };
        let turns = Mutex::new(first..end);
        let entries = Vec::from_iter(entries.iter_mut().map(Mutex::new));
        let take_turns = || {
            while let Some(index) = { lock(&turns).next() } {
                let (solver, test, round) = turn(index);
                self.take_turn(&entries[solver], stored[test], test, round)?;
                progress(index + 1, end);
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let others = Vec::from_iter((1..self.conditions.jobs).map(|_| scope.spawn(take_turns)));
            let join = |other: std::thread::ScopedJoinHandle<'_, _>| {
                other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            others.into_iter().map(join).fold(take_turns(), Result::and)
        })
    }

    /// The most CPU seconds that are taken on any test by the submissions that bound a package's time
    /// limit. A run that the submission's folder does not allow, such as a timeout, bounds nothing.
    pub fn slowest_bounding_run(self, entries: &[Entry]) -> Result<f64, RunError> {
        let is_bound =
            |entry: &&Entry| entry.solver.expectation.is_some_and(Expectation::bounds_time_limit);
        let mut bounding = Vec::from_iter(entries.iter().filter(is_bound).cloned());
        let timeout = self.conditions.timeout.or(Some(LONGEST_ACCEPTED_RUN));
        let conditions = Conditions { counts_instructions: false, timeout, ..self.conditions };
        Self { fail_fast: true, repeat: None, gate: None, conditions, ..self }
            .run(&mut bounding, &|_, _| ())?;
        let times = bounding.iter().flat_map(|Entry { solver, marks, .. }| {
            let is_permitted = |failure: &SolverFailure| {
                solver.expectation.is_some_and(|it| it.permits(failure.kind))
            };
            marks.iter().filter(move |mark| mark.failure.as_ref().is_none_or(is_permitted))
        });
        Ok(times.map(|mark| mark.timing(Metric::Cpu).median).fold(0.0, f64::max))
    }

    fn trivial_test(&self) -> Result<StoredTest, RunError> {
        let mut least = (self.problem.tests.generate)(0, 0..1).remove(0).0;
        least
            .clone()
            .shrink(&mut |cases| cases.first().map(|case| least = case.clone()).map(|()| 0));
        let answer = least.answer().expect("shrinking keeps a case legal");
        StoredTest::of_cases(self.problem, self.workspace, &[(least, answer)])
    }

    fn stops_early(&self, solver: &Solver) -> bool {
        self.fail_fast && solver.expectation.is_none_or(Expectation::is_acceptance)
    }

    fn take_turn(
        &self,
        entry: &Mutex<&mut Entry>,
        test: &StoredTest,
        index: usize,
        round: usize,
    ) -> Result<(), RunError> {
        let launch = {
            let Entry { solver, built, marks, .. } = &**lock(entry);
            let earlier = if self.stops_early(solver) { &marks[..index] } else { &[] };
            let is_wanted =
                marks[index].wants_more_runs() && earlier.iter().all(|mark| mark.failure.is_none());
            match built {
                Ok(launch) if is_wanted => launch.clone(),
                _ => return Ok(()),
            }
        };
        match self.conditions.try_solver(self.workspace, &launch, self.problem.words, test) {
            Ok(mut trial) => {
                // The user did not ask about the trivial test, so only the way that its run ends counts.
                let is_trivial = index == self.tests.len();
                trial.failure.take_if(|failure| is_trivial && failure.kind.is_about_answers());
                lock(entry).marks[index].add(trial, round, self.repeat.is_some() && round == 0);
            }
            Err(missing @ RunError::CannotStart { .. }) => {
                lock(entry).built = Err(KeptErrors::of(missing.to_string().as_bytes()))
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
