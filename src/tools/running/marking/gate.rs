//! Compares each solver with its baseline, or else with the first solver, on each test and in total.

use super::baseline::Baseline;
use super::comparison::{Comparison, Estimate};
use super::contest::{Entry, Mark};
use super::timing::{Metric, Timing};

pub const USUAL_THRESHOLD_PERCENT: f64 = 10.0;
/// A paired comparison takes this many more rounds at a time, until it has the most.
pub const ROUNDS_PER_STEP: usize = 15;
pub const MOST_ROUNDS: usize = 300;

pub struct Gate {
    pub metric: Metric,
    /// 0.1 is 10%.
    pub threshold: f64,
    pub baseline: Option<Baseline>,
}

/// How a solver's cost has changed, on one test or on several together.
#[derive(Clone)]
pub struct Change {
    /// `None` stands for the total.
    pub test: Option<usize>,
    /// Of the new cost to the old.
    pub ratio: Estimate,
    pub comparison: Comparison,
    /// The old cost in the gate's metric, and by the clock.
    pub before: f64,
    pub before_seconds: f64,
    pub memory_bytes: [u64; 2],
    /// Whether the CPU times show that a baseline or this run met other load.
    pub shows_load: bool,
}

impl Gate {
    /// Gives each entry its changes, on those of the first `tests` that it passed on both sides.
    pub fn compare(&self, entries: &mut [Entry], tests: usize) {
        for index in 0..entries.len() {
            let entry = &entries[index];
            let is_on_both_sides = |&test: &usize| {
                entry.marks[test].is_passed()
                    && match &self.baseline {
                        Some(baseline) => baseline.row(&entry.solver.name, test).is_some(),
                        None => index > 0 && entries[0].marks[test].is_passed(),
                    }
            };
            let shared = Vec::from_iter((0..tests).filter(is_on_both_sides));
            let each = shared.iter().map(|&test| self.change(&entries[0], entry, &[test]));
            let total = (!shared.is_empty())
                .then(|| Change { test: None, ..self.change(&entries[0], entry, &shared) });
            entries[index].changes = each.chain(total).collect();
        }
    }

    fn change(&self, first: &Entry, entry: &Entry, tests: &[usize]) -> Change {
        let metric = self.metric;
        let marks =
            |entry: &Entry| Vec::from_iter(tests.iter().map(|&test| entry.marks[test].clone()));
        let peak = |marks: &[Mark]| marks.iter().map(|mark| mark.peak_bytes).max().unwrap_or(0);
        let new = marks(entry);
        let (ratio, [before, before_seconds], before_bytes, shows_load) = match &self.baseline {
            Some(baseline) => {
                let rows = Vec::from_iter(
                    tests.iter().filter_map(|&test| baseline.row(&entry.solver.name, test)),
                );
                let runs = Vec::from_iter(
                    rows.iter().zip(&new).map(|(row, mark)| [row.runs(), mark.runs()]),
                );
                (
                    Estimate::of_separate_runs(metric, &runs),
                    [metric, Metric::Clock]
                        .map(|metric| runs.iter().map(|[old, _]| old.median(metric)).sum()),
                    rows.iter().map(|row| row.peak_bytes).max().unwrap_or(0),
                    runs.iter().any(|[old, new]| old.show_load(new) || new.show_load(old)),
                )
            }
            None => {
                let old = marks(first);
                (
                    Estimate::of_pairs(metric, &metric.totals(&old), &metric.totals(&new)),
                    [metric, Metric::Clock].map(|metric| Timing::of(&metric.totals(&old)).median),
                    peak(&old),
                    false,
                )
            }
        };
        Change {
            test: Some(tests[0]),
            ratio,
            comparison: ratio.comparison(self.threshold),
            before,
            before_seconds,
            memory_bytes: [before_bytes, peak(&new)],
            shows_load,
        }
    }

    /// Whether more rounds could settle some solver. Only pairs gain from them.
    pub fn wants_more_rounds(&self, entries: &[Entry], rounds: usize) -> bool {
        let is_open = |entry: &Entry| {
            entry.has_change(Comparison::Inconclusive) && !entry.has_change(Comparison::Slower)
        };
        self.baseline.is_none()
            && !self.metric.is_exact()
            && rounds < MOST_ROUNDS
            && entries.iter().any(is_open)
    }

    /// Why `--fail-if-slower` fails, if it does.
    pub fn fault(&self, entries: &[Entry]) -> Option<String> {
        let changes = || entries.iter().flat_map(|entry| &entry.changes);
        if entries.iter().any(|entry| entry.has_change(Comparison::Slower)) {
            return Some("a solver is slower".into());
        } else if changes().next().is_none() {
            return Some("nothing was compared".into());
        }
        let open = changes().find(|change| change.comparison == Comparison::Inconclusive)?;
        let exact = "count instructions with `--metric instructions`";
        let advice = match &self.baseline {
            None if self.metric.is_exact() => {
                "the counts vary from run to run, so raise the threshold".into()
            }
            None => format!(
                "give it more rounds with --repeat, a larger test or a quieter machine, or {exact}"
            ),
            Some(_) => {
                let cause = match open.shows_load {
                    true => "the CPU times show other load, so make both runs on a quiet machine",
                    false => "make both runs with a larger --repeat or a larger test",
                };
                format!("{cause}, compare in pairs with `--fail-if-slower OLD NEW`, or {exact}")
            }
        };
        Some(format!(
            "inconclusive, since a slowdown was neither shown nor ruled out. To settle it: {advice}"
        ))
    }
}
