//! Who passed which test, as tables.

use super::table::{columns, mebibytes, short_names};
use crate::cli::solver_messages::{build_messages, failure_messages};
use crate::common::characters::printable;
use crate::common::diagnostic::{counted, listed};
use crate::tools::problems::Words;
use crate::tools::running::marking::contest::{Entry, Mark};
use crate::tools::running::marking::failure::{FailureKind, SolverVerdict};
use crate::tools::running::marking::standing::{Standing, test_effects};
use crate::tools::running::marking::test_file::TestFile;

/// With the names, one grid fits 80 columns.
const TESTS_PER_GRID: usize = 35;
/// Past this many tests, there are no grids.
const MAX_TESTS_SHOWN: usize = 200;
const ERROR_LINES_SHOWN: usize = 3;
const LEGEND: &str = ". accepted  W wrong answer  M malformed output  N no output  C crash\n\
    T timeout  L memory limit  F output flood  ? flaky  - not run\n";

pub fn report(entries: &[Entry], tests: &[TestFile], words: Words) -> String {
    let names = short_names(entries.iter().map(|entry| &*entry.solver.name));
    let grids = if tests.len() <= MAX_TESTS_SHOWN {
        grids(entries, &names, tests.len())
    } else {
        String::new()
    };
    [
        grids,
        columns(&verdicts(entries, words)) + "\n",
        failures(entries, tests),
        test_list(entries, tests, words),
    ]
    .concat()
}

fn letter(mark: &Mark) -> char {
    match mark.failure.as_ref().map(|failure| failure.kind) {
        None if mark.costs.is_empty() => '-',
        None => '.',
        Some(FailureKind::WrongAnswer) => 'W',
        Some(FailureKind::MalformedOutput) => 'M',
        Some(FailureKind::NoOutput) => 'N',
        Some(FailureKind::Crash) => 'C',
        Some(FailureKind::Timeout) => 'T',
        Some(FailureKind::MemoryLimit) => 'L',
        Some(FailureKind::OutputFlood) => 'F',
        Some(FailureKind::Flaky) => '?',
    }
}

fn grids(entries: &[Entry], names: &[String], tests: usize) -> String {
    let mut text = String::new();
    for first in (0..tests).step_by(TESTS_PER_GRID) {
        let shown = first..tests.min(first + TESTS_PER_GRID);
        let numbers =
            String::from_iter(shown.clone().step_by(5).map(|test| format!("{:<6}", test + 1)));
        text += &format!("solver\t{}\n", numbers.trim_end());
        for (entry, name) in entries.iter().zip(names) {
            let groups = entry.marks[shown.clone()]
                .chunks(5)
                .map(|marks| String::from_iter(marks.iter().map(letter)));
            text += &format!("{name}\t{}\n", Vec::from_iter(groups).join(" "));
        }
        text += "\n";
    }
    columns(&text) + LEGEND + "\n"
}

/// A table whose cells are separated by tabs.
pub fn verdicts(entries: &[Entry], words: Words) -> String {
    let names = short_names(entries.iter().map(|entry| &*entry.solver.name));
    let mut text = format!("solver\tverdict\tpassed\ttest\t{}\tclock\tCPU\tmemory", words.case);
    let has_projects = entries.iter().any(|entry| entry.solver.is_project);
    text += if has_projects { "\tsource\n" } else { "\n" };
    for (entry, name) in entries.iter().zip(names) {
        let standing = Standing::of(entry);
        let test = standing.failed_test.map_or("-".into(), |test| (test + 1).to_string());
        let case = standing.failed_case.map_or("-".into(), |case| case.to_string());
        text += &format!("{name}\t{}\t{}\t{test}\t{case}\t", standing.verdict, standing.passed);
        let [clock, cpu] = [standing.worst_time, standing.worst_cpu];
        let memory = mebibytes(standing.peak_bytes);
        text += &match standing.verdict {
            SolverVerdict::BuildFailed => "-\t-\t-".into(),
            _ => format!("{clock:.3} s\t{cpu:.3} s\t{memory}"),
        };
        if has_projects {
            let source = entry.source.as_deref().unwrap_or("-");
            let within = source.strip_prefix(&entry.solver.name).filter(|it| !it.is_empty());
            let file_name = || source.rsplit('/').next().unwrap_or_default();
            let short = within.map_or_else(file_name, |within| within.trim_start_matches('/'));
            text += &format!("\t{}", printable(short));
        }
        text += "\n";
    }
    text
}

pub fn failures(entries: &[Entry], tests: &[TestFile]) -> String {
    let mut text = String::new();
    for entry in entries {
        let name = printable(&entry.solver.name);
        if let Err(messages) = &entry.built {
            text += &format!("{name}: build failed\n{}", build_messages(messages));
        } else if let Some((test, failure)) = entry.first_failure() {
            let test = printable(&tests[test].name);
            text += &format!("{name}: {} on {test}: {}\n", failure.kind, failure.details);
            text += &failure_messages(failure, ERROR_LINES_SHOWN);
            if !entry.suspects.is_empty() {
                text += &format!("  mistakes that fit: {}\n", listed(&entry.suspects, 4));
            }
        }
    }
    if text.is_empty() { text } else { text + "\n" }
}

/// The tests that are some solver's first failure, or that are unfair to hold solvers to.
fn test_list(entries: &[Entry], tests: &[TestFile], words: Words) -> String {
    let mut text = String::new();
    for ((test, effect), number) in tests.iter().zip(test_effects(entries, tests.len())).zip(1..) {
        if effect.first_failures == 0 && test.is_within_contest {
            continue;
        }
        text += &format!(
            "test {number:>2}  {}: {}",
            printable(&test.name),
            counted(test.stored.count, words.case)
        );
        if !test.is_within_contest {
            text += ", beyond the contest's limits";
        }
        if !effect.caught_alone.is_empty() && tests.len() > 1 {
            text += &format!("; it alone catches {}", printable(listed(&effect.caught_alone, 30)));
        }
        text += "\n";
    }
    text
}
