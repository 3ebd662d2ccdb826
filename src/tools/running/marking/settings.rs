//! The whole of `run`: finding solvers, building them, storing their tests and marking them.

use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::baseline::Baseline;
use super::contest::{Contest, Entry, StepCounter};
use super::gate::{Gate, USUAL_THRESHOLD_PERCENT};
use super::test_file::TestFile;
use super::timing::Metric;
use super::trial::Conditions;
use crate::common::characters::printable;
use crate::common::diagnostic::{Diagnostic, Fallible, Severity};
use crate::common::threads::Threads;
use crate::suite::pipeline::Pipeline;
use crate::tools::files::source::Source;
use crate::tools::files::{Destinations, SpooledFile};
use crate::tools::problems::{ContestFile, ProblemTools};
use crate::tools::running::building::builder::Builder;
use crate::tools::running::executing::cachegrind;
use crate::tools::running::executing::workspace::RunError;
use crate::tools::running::submissions::package::Package;
use crate::tools::running::submissions::roster::{Roster, Skipped};
use crate::tools::running::submissions::solver::Solver;

pub struct RunSettings<'a> {
    pub problem: &'a ProblemTools,
    pub pipeline: &'a Pipeline<'a>,
    pub builder: Builder<'a>,
    pub conditions: Conditions,
    pub package: Option<&'a Package>,
    /// The solvers beside a package's, and the names that the user gave to the first of them.
    pub solvers: &'a [OsString],
    pub names: &'a [String],
    pub is_recursive: bool,
    /// With none, the tests are a package's own, or else the test set of `seed`.
    pub tests: &'a [Source],
    pub seed: u64,
    pub metric: Metric,
    pub repeat: Option<usize>,
    pub fail_fast: bool,
    pub baseline: Option<Source>,
    /// The percentage of `--fail-if-slower`.
    pub gate_percent: Option<f64>,
    pub chart: Option<&'a Path>,
    pub warn: fn(&Diagnostic),
    pub note: fn(&str),
    /// Gives what counts the steps of the stage with this name.
    pub stage: fn(&'static str) -> Box<StepCounter<'static>>,
}

pub struct RunResults {
    pub entries: Vec<Entry>,
    pub skipped: Vec<Skipped>,
    pub tests: Vec<TestFile>,
    pub gate: Option<Gate>,
    /// The file for the chart, which is made first so that a bad path costs no time.
    pub chart: Option<SpooledFile>,
    /// An error here means that the marks are incomplete.
    pub outcome: Result<(), RunError>,
}

impl RunSettings<'_> {
    pub fn run(&self) -> Fallible<RunResults> {
        let Self { problem, repeat, fail_fast, builder: Builder { workspace, .. }, .. } = *self;
        let (Roster { solvers, skipped, .. }, names) = self.find_solvers()?;
        let with_own_tests = self.package.filter(|_| self.tests.is_empty());
        let words = solvers.iter().flat_map(|solver| &solver.command);
        let programs = Vec::from_iter(words.map(|word| Source::named(word.as_ref())));
        let inputs = self.sources().iter().chain(&programs).chain(&self.baseline);
        let chart = self.chart.map(|path| Destinations::new(inputs).create(path)).transpose()?;

        let (mut entries, tests) = self.prepare(solvers)?;
        entries.iter_mut().zip(&names).for_each(|(entry, name)| entry.solver.name.clone_from(name));
        with_own_tests.map(|package| package.use_own_data(&tests, problem.words)).transpose()?;
        let gate = self.gate(&tests, &names)?;
        let conditions =
            Conditions { counts_instructions: self.metric.is_exact(), ..self.conditions.clone() };
        let mut contest = Contest {
            workspace,
            tests: &tests,
            problem,
            conditions,
            repeat,
            gate: gate.as_ref(),
            fail_fast,
        };
        if let Some(package) = self.package.filter(|_| self.conditions.cpu.is_none()) {
            let slowest = contest.clone().slowest_bounding_run(&entries)?;
            let limit = package.settings.derived_time_limit(slowest);
            (self.note)(&format!(
                "The package gives no time limit. The slowest run that bounds it took {slowest:.3} s, which makes it {limit:?}."
            ));
            contest.conditions.cpu = Some(limit);
        }
        let outcome = contest.run(&mut entries, &(self.stage)("running"));
        if let Err(error @ RunError::CannotCount(_)) = outcome {
            return Err(error.into());
        }
        entries.iter_mut().for_each(|entry| entry.find_suspects(problem, &tests, self.pipeline));
        Ok(RunResults { entries, skipped, tests, gate, chart, outcome })
    }

    /// The files of tests.
    pub fn sources(&self) -> &[Source] {
        self.package.filter(|_| self.tests.is_empty()).map_or(self.tests, |package| &package.tests)
    }

    /// Also returns the name that each solver is to have in reports, which it gets only after its
    /// build, so that the build's messages have the true paths.
    fn find_solvers(&self) -> Fallible<(Roster<'_>, Vec<String>)> {
        let mut roster = Roster {
            workspace: self.builder.workspace,
            own_commands: self.builder.own_commands,
            is_recursive: self.is_recursive,
            is_confined: self.conditions.is_confined,
            solvers: Vec::new(),
            skipped: Vec::new(),
        };
        self.package.map(|package| package.add_submissions(&mut roster)).transpose()?;
        let found = self.add_solvers(&mut roster);
        for Skipped { name, reason } in &roster.skipped {
            (self.note)(&format!("skipped {}: {reason}", printable(name)));
        }
        let names = found?;
        if self.gate_percent.is_some() && self.baseline.is_none() && names.len() < 2 {
            return refuse("--fail-if-slower needs two solvers, or a --baseline".into());
        } else if self.metric.is_exact() {
            cachegrind::check_installed()?;
        }
        self.builder.warn_about(&roster.solvers, self.warn);
        Ok((roster, names))
    }

    fn add_solvers(&self, roster: &mut Roster<'_>) -> Fallible<Vec<String>> {
        if self.names.len() > self.solvers.len() {
            return refuse("--name is given more often than there are solvers to name".into());
        }
        let mut names = Vec::from_iter(roster.solvers.iter().map(|solver| solver.name.clone()));
        for (index, argument) in self.solvers.iter().enumerate() {
            roster.add(argument)?;
            match (self.names.get(index), &roster.solvers[names.len()..]) {
                (None, added) => names.extend(added.iter().map(|solver| solver.name.clone())),
                (Some(name), [_]) => names.push(name.clone()),
                (Some(name), _) => {
                    return refuse(format!(
                        "--name {} would be the name of a whole class",
                        printable(name)
                    ));
                }
            }
        }
        let is_shared = |name: &&String| names.iter().filter(|other| other == name).count() > 1;
        match self.names.iter().find(is_shared) {
            Some(name) => refuse(format!("two solvers are named {}", printable(name))),
            None => Ok(names),
        }
    }

    /// A faulty row of a baseline is an error if the exit status depends on it, and otherwise a warning.
    fn gate(&self, tests: &[TestFile], names: &[String]) -> Fallible<Option<Gate>> {
        let read = |file| Baseline::read(file, tests, names, self.metric);
        let baseline = self.baseline.as_ref().map(read).transpose()?;
        for fault in baseline.iter().flat_map(|baseline| &baseline.faults) {
            if self.gate_percent.is_some() {
                return Err(fault.clone().into());
            }
            (self.warn)(&Diagnostic { severity: Severity::Warning, ..fault.clone() });
        }
        baseline.iter().flat_map(|baseline| &baseline.warnings).for_each(self.warn);
        let threshold = self.gate_percent.unwrap_or(USUAL_THRESHOLD_PERCENT) / 100.0;
        let is_wanted = baseline.is_some() || self.gate_percent.is_some();
        Ok(is_wanted.then_some(Gate { metric: self.metric, threshold, baseline }))
    }

    /// Builds on every core while the tests are stored. No more builds start once a test has proved faulty.
    fn prepare(&self, solvers: Vec<Solver>) -> Fallible<(Vec<Entry>, Vec<TestFile>)> {
        let (progress, built) = ((self.stage)("building"), AtomicUsize::new(1));
        let has_failed = AtomicBool::new(false);
        let build = |&(number, solver): &(usize, &Solver)| {
            if has_failed.load(Relaxed) {
                return Err(RunError::Interrupted);
            }
            self.builder
                .build(solver, number)
                .inspect(|_| progress(built.fetch_add(1, Relaxed), solvers.len()))
        };
        let (builds, tests) = std::thread::scope(|scope| {
            let builds = scope.spawn(|| {
                Threads::new(None).map(&Vec::from_iter(solvers.iter().enumerate()), build)
            });
            let tests = self.store_tests();
            has_failed.store(tests.is_err(), Relaxed);
            (builds.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), tests)
        });
        let tests = tests?;
        let entries = solvers
            .into_iter()
            .zip(builds)
            .map(|(solver, built)| Ok(Entry::new(solver, built?, tests.len())));
        Ok((entries.collect::<Fallible<_>>()?, tests))
    }

    fn store_tests(&self) -> Fallible<Vec<TestFile>> {
        let Self { problem, pipeline, builder: Builder { workspace, .. }, .. } = *self;
        if !self.sources().is_empty() {
            let store =
                |source| TestFile::of_source(problem, source, workspace, pipeline, self.warn);
            return self.sources().iter().map(store).collect();
        }
        let store = |ContestFile { name, cases, .. }| {
            TestFile::prepare(
                problem,
                name,
                Box::new(&problem.file.text(&cases)[..]),
                workspace,
                pipeline,
                &drop,
            )
        };
        problem.tests.numbered_test_set(self.seed, pipeline.threads).map(store).collect()
    }
}

fn refuse<T>(message: String) -> Fallible<T> {
    Err(Diagnostic::error(message).into())
}
