//! How the accepted solvers compare in speed, as tables whose cells are separated by tabs.

use super::table::{mebibytes, short_names};
use crate::common::characters::printable;
use crate::common::diagnostic::listed;
use crate::problems::shared_tools::Words;
use crate::tools::running::marking::baseline::{Baseline, Change, Comparison, LEAST_RUNS};
use crate::tools::running::marking::standing::Standing;
use crate::tools::running::marking::test_file::TestFile;
use crate::tools::running::marking::timing::{Ranked, Timing};

/// Past this many tests, only the JSON lines have the time of each.
const MAX_TESTS_SHOWN: usize = 30;
const NAMES_IN_A_WARNING: usize = 6;

pub struct Speeds<'a> {
    pub ranking: Vec<Ranked<'a>>,
    pub tests: &'a [TestFile],
    pub words: Words,
    pub baseline: Option<&'a Baseline>,
}

impl Speeds<'_> {
    pub fn names(&self) -> Vec<String> {
        short_names(self.ranking.iter().map(|ranked| &*ranked.entry.solver.name))
    }

    /// The indices of the tests, smallest first.
    pub fn tests_by_size(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.tests.len());
        order.sort_by_key(|&test| self.tests[test].units);
        order
    }

    /// The tables that have any rows, the ranking first.
    pub fn tables(&self) -> Vec<String> {
        match self.tests.len() {
            _ if self.ranking.is_empty() => Vec::new(),
            2..=MAX_TESTS_SHOWN => vec![self.ranking_table(), self.scaling_table()],
            _ => vec![self.ranking_table()],
        }
    }

    pub fn ranking_table(&self) -> String {
        let units = self.tests.iter().map(|test| test.units).sum::<u64>();
        let mut text = format!(
            "solver\tmedian\tspread\ta {}\tratio\tmemory",
            self.words.unit.trim_end_matches('s')
        );
        text += if self.baseline.is_some() { "\tbefore\tchange\tmemory change\n" } else { "\n" };
        for (ranked, name) in self.ranking.iter().zip(self.names()) {
            let median = ranked.timing.median;
            text += &format!(
                "{name}\t{:.2} ms\t±{:.0}%\t{:.2} ns\t{:.2}x\t{}",
                1e3 * median,
                ranked.timing.percent_spread(),
                1e9 * median / units as f64,
                ranked.ratio,
                mebibytes(Standing::of(ranked.entry).peak_bytes)
            );
            if let Some(baseline) = self.baseline {
                text +=
                    &baseline.total_change(ranked.entry).map_or("\t-\tnew\t-".into(), change_cells);
            }
            text += "\n";
        }
        text
    }

    fn scaling_table(&self) -> String {
        let unit = self.words.unit;
        let each = format!("a {}", unit.trim_end_matches('s'));
        let changes = if self.baseline.is_some() { "\tchange\tmemory change" } else { "" };
        let header = |name: &String| format!("\t{name}\t{each}\tmemory{changes}");
        let headers = String::from_iter(self.names().iter().map(header));
        let mut text = format!("test\t{unit}{headers}\n");
        let test_names = short_names(self.tests.iter().map(|test| &*test.name));
        for test in self.tests_by_size() {
            let units = self.tests[test].units;
            text += &format!("{}\t{units}", test_names[test]);
            for ranked in &self.ranking {
                let median = Timing::of(ranked.entry.marks[test].times.iter().copied()).median;
                text += &format!("\t{:.2} ms\t{:.2} ns", 1e3 * median, 1e9 * median / units as f64);
                text += &format!("\t{}", mebibytes(ranked.entry.marks[test].peak_bytes));
                if let Some(baseline) = self.baseline {
                    text += &baseline
                        .change_on(ranked.entry, test)
                        .map_or("\tnew\t-".into(), |change| shares(&change));
                }
            }
            text += "\n";
        }
        text
    }

    /// A line for each test on which a solver has become slower, and for each such total.
    pub fn regressions(&self) -> String {
        let mut text = String::new();
        for (ranked, name) in self.ranking.iter().zip(self.names()) {
            let regressions =
                self.baseline.into_iter().flat_map(|baseline| baseline.regressions(ranked.entry));
            for (test, Change { before, now, share, .. }) in regressions {
                let place = test.map_or("in total".into(), |test| {
                    format!("on {}", printable(&self.tests[test].name))
                });
                let [before, now] = [before, now].map(|cost| 1e3 * cost.timing.median);
                text += &format!(
                    "{name} is {:.0}% slower {place}: {now:.2} ms, and it was {before:.2} ms.\n",
                    100.0 * share
                );
            }
        }
        text
    }

    /// Why `--fail-if-slower` fails, if it does.
    pub fn gate_fault(&self) -> Option<&'static str> {
        let baseline = self.baseline?;
        if self.ranking.iter().all(|ranked| baseline.total_change(ranked.entry).is_none()) {
            return Some("nothing was compared");
        }
        let is_slower = |ranked: &Ranked<'_>| !baseline.regressions(ranked.entry).is_empty();
        self.ranking.iter().any(is_slower).then_some("a solver is slower than in the baseline")
    }

    /// A line for each kind of doubt about the times.
    pub fn warnings(&self) -> String {
        let names = self.names();
        let mut start_ups = Vec::new();
        let mut overlaps = Vec::new();
        for (place, ranked) in self.ranking.iter().enumerate() {
            let name = &names[place];
            start_ups.extend(
                ranked.dominant_start_up.map(|share| format!("{name} ({:.0}%)", 100.0 * share)),
            );
            if ranked.overlaps_previous {
                overlaps.push(format!("{} and {name}", names[place - 1]));
            }
        }
        let mut text = String::new();
        if !start_ups.is_empty() {
            let who = listed(&start_ups, NAMES_IN_A_WARNING);
            text += &format!("{who}: start-up dominates the time. Use a larger test.\n");
        }
        if !overlaps.is_empty() {
            let who = listed(&overlaps, NAMES_IN_A_WARNING);
            text += &format!("{who}: the spread hides the difference.\n");
        }
        if self
            .ranking
            .first()
            .is_some_and(|fastest| fastest.entry.marks[0].times.len() < LEAST_RUNS)
        {
            text += &format!("Fewer than {LEAST_RUNS} runs say little about the spread.\n");
        }
        text
    }
}

fn change_cells(change: Change) -> String {
    let before = change.before.timing;
    format!("\t{:.2} ms ±{:.0}%{}", 1e3 * before.median, before.percent_spread(), shares(&change))
}

/// Two cells: the change in time, and that in memory.
fn shares(Change { before, now, share, comparison }: &Change) -> String {
    let flag = match comparison {
        Comparison::Slower => "slower",
        Comparison::Faster => "faster",
        Comparison::Same | Comparison::New => "no clear change",
    };
    let memory_share = now.peak_bytes as f64 / before.peak_bytes.max(1) as f64 - 1.0;
    format!("\t{:+.0}%, {flag}\t{:+.0}%", 100.0 * share, 100.0 * memory_share)
}
