//! An earlier benchmark, read from its JSON lines, and how each solver has changed since.

use std::collections::BTreeMap;
use std::io::Read;

use serde::Deserialize;

use super::contest::Entry;
use super::test_file::TestFile;
use super::timing::Timing;
use crate::suite::characters::printable;
use crate::suite::diagnostic::{Diagnostic, Fallible, counted, listed};
use crate::suite::input::decode::IgnorePauses;
use crate::tools::files::source::Source;

const MAX_BYTES: u64 = 64 << 20;
/// Two runs of one solver drift apart by more than the quartiles of either show, so a smaller
/// change than this is never flagged.
const LEAST_CHANGE: f64 = 0.1;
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
    units: u64,
    test_checksum: Option<u32>,
    machine: Option<String>,
}

impl EarlierRow {
    /// A row from before there were checksums is known by its test's name.
    fn is_for(&self, test: &TestFile) -> bool {
        let has_name = self.test.as_ref() == Some(&test.name);
        self.units == test.units
            && self
                .test_checksum
                .map_or(has_name, |sum| test.checksum().is_ok_and(|own| own == sum))
    }
}

pub struct Baseline {
    /// Each solver that was accepted, with its time over all the tests.
    timings: BTreeMap<String, Timing>,
    pub warnings: Vec<Diagnostic>,
}

pub struct Change {
    pub before: Timing,
    /// 0.3 means that it now takes 30% longer.
    pub share: f64,
    /// Whether the change is large, and the two ranges between quartiles lie apart.
    pub is_clear: bool,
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

fn read_rows(source: &Source) -> Result<Vec<EarlierRow>, Box<Diagnostic>> {
    let mut text = Vec::new();
    let read = |stream| IgnorePauses(stream).take(MAX_BYTES + 1).read_to_end(&mut text);
    if source.text().and_then(read).map_err(Diagnostic::unreadable)? as u64 > MAX_BYTES {
        return Err(
            Diagnostic::error(format!("a baseline may have {} MiB", MAX_BYTES >> 20)).into()
        );
    }
    let rows = serde_json::Deserializer::from_slice(&text).into_iter().collect::<Result<_, _>>();
    rows.map_err(|error| {
        let message = format!("this is not the output of `run --format jsonl`: {error}");
        Diagnostic::error(printable(message)).into()
    })
}

impl Baseline {
    /// It fails unless the earlier run had the same tests, and one of `solvers` at least. If each run
    /// has a single solver, those two are compared whatever their names.
    pub fn read(source: &Source, tests: &[TestFile], solvers: &[&str]) -> Fallible<Self> {
        let refuse =
            |message: String| Box::new(Diagnostic::error(printable(message)).within(source));
        let warning = |message: String| Diagnostic::warning(printable(message)).within(source);
        let mut rows = read_rows(source).map_err(|fault| Box::new(fault.within(source)))?;
        rows.retain(|row| row.test.is_some());
        let mut warnings = Vec::new();
        let here = machine();
        match rows.iter().map(|row| row.machine.as_ref()).find(|&it| it != Some(&here)) {
            Some(Some(other)) => warnings.push(warning(format!(
                "the baseline is from another machine ({other}), and this is {here}"
            ))),
            Some(None) => warnings.push(warning("the baseline may be from another machine".into())),
            None => {}
        }
        if rows.iter().any(|row| row.verdict == "accepted" && row.runs < LEAST_RUNS) {
            let message = format!(
                "the baseline has fewer than {LEAST_RUNS} runs of a test, which say little about the spread"
            );
            warnings.push(warning(message));
        }

        let mut by_solver = BTreeMap::<String, Vec<EarlierRow>>::new();
        rows.into_iter().for_each(|row| by_solver.entry(row.solver.clone()).or_default().push(row));
        let is_one_against_one = by_solver.len() == 1 && solvers.len() == 1;
        by_solver.retain(|_, rows| rows.iter().all(|row| row.verdict == "accepted"));
        let names = Vec::from_iter(by_solver.keys().cloned());
        let mut timings = BTreeMap::new();
        for (name, rows) in by_solver {
            if let Some(difference) = difference_in_tests(&rows, tests) {
                return Err(refuse(format!("the baseline is from other tests: {difference}")));
            }
            let parts =
                rows.iter().map(|row| Timing { median: row.seconds, spread: row.quartiles });
            timings.insert(if is_one_against_one { solvers[0].into() } else { name }, parts.sum());
        }
        if names.is_empty() {
            return Err(refuse("the baseline has no solver that was accepted".into()));
        } else if !solvers.iter().any(|&solver| timings.contains_key(solver)) {
            let message =
                format!("the baseline has none of these solvers, but {}", listed(&names, 5));
            let help = Some("--name gives a solver the name that it had");
            return Err(Box::new(refuse(message).with_help(help)));
        }
        Ok(Self { timings, warnings })
    }

    /// The earlier rows have only each test's quartiles, so both sides are summed from those.
    pub fn change(&self, entry: &Entry) -> Option<Change> {
        let before = *self.timings.get(&entry.solver.name)?;
        let now: Timing =
            entry.marks.iter().map(|mark| Timing::of(mark.times.iter().copied())).sum();
        Some(Change::between(before, now))
    }
}

impl Change {
    fn between(before: Timing, now: Timing) -> Self {
        let share = now.median / before.median - 1.0;
        let are_apart = now.spread[0] > before.spread[1] || now.spread[1] < before.spread[0];
        Self { before, share, is_clear: are_apart && share.abs() >= LEAST_CHANGE }
    }
}

fn difference_in_tests(rows: &[EarlierRow], tests: &[TestFile]) -> Option<String> {
    if rows.len() != tests.len() {
        return Some(format!(
            "it has {}, and this run has {}",
            counted(rows.len(), "test"),
            tests.len()
        ));
    }
    let new_test = tests.iter().find(|test| !rows.iter().any(|row| row.is_for(test)))?;
    Some(format!("none of them is the same as {}", new_test.name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_clear_only_if_it_is_large_and_beyond_both_spreads() {
        let timing =
            |median: f64, half: f64| Timing { median, spread: [median - half, median + half] };
        let is_clear = |now| Change::between(timing(1.0, 0.02), now).is_clear;
        assert!(is_clear(timing(1.3, 0.1)) && is_clear(timing(0.8, 0.1)));
        assert!(!is_clear(timing(1.3, 0.29)) && !is_clear(timing(1.08, 0.01)));
    }
}
