//! How the accepted solvers compare in speed, as tables whose cells are separated by tabs.

use super::table::short_names;
use crate::problems::kit::Words;
use crate::suite::diagnostic::listed;
use crate::tools::running::baseline::{Baseline, Change, LEAST_RUNS};
use crate::tools::running::test_file::TestFile;
use crate::tools::running::timing::{Ranked, Timing};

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
        let mut text =
            format!("solver\tmedian\tspread\ta {}\tratio", self.words.unit.trim_end_matches('s'));
        text += if self.baseline.is_some() { "\tbefore\tchange\n" } else { "\n" };
        for (ranked, name) in self.ranking.iter().zip(self.names()) {
            let median = ranked.timing.median;
            text += &format!(
                "{name}\t{:.2} ms\t±{:.0}%\t{:.2} ns\t{:.2}x",
                1e3 * median,
                ranked.timing.percent_spread(),
                1e9 * median / units as f64,
                ranked.ratio
            );
            if let Some(baseline) = self.baseline {
                text += &baseline.change(ranked.entry).map_or("\t-\tnew".into(), change_cells);
            }
            text += "\n";
        }
        text
    }

    fn scaling_table(&self) -> String {
        let unit = self.words.unit;
        let each = format!("a {}", unit.trim_end_matches('s'));
        let headers =
            String::from_iter(self.names().iter().map(|name| format!("\t{name}\t{each}")));
        let mut text = format!("test\t{unit}{headers}\n");
        let test_names = short_names(self.tests.iter().map(|test| &*test.name));
        for test in self.tests_by_size() {
            let units = self.tests[test].units;
            text += &format!("{}\t{units}", test_names[test]);
            for ranked in &self.ranking {
                let median = Timing::of(ranked.entry.marks[test].times.iter().copied()).median;
                text += &format!("\t{:.2} ms\t{:.2} ns", 1e3 * median, 1e9 * median / units as f64);
            }
            text += "\n";
        }
        text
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

fn change_cells(Change { before, share, is_clear }: Change) -> String {
    let flag = match is_clear {
        true if share > 0.0 => "slower",
        true => "faster",
        false => "no clear change",
    };
    let median = 1e3 * before.median;
    format!("\t{median:.2} ms ±{:.0}%\t{:+.0}%, {flag}", before.percent_spread(), 100.0 * share)
}
