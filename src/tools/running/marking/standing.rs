//! What the marks come to, for each solver and for each test.

use super::contest::Entry;
use super::failure::SolverVerdict;
use super::timing::Metric;
use crate::tools::running::submissions::expectation::Expectation;

/// How one solver did over all the tests.
pub struct Standing {
    pub verdict: SolverVerdict,
    pub passed: usize,
    /// The index of the first test that it failed.
    pub failed_test: Option<usize>,
    /// The first case of that test without a right answer, from 1.
    pub failed_case: Option<u64>,
    /// These two are in seconds.
    pub worst_time: f64,
    pub worst_cpu: f64,
    pub peak_bytes: u64,
}

impl Standing {
    /// Whether a solver was accepted, or in a package has results that its folder allows.
    pub fn is_as_expected(entry: &Entry) -> bool {
        match entry.solver.expectation {
            Some(expectation) => Self::breach(entry, expectation).is_none(),
            None => entry.is_accepted(),
        }
    }

    /// How a submission breaks the rule of its folder: a verdict, and the test that gave it if one did.
    pub fn breach(
        entry: &Entry,
        expectation: Expectation,
    ) -> Option<(SolverVerdict, Option<usize>)> {
        let kinds =
            entry.marks.iter().map(|mark| mark.failure.as_ref().map(|failure| failure.kind));
        let mut failures = kinds.clone().enumerate().filter_map(|(test, kind)| Some((test, kind?)));
        if entry.built.is_err() {
            Some((SolverVerdict::BuildFailed, None))
        } else if let Some((test, kind)) = failures.find(|&(_, kind)| !expectation.permits(kind)) {
            Some((SolverVerdict::Failed(kind), Some(test)))
        } else if entry.marks.iter().any(|mark| mark.costs.is_empty()) {
            Some((SolverVerdict::Unfinished, None))
        } else {
            (!expectation.is_satisfied_by(kinds.flatten())).then(|| (Self::of(entry).verdict, None))
        }
    }

    pub fn of(entry: &Entry) -> Self {
        let failure = entry.first_failure();
        let verdict = match failure {
            _ if entry.built.is_err() => SolverVerdict::BuildFailed,
            Some((_, failure)) => SolverVerdict::Failed(failure.kind),
            None if entry.is_accepted() => SolverVerdict::Accepted,
            None => SolverVerdict::Unfinished,
        };
        let marks = entry.marks.iter();
        let worst = |metric: Metric| {
            marks
                .clone()
                .flat_map(|mark| &mark.costs)
                .map(|cost| cost[metric as usize])
                .fold(0.0, f64::max)
        };
        Self {
            verdict,
            passed: marks.clone().filter(|mark| mark.is_passed()).count(),
            failed_test: failure.map(|(test, _)| test),
            failed_case: failure.and_then(|(_, failure)| failure.case),
            worst_time: worst(Metric::Clock),
            worst_cpu: worst(Metric::Cpu),
            peak_bytes: marks.clone().map(|mark| mark.peak_bytes).max().unwrap_or(0),
        }
    }
}

/// What one test did to the solvers.
#[derive(Clone, Default)]
pub struct TestEffect<'a> {
    /// How many failed on it first.
    pub first_failures: usize,
    /// The names of those that passed every other test.
    pub caught_alone: Vec<&'a str>,
}

pub fn test_effects(entries: &[Entry], tests: usize) -> Vec<TestEffect<'_>> {
    let mut effects = vec![TestEffect::default(); tests];
    for entry in entries {
        let standing = Standing::of(entry);
        let Some(test) = standing.failed_test else { continue };
        effects[test].first_failures += 1;
        if standing.passed + 1 == tests {
            effects[test].caught_alone.push(&entry.solver.name);
        }
    }
    effects
}
