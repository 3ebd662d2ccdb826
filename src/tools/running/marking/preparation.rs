//! What comes before a contest: building its solvers, and storing its tests.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::contest::Entry;
use super::test_file::TestFile;
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::common::threads::Threads;
use crate::suite::pipeline::Pipeline;
use crate::tools::files::source::Source;
use crate::tools::problems::{ContestFile, ProblemTools};
use crate::tools::running::building::builder::Builder;
use crate::tools::running::executing::workspace::RunError;
use crate::tools::running::submissions::solver::Solver;

pub struct Preparation<'a> {
    pub problem: &'a ProblemTools,
    pub builder: Builder<'a>,
    pub pipeline: &'a Pipeline<'a>,
    /// With no sources, the tests are the test set of `seed`.
    pub sources: &'a [Source],
    pub seed: u64,
    pub warn: fn(&Diagnostic),
}

impl Preparation<'_> {
    /// Builds on every core while the tests are stored, and calls `progress` after each build. No more
    /// builds start once a test has proved faulty.
    pub fn run(
        &self,
        solvers: Vec<Solver>,
        progress: impl Fn() + Sync,
    ) -> Fallible<(Vec<Entry>, Vec<TestFile>)> {
        let has_failed = AtomicBool::new(false);
        let build = |&(number, solver): &(usize, &Solver)| {
            if has_failed.load(Relaxed) {
                return Err(RunError::Interrupted);
            }
            self.builder.build(solver, number).inspect(|_| progress())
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
        if !self.sources.is_empty() {
            let store =
                |source| TestFile::of_source(problem, source, workspace, pipeline, self.warn);
            return self.sources.iter().map(store).collect();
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
