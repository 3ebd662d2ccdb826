//! An earlier benchmark, read from its JSON lines, and how each solver has changed since.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::contest::{Entry, Mark};
use super::test_file::TestFile;
use super::timing::Timing;
use crate::common::characters::printable;
use crate::common::diagnostic::{Diagnostic, Fallible, counted, listed};
use crate::tools::files::source::Source;

const MAX_MEBIBYTES: u64 = 64;
/// Two runs of one solver drift apart by more than the quartiles of either show, so a smaller
/// change than this is not flagged, unless the user asks.
pub const USUAL_LEAST_PERCENT: f64 = 10.0;
const NAMES_IN_A_WARNING: usize = 5;
/// With fewer runs than this, the quartiles say little.
pub const LEAST_RUNS: usize = 3;

#[derive(Deserialize)]
struct EarlierRow {
    solver: String,
    test: Option<String>,
    verdict: String,
    seconds: f64,
    quartiles: [f64; 2],
    runs: usize,
    peak_bytes: u64,
    units: u64,
    test_checksum: Option<u32>,
    machine: Option<String>,
}

impl EarlierRow {
    /// A row from before there were checksums is known by its test's name.
    fn is_for(&self, test: &TestFile, checksum: u32) -> bool {
        self.units == test.units
            && self.test_checksum.map_or(self.has_name_of(test), |sum| sum == checksum)
    }

    fn has_name_of(&self, test: &TestFile) -> bool {
        self.test.as_ref() == Some(&test.name)
    }
}

/// The time and the peak memory of a solver, on one test or on several together.
#[derive(Clone, Copy)]
pub struct Cost {
    pub timing: Timing,
    pub peak_bytes: u64,
}

impl Cost {
    fn of_mark(mark: &Mark) -> Self {
        Self { timing: Timing::of(mark.times.iter().copied()), peak_bytes: mark.peak_bytes }
    }

    /// The earlier rows have only each test's quartiles, so both sides are summed from those.
    fn total(parts: impl Iterator<Item = Self> + Clone) -> Option<Self> {
        let peak_bytes = parts.clone().map(|part| part.peak_bytes).max()?;
        Some(Self { timing: parts.map(|part| part.timing).sum(), peak_bytes })
    }
}

pub struct Baseline {
    /// For each solver that both runs have, what it cost on each of this run's tests that it passed then.
    costs: BTreeMap<String, Vec<Option<Cost>>>,
    /// A change by a smaller share than this is never flagged.
    least_share: f64,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Comparison {
    Slower,
    Faster,
    /// The change is small, or the two ranges between quartiles overlap.
    Same,
    /// The baseline has no time to compare with.
    New,
}

pub struct Change {
    pub before: Cost,
    pub now: Cost,
    /// 0.3 means that it now takes 30% longer.
    pub share: f64,
    pub comparison: Comparison,
}

/// What tells one machine from another: its system, its processor and a checksum of its name.
pub fn machine() -> String {
    let system = rustix::system::uname();
    let mut name = flate2::Crc::new();
    name.update(system.nodename().to_bytes());
    let facts = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = facts.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let processor = model.map_or(std::env::consts::ARCH, |(_, model)| model);
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{}, {processor}, {}, {:08x}", std::env::consts::OS, counted(cores, "core"), name.sum())
}

fn read_rows(source: &Source) -> Fallible<Vec<EarlierRow>> {
    let text = source.whole_text(MAX_MEBIBYTES, "a baseline")?;
    let rows = serde_json::Deserializer::from_slice(&text).into_iter().collect::<Result<_, _>>();
    rows.map_err(|error| {
        let message = format!("this is not the output of `run --format jsonl`: {error}");
        Diagnostic::error(printable(message)).within(source).into()
    })
}

/// Why the times of the rows may say little about those of this run.
fn doubts(rows: &[EarlierRow]) -> Vec<String> {
    let here = machine();
    let other_machine = rows.iter().map(|row| row.machine.as_ref()).find(|&it| it != Some(&here));
    let mut doubts = Vec::from_iter(other_machine.map(|other| match other {
        Some(other) => {
            format!("the baseline is from another machine ({other}), and this is {here}")
        }
        None => "the baseline may be from another machine".into(),
    }));
    if rows.iter().any(|row| row.verdict == "accepted" && row.runs < LEAST_RUNS) {
        doubts.push(format!("the baseline has fewer than {LEAST_RUNS} runs of a test, which say little about the spread"));
    }
    doubts
}

/// A sentence that names the tests or solvers that only one run has, if there are any.
fn left_out<'a>(which: &str, names: impl IntoIterator<Item = &'a String>) -> Option<String> {
    let names = Vec::from_iter(BTreeSet::from_iter(names).into_iter().cloned());
    (!names.is_empty())
        .then(|| format!("not compared, since {which}: {}", listed(&names, NAMES_IN_A_WARNING)))
}

impl Baseline {
    /// It fails unless the earlier run had one of these tests. If each run has a single solver, those
    /// two are compared whatever their names.
    pub fn read(
        source: &Source,
        tests: &[TestFile],
        solvers: &[String],
        least_percent: f64,
    ) -> Fallible<Self> {
        let mut rows = read_rows(source)?;
        rows.retain(|row| row.test.is_some());
        if let [only] = solvers
            && rows.iter().all(|row| row.solver == rows[0].solver)
        {
            rows.iter_mut().for_each(|row| row.solver.clone_from(only));
        }
        let checksums = tests.iter().map(TestFile::checksum).collect::<Result<Vec<_>, _>>()?;
        let tests = Vec::from_iter(tests.iter().zip(checksums));
        let is_shared = |row: &EarlierRow| tests.iter().any(|&(test, sum)| row.is_for(test, sum));
        if !rows.iter().any(is_shared) {
            let message = "the baseline is from other tests: it has none of this run's";
            return Err(Diagnostic::error(message).within(source).into());
        }

        let mut costs = BTreeMap::new();
        for solver in solvers {
            let passed = Vec::from_iter(
                rows.iter().filter(|row| row.solver == *solver && row.verdict == "accepted"),
            );
            let cost = |&(test, sum): &(&TestFile, u32)| {
                // Two tests may have the same text, and then their names tell them apart.
                let row = passed
                    .iter()
                    .filter(|row| row.is_for(test, sum))
                    .min_by_key(|row| !row.has_name_of(test))?;
                Some(Cost {
                    timing: Timing { median: row.seconds, spread: row.quartiles },
                    peak_bytes: row.peak_bytes,
                })
            };
            costs.extend(
                (!passed.is_empty()).then(|| (solver.clone(), tests.iter().map(cost).collect())),
            );
        }

        let new_tests =
            tests.iter().filter(|&&(test, sum)| !rows.iter().any(|row| row.is_for(test, sum)));
        let old_tests = rows.iter().filter(|row| !is_shared(row)).flat_map(|row| &row.test);
        let old_solvers = rows.iter().map(|row| &row.solver).filter(|name| !solvers.contains(name));
        let differences = [
            left_out("the baseline lacks these tests", new_tests.map(|(test, _)| &test.name)),
            left_out("only the baseline has these tests", old_tests),
            left_out(
                "the baseline has no time for these solvers",
                solvers.iter().filter(|&name| !costs.contains_key(name)),
            ),
            left_out("only the baseline has these solvers (see --name)", old_solvers),
        ];
        let messages = doubts(&rows).into_iter().chain(differences.into_iter().flatten());
        let warnings =
            messages.map(|message| Diagnostic::warning(printable(message)).within(source));
        Ok(Self { costs, least_share: least_percent / 100.0, warnings: warnings.collect() })
    }

    /// `None` unless the solver passed that test in both runs.
    pub fn change_on(&self, entry: &Entry, test: usize) -> Option<Change> {
        let before = self.costs.get(&entry.solver.name)?[test]?;
        let mark = Some(&entry.marks[test]).filter(|mark| mark.is_passed())?;
        Some(Change::between(before, Cost::of_mark(mark), self.least_share))
    }

    /// Over all the tests that the solver passed in both runs, if there are any.
    pub fn total_change(&self, entry: &Entry) -> Option<Change> {
        let changes =
            Vec::from_iter((0..entry.marks.len()).filter_map(|test| self.change_on(entry, test)));
        let before = Cost::total(changes.iter().map(|change| change.before))?;
        Some(Change::between(
            before,
            Cost::total(changes.iter().map(|change| change.now))?,
            self.least_share,
        ))
    }

    /// Each test on which the solver is slower, and then `None` if it is slower in total.
    pub fn regressions(&self, entry: &Entry) -> Vec<(Option<usize>, Change)> {
        let each = (0..entry.marks.len())
            .filter_map(|test| Some((Some(test), self.change_on(entry, test)?)));
        let total = self.total_change(entry).map(|change| (None, change));
        each.chain(total).filter(|(_, change)| change.comparison == Comparison::Slower).collect()
    }
}

impl Change {
    fn between(before: Cost, now: Cost, least_share: f64) -> Self {
        let share = now.timing.median / before.timing.median - 1.0;
        let ([least_before, most_before], [least, most]) =
            (before.timing.spread, now.timing.spread);
        let comparison = match share {
            _ if share >= least_share && least > most_before => Comparison::Slower,
            _ if -share >= least_share && most < least_before => Comparison::Faster,
            _ => Comparison::Same,
        };
        Self { before, now, share, comparison }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_flagged_only_if_it_is_large_and_beyond_both_spreads() {
        use Comparison::*;
        let cost = |median: f64, half: f64| Cost {
            timing: Timing { median, spread: [median - half, median + half] },
            peak_bytes: 0,
        };
        let compare =
            |(median, half)| Change::between(cost(1.0, 0.02), cost(median, half), 0.1).comparison;
        assert_eq!(
            [(1.3, 0.1), (0.8, 0.1), (1.3, 0.29), (1.08, 0.01)].map(compare),
            [Slower, Faster, Same, Same]
        );
    }
}
