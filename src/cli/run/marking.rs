//! Who passed which test, as tables and as JSON.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::characters::printable;
use crate::cli::console::json_line;
use crate::cli::solver_options::{first_lines, last_lines};
use crate::contest::running::contest::{Entry, Mark, Timing};
use crate::contest::running::failure::FailureKind;
use crate::contest::running::test_file::TestFile;
use crate::diagnostic::{counted, listed};
use crate::problems::kit::Words;

const NAME_WIDTH: usize = 28;
/// With the names, one grid fits 80 columns.
const TESTS_PER_GRID: usize = 40;
/// Past this many tests, there are no grids, and only the tests with something to say are listed.
const MAX_TESTS_SHOWN: usize = 200;
const LEGEND: &str = ". accepted  W wrong answer  M malformed output  N no output  C crash\n\
    T timeout  L memory limit  F output flood  - not run\n";

/// The solvers' names, safe to print and padded to one width. A long one keeps its end.
pub fn name_column<'a>(entries: impl Iterator<Item = &'a Entry>) -> (String, Vec<String>) {
    let shorten = |name: String| match name
        .char_indices()
        .find(|&(at, _)| name[at..].width() <= NAME_WIDTH - 3)
    {
        Some((at, _)) if name.width() > NAME_WIDTH => format!("...{}", &name[at..]),
        _ => name,
    };
    let mut names = vec!["solver".to_owned()];
    names.extend(entries.map(|entry| shorten(printable(&entry.solver.name))));
    let width = names.iter().map(|name| name.width()).max().unwrap_or(0);
    names.iter_mut().for_each(|name| *name += &" ".repeat(width - name.width()));
    (names.remove(0), names)
}

pub fn report(entries: &[Entry], tests: &[TestFile], words: Words) -> String {
    let grids =
        if tests.len() <= MAX_TESTS_SHOWN { grids(entries, tests.len()) } else { String::new() };
    [grids, verdicts(entries, words), failures(entries, tests), test_list(entries, tests, words)]
        .concat()
}

fn letter(mark: &Mark) -> char {
    match mark.failure.as_ref().map(|failure| failure.kind) {
        None if mark.times.is_empty() => '-',
        None => '.',
        Some(FailureKind::WrongAnswer) => 'W',
        Some(FailureKind::MalformedOutput) => 'M',
        Some(FailureKind::NoOutput) => 'N',
        Some(FailureKind::Crash) => 'C',
        Some(FailureKind::Timeout) => 'T',
        Some(FailureKind::MemoryLimit) => 'L',
        Some(FailureKind::OutputFlood) => 'F',
    }
}

fn grids(entries: &[Entry], tests: usize) -> String {
    let (heading, names) = name_column(entries.iter());
    let mut text = String::new();
    for first in (0..tests).step_by(TESTS_PER_GRID) {
        let shown = first..tests.min(first + TESTS_PER_GRID);
        let numbers =
            String::from_iter(shown.clone().step_by(5).map(|test| format!(" {:<5}", test + 1)));
        text += &format!("{heading} {}\n", numbers.trim_end());
        for (entry, name) in entries.iter().zip(&names) {
            let groups = entry.marks[shown.clone()]
                .chunks(5)
                .map(|marks| String::from_iter(marks.iter().map(letter)));
            text += &format!("{name}  {}\n", Vec::from_iter(groups).join(" "));
        }
        text += "\n";
    }
    text + LEGEND + "\n"
}

fn verdicts(entries: &[Entry], words: Words) -> String {
    let (heading, names) = name_column(entries.iter());
    let mut text =
        format!("{heading}  verdict           test  {:>7}    worst     memory\n", words.case);
    for (entry, name) in entries.iter().zip(names) {
        let (verdict, test, case) = match entry.first_failure() {
            _ if entry.built.is_err() => {
                text += &format!("{name}  build failed\n");
                continue;
            }
            Some((test, failure)) => {
                (failure.kind.to_string(), Some(test as u64 + 1), failure.case)
            }
            None => {
                (if entry.is_accepted() { "accepted" } else { "unfinished" }.into(), None, None)
            }
        };
        let [test, case] =
            [test, case].map(|number| number.map_or("-".into(), |number| number.to_string()));
        let worst = entry
            .marks
            .iter()
            .flat_map(|mark| &mark.times)
            .max()
            .copied()
            .unwrap_or_default()
            .as_secs_f64();
        let memory = entry.marks.iter().map(|mark| mark.peak_bytes).max().unwrap_or(0) as f64
            / f64::from(1 << 20);
        text +=
            &format!("{name}  {verdict:16}  {test:>4}  {case:>7} {worst:6.3} s {memory:6.1} MiB\n");
    }
    text + "\n"
}

fn failures(entries: &[Entry], tests: &[TestFile]) -> String {
    let mut text = String::new();
    for entry in entries {
        let name = printable(&entry.solver.name);
        if let Err(messages) = &entry.built {
            text += &format!("{name}: build failed\n{}", first_lines(messages));
        } else if let Some((test, failure)) = entry.first_failure() {
            let test = printable(&tests[test].name);
            text += &format!(
                "{name}: {} on {test}: {}\n{}",
                failure.kind,
                failure.details,
                last_lines(&failure.errors, 3)
            );
            if !entry.suspects.is_empty() {
                text += &format!("  mistakes that fit: {}\n", listed(&entry.suspects, 4));
            }
        }
    }
    if text.is_empty() { text } else { text + "\n" }
}

fn test_list(entries: &[Entry], tests: &[TestFile], words: Words) -> String {
    let mut text = String::new();
    for (index, test) in tests.iter().enumerate() {
        let fails_here_alone = |entry: &&Entry| {
            entry
                .marks
                .iter()
                .enumerate()
                .all(|(other, mark)| (letter(mark) == '.') != (other == index))
        };
        let caught = entries
            .iter()
            .filter(|entry| entry.marks[index].failure.is_some())
            .filter(fails_here_alone);
        let caught = Vec::from_iter(caught.map(|entry| printable(&entry.solver.name)));
        let beyond = if test.is_within_contest { "" } else { ", beyond the contest's limits" };
        let alone = if caught.is_empty() {
            String::new()
        } else {
            format!("; it alone catches {}", listed(&caught, 30))
        };
        if tests.len() <= MAX_TESTS_SHOWN || !caught.is_empty() || !test.is_within_contest {
            let name = printable(&test.name);
            let cases = counted(test.totals.cases, words.case);
            text += &format!("test {:>2}  {name}: {cases}{beyond}{alone}\n", index + 1);
        }
    }
    text
}

#[derive(Serialize)]
struct MarkRow<'a> {
    solver: &'a str,
    test: &'a str,
    verdict: String,
    seconds: f64,
    peak_bytes: u64,
    runs: usize,
    quartiles: [f64; 2],
    units: u64,
    beyond_limits: bool,
    dataset: Option<u64>,
    details: Option<String>,
    mistakes: &'a [String],
}

/// A run whose turn never came has no row.
pub fn rows(entries: &[Entry], tests: &[TestFile]) -> Vec<u8> {
    let mut text = Vec::new();
    for Entry { solver, built, marks, suspects } in entries {
        for (test, Mark { failure, times, peak_bytes, .. }) in tests.iter().zip(marks) {
            let (verdict, details) = match (built, failure) {
                (_, Some(failure)) => (failure.kind.to_string(), Some(failure.details.clone())),
                _ if !times.is_empty() => ("accepted".into(), None),
                (Err(messages), _) => {
                    ("build failed".into(), Some(String::from_utf8_lossy(messages).into()))
                }
                _ => continue,
            };
            let Timing { median, spread } = Timing::of(times.iter().copied());
            let row = MarkRow {
                solver: &solver.name,
                test: &test.name,
                verdict,
                seconds: median,
                peak_bytes: *peak_bytes,
                runs: times.len(),
                quartiles: spread,
                units: test.totals.units,
                beyond_limits: !test.is_within_contest,
                dataset: failure.as_ref().and_then(|failure| failure.case),
                details,
                mistakes: if failure.is_some() { suspects } else { &[] },
            };
            json_line(&mut text, &row);
        }
    }
    text
}
