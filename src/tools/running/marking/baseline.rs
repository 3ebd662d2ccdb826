//! An earlier benchmark, read from its JSON lines.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use serde::Deserialize;

use super::comparison::{LEAST_RUNS, Runs};
use super::test_file::TestFile;
use super::timing::{Metric, Timing};
use crate::common::characters::printable;
use crate::common::diagnostic::{Diagnostic, Fallible, counted, listed};
use crate::tools::files::source::Source;

const MAX_MEBIBYTES: u64 = 64;
const NAMES_IN_A_WARNING: usize = 5;
/// No process takes under a microsecond, and no benchmark over a day.
const POSSIBLE_SECONDS: RangeInclusive<f64> = 1e-6..=86_400.0;
const POSSIBLE_INSTRUCTIONS: RangeInclusive<u64> = 1..=1 << 50;

#[derive(Clone, Deserialize)]
pub struct EarlierRow {
    solver: String,
    test: Option<String>,
    verdict: String,
    seconds: f64,
    quartiles: [f64; 2],
    cpu_seconds: f64,
    instructions: Option<u64>,
    runs: usize,
    pub peak_bytes: u64,
    units: u64,
    test_checksum: Option<u32>,
    machine: Option<String>,
    /// From 1.
    #[serde(skip)]
    line: usize,
}

impl EarlierRow {
    /// A row from before there were checksums is known by its test's name.
    fn is_for(&self, (test, checksum): (&TestFile, u32)) -> bool {
        self.units == test.units
            && self.test_checksum.map_or(self.has_name_of(test), |sum| sum == checksum)
    }

    fn has_name_of(&self, test: &TestFile) -> bool {
        self.test.as_ref() == Some(&test.name)
    }

    pub fn runs(&self) -> Runs {
        Runs {
            count: self.runs,
            clock: Timing { median: self.seconds, spread: self.quartiles },
            cpu: self.cpu_seconds,
            instructions: self.instructions.unwrap_or(0) as f64,
        }
    }

    /// Why nothing can be compared with this row, if that is so.
    fn fault(&self) -> Option<String> {
        let [lower, upper] = self.quartiles;
        let times = [self.seconds, self.cpu_seconds, lower, upper];
        Some(if self.verdict != "accepted" {
            format!("the solver failed this test then ({}), so it has no time", self.verdict)
        } else if let Some(time) = times.iter().find(|time| !POSSIBLE_SECONDS.contains(time)) {
            format!("no run takes {time:?} seconds")
        } else if !(lower..=upper).contains(&self.seconds) {
            "the quartiles do not hold their median".into()
        } else if self.runs == 0 {
            "it has a time, but no runs".into()
        } else {
            let count = self.instructions.filter(|count| !POSSIBLE_INSTRUCTIONS.contains(count))?;
            format!("no run takes {count} instructions")
        })
    }
}

pub struct Baseline {
    /// For each solver that both runs have, and each of this run's tests by its index.
    rows: BTreeMap<(String, usize), EarlierRow>,
    /// What is wrong with the rows that could not be used. A gate must refuse these.
    pub faults: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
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

/// The rows that are about a test.
fn read_rows(source: &Source) -> Fallible<Vec<EarlierRow>> {
    let text = source.whole_text(MAX_MEBIBYTES, "a baseline")?;
    let mut stream = serde_json::Deserializer::from_slice(&text).into_iter::<EarlierRow>();
    let (mut rows, mut line, mut offset) = (Vec::new(), 1, 0);
    while let Some(row) = stream.next() {
        let row = row.map_err(|error| {
            let message = format!("this is not the output of `run --format jsonl`: {error}");
            Diagnostic::error(printable(message)).within(source)
        })?;
        line += memchr::memchr_iter(b'\n', &text[offset..stream.byte_offset()]).count();
        offset = stream.byte_offset();
        rows.extend(row.test.is_some().then_some(EarlierRow { line, ..row }));
    }
    Ok(rows)
}

/// Why the times of the rows may say little about those of this run.
fn doubts(rows: &[EarlierRow], metric: Metric) -> Vec<String> {
    let here = machine();
    let other_machine = rows.iter().map(|row| row.machine.as_ref()).find(|&it| it != Some(&here));
    let mut doubts = Vec::from_iter(other_machine.map(|other| match other {
        Some(other) => {
            format!("the baseline is from another machine ({other}), and this is {here}")
        }
        None => "the baseline may be from another machine".into(),
    }));
    if !metric.is_exact() && rows.iter().any(|row| (1..LEAST_RUNS).contains(&row.runs)) {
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
    /// It fails unless the earlier run had one of these tests, and measured `metric`. If each run has
    /// a single solver, those two are compared whatever their names.
    pub fn read(
        source: &Source,
        tests: &[TestFile],
        solvers: &[String],
        metric: Metric,
    ) -> Fallible<Self> {
        let mut rows = read_rows(source)?;
        if let [only] = solvers
            && rows.iter().all(|row| row.solver == rows[0].solver)
        {
            rows.iter_mut().for_each(|row| row.solver.clone_from(only));
        }
        let checksums = tests.iter().map(TestFile::checksum).collect::<Result<Vec<_>, _>>()?;
        let tests = Vec::from_iter(tests.iter().zip(checksums));
        let is_shared = |row: &EarlierRow| tests.iter().any(|&test| row.is_for(test));
        if !rows.iter().any(is_shared) {
            let message = "the baseline is from other tests: it has none of this run's";
            return Err(Diagnostic::error(message).within(source).into());
        }
        let at = |row: &EarlierRow, message: &str| {
            Diagnostic::error(printable(format!("line {}: {message}", row.line))).within(source)
        };

        let mut baseline = Self { rows: BTreeMap::new(), faults: Vec::new(), warnings: Vec::new() };
        for solver in solvers {
            for (index, &(test, checksum)) in tests.iter().enumerate() {
                let is_match =
                    |row: &&EarlierRow| row.solver == *solver && row.is_for((test, checksum));
                let mut matches = Vec::from_iter(rows.iter().filter(is_match));
                // Two tests may have the same text, and then their names tell them apart.
                let mut most = tests.iter().filter(|other| other.1 == checksum).count();
                if matches.iter().any(|row| row.has_name_of(test)) {
                    matches.retain(|row| row.has_name_of(test));
                    most = 1;
                }
                let Some(&row) = matches.first() else { continue };
                if let Some(surplus) = matches.get(most) {
                    let message =
                        format!("line {} is for this solver and test too, as after `>>`", row.line);
                    baseline.faults.push(at(surplus, &message));
                } else if let Some(fault) = row.fault() {
                    baseline.faults.push(at(row, &fault));
                } else if row.instructions.is_some() != metric.is_exact() {
                    // The times of a run under Valgrind are not the solver's own.
                    let message =
                        "the baseline lacks this metric; make it again with the same --metric";
                    return Err(at(row, message).into());
                } else {
                    baseline.rows.insert((solver.clone(), index), row.clone());
                }
            }
        }

        let new_tests = tests.iter().filter(|&&test| !rows.iter().any(|row| row.is_for(test)));
        let old_tests = rows.iter().filter(|row| !is_shared(row)).flat_map(|row| &row.test);
        let new_solvers = solvers.iter().filter(|&name| rows.iter().all(|row| row.solver != *name));
        let old_solvers = rows.iter().map(|row| &row.solver).filter(|name| !solvers.contains(name));
        let differences = [
            left_out("the baseline lacks these tests", new_tests.map(|(test, _)| &test.name)),
            left_out("only the baseline has these tests", old_tests),
            left_out("the baseline has no time for these solvers", new_solvers),
            left_out("only the baseline has these solvers (see --name)", old_solvers),
        ];
        let messages = doubts(&rows, metric).into_iter().chain(differences.into_iter().flatten());
        baseline
            .warnings
            .extend(messages.map(|it| Diagnostic::warning(printable(it)).within(source)));
        Ok(baseline)
    }

    pub fn row(&self, solver: &str, test: usize) -> Option<&EarlierRow> {
        self.rows.get(&(solver.to_owned(), test))
    }
}
