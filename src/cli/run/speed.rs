//! How the accepted solvers compare in speed, as tables whose cells are separated by tabs.

use super::table::{mebibytes, short_names};
use crate::common::characters::printable;
use crate::common::diagnostic::{counted, listed};
use crate::tools::problems::Words;
use crate::tools::running::marking::comparison::{Comparison, LEAST_RUNS};
use crate::tools::running::marking::gate::{Change, Gate};
use crate::tools::running::marking::standing::Standing;
use crate::tools::running::marking::test_file::TestFile;
use crate::tools::running::marking::timing::{Metric, Ranked};

/// Past this many tests, only the JSON lines have the time of each.
const MAX_TESTS_SHOWN: usize = 30;
const NAMES_IN_A_WARNING: usize = 6;

pub struct Speeds<'a> {
    pub ranking: Vec<Ranked<'a>>,
    pub tests: &'a [TestFile],
    pub words: Words,
    pub metric: Metric,
    pub gate: Option<&'a Gate>,
}

impl Speeds<'_> {
    pub fn names(&self) -> Vec<String> {
        short_names(self.ranking.iter().map(|ranked| &*ranked.entry.solver.name))
    }

    /// The unit in which costs are shown, and how many of it make one second or one instruction.
    pub fn unit(&self) -> (&'static str, f64) {
        if self.metric.is_exact() { ("M instr", 1e-6) } else { ("ms", 1e3) }
    }

    pub fn cost(&self, cost: f64) -> String {
        let (unit, scale) = self.unit();
        format!("{:.2} {unit}", scale * cost)
    }

    /// Two cells: a cost, and then the same for each of some moves, battles or cells.
    fn cost_and_rate(&self, cost: f64, units: u64) -> [String; 2] {
        let (unit, scale) = if self.metric.is_exact() { ("instr", 1.0) } else { ("ns", 1e9) };
        [self.cost(cost), format!("{:.2} {unit}", scale * cost / units as f64)]
    }

    /// The cells for a comparison, if there is one: the change in cost, and that in memory.
    fn change_cells(&self, change: Option<&Change>) -> String {
        let Some(change @ Change { memory_bytes: [before, now], .. }) = change else {
            let word = |gate: &Gate| if gate.baseline.is_some() { "\tnew\t-" } else { "\t-\t-" };
            return self.gate.map_or("", word).into();
        };
        let comparison = format!("{:?}", change.comparison).to_lowercase();
        let memory = percent(*now as f64 / *before.max(&1) as f64);
        format!("\t{}, {comparison}\t{memory}", with_interval(change))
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
        text += if self.gate.is_some() { "\tbefore\tchange\tmemory change\n" } else { "\n" };
        for (ranked, name) in self.ranking.iter().zip(self.names()) {
            let [median, rate] = self.cost_and_rate(ranked.timing.median, units);
            text += &format!(
                "{name}\t{median}\t±{:.0}%\t{rate}\t{:.2}x\t{}",
                ranked.timing.percent_spread(),
                ranked.ratio,
                mebibytes(Standing::of(ranked.entry).peak_bytes)
            );
            let change = ranked.entry.change_on(None);
            if self.gate.is_some() {
                text +=
                    &format!("\t{}", change.map_or("-".into(), |change| self.cost(change.before)));
            }
            text += &(self.change_cells(change) + "\n");
        }
        text
    }

    fn scaling_table(&self) -> String {
        let unit = self.words.unit;
        let each = format!("a {}", unit.trim_end_matches('s'));
        let changes = if self.gate.is_some() { "\tchange\tmemory change" } else { "" };
        let header = |name: &String| format!("\t{name}\t{each}\tmemory{changes}");
        let headers = String::from_iter(self.names().iter().map(header));
        let mut text = format!("test\t{unit}{headers}\n");
        let test_names = short_names(self.tests.iter().map(|test| &*test.name));
        for test in self.tests_by_size() {
            let units = self.tests[test].units;
            text += &format!("{}\t{units}", test_names[test]);
            for ranked in &self.ranking {
                let mark = &ranked.entry.marks[test];
                let [median, rate] = self.cost_and_rate(mark.timing(self.metric).median, units);
                text += &format!("\t{median}\t{rate}\t{}", mebibytes(mark.peak_bytes));
                text += &self.change_cells(ranked.entry.change_on(Some(test)));
            }
            text += "\n";
        }
        text
    }

    /// A line for each test and each total on which a solver is slower, or may be.
    pub fn regressions(&self) -> String {
        let mut text = String::new();
        for (ranked, name) in self.ranking.iter().zip(self.names()) {
            for change in &ranked.entry.changes {
                let verb = match change.comparison {
                    Comparison::Slower => "is",
                    Comparison::Inconclusive => "may be",
                    _ => continue,
                };
                let on = |test: usize| format!("on {}", printable(&self.tests[test].name));
                let place = change.test.map_or("in total".into(), on);
                let rounds =
                    counted(ranked.entry.marks[change.test.unwrap_or(0)].costs.len(), "round");
                text += &format!(
                    "{name} {verb} slower {place}: {} after {rounds}.\n",
                    with_interval(change)
                );
            }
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
        let runs = self.ranking.first().map(|fastest| fastest.entry.marks[0].costs.len());
        if !self.metric.is_exact() && runs.is_some_and(|runs| runs < LEAST_RUNS) {
            text += &format!("Fewer than {LEAST_RUNS} runs say little about the spread.\n");
        }
        text
    }
}

fn percent(ratio: f64) -> String {
    format!("{:+.1}%", 100.0 * (ratio - 1.0))
}

fn with_interval(Change { ratio, .. }: &Change) -> String {
    match ratio.high.is_finite() {
        true => {
            format!("{} ({} to {})", percent(ratio.value), percent(ratio.low), percent(ratio.high))
        }
        false => format!("{} (no upper bound)", percent(ratio.value)),
    }
}
