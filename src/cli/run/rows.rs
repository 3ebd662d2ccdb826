//! The marks for other programs: JSON lines, and CSV for a grade book.

use serde::Serialize;

use crate::cli::console::json_line;
use crate::cli::solver_messages::build_messages;
use crate::common::characters::printable;
use crate::tools::running::marking::baseline::{Baseline, Comparison, machine};
use crate::tools::running::marking::contest::{Entry, Mark};
use crate::tools::running::marking::failure::SolverFailure;
use crate::tools::running::marking::standing::Standing;
use crate::tools::running::marking::test_file::TestFile;
use crate::tools::running::marking::timing::Timing;
use crate::tools::running::submissions::roster::Skipped;

#[derive(Default, Serialize)]
struct MarkRow<'a> {
    solver: &'a str,
    source: Option<&'a str>,
    test: Option<&'a str>,
    verdict: String,
    seconds: f64,
    cpu_seconds: f64,
    peak_bytes: u64,
    runs: usize,
    quartiles: [f64; 2],
    units: u64,
    beyond_limits: bool,
    dataset: Option<u64>,
    details: Option<String>,
    mistakes: &'a [String],
    test_checksum: Option<u32>,
    machine: Option<&'a str>,
    #[serde(flatten)]
    change: Option<ChangeKeys>,
}

/// What a row gains from a baseline. A test that the solver did not pass has no comparison.
#[derive(Serialize)]
struct ChangeKeys {
    before_seconds: Option<f64>,
    before_peak_bytes: Option<u64>,
    change: Option<f64>,
    comparison: Option<Comparison>,
}

impl ChangeKeys {
    fn of(baseline: &Baseline, entry: &Entry, test: usize) -> Self {
        let change = baseline.change_on(entry, test);
        let change = change.as_ref();
        let uncompared = entry.marks[test].is_passed().then_some(Comparison::New);
        Self {
            before_seconds: change.map(|change| change.before.timing.median),
            before_peak_bytes: change.map(|change| change.before.peak_bytes),
            change: change.map(|change| change.share),
            comparison: change.map(|change| change.comparison).or(uncompared),
        }
    }
}

/// A run whose turn never came has no row.
pub fn json_lines(
    entries: &[Entry],
    skipped: &[Skipped],
    tests: &[TestFile],
    baseline: Option<&Baseline>,
) -> Vec<u8> {
    let checksums = Vec::from_iter(tests.iter().map(|test| test.checksum().ok()));
    let mut text = Vec::new();
    let machine = machine();
    for entry @ Entry { solver, source, built, marks, suspects, .. } in entries {
        for (index, (test, mark)) in tests.iter().zip(marks).enumerate() {
            let Mark { failure, times, cpu_times, peak_bytes, .. } = mark;
            let (verdict, details) = match (built, failure) {
                (_, Some(failure)) => (failure.kind.to_string(), Some(with_cause(failure))),
                _ if !times.is_empty() => ("accepted".into(), None),
                (Err(messages), _) => {
                    ("build failed".into(), Some(build_messages(messages).trim().into()))
                }
                _ => continue,
            };
            let Timing { median, spread } = Timing::of(times.iter().copied());
            let row = MarkRow {
                solver: &solver.name,
                source: source.as_deref(),
                test: Some(&test.name),
                verdict,
                seconds: median,
                cpu_seconds: Timing::of(cpu_times.iter().copied()).median,
                peak_bytes: *peak_bytes,
                runs: times.len(),
                quartiles: spread,
                units: test.units,
                beyond_limits: !test.is_within_contest,
                dataset: failure.as_ref().and_then(|failure| failure.case),
                details,
                mistakes: if failure.is_some() { suspects } else { &[] },
                test_checksum: checksums[index],
                machine: Some(&machine),
                change: baseline.map(|baseline| ChangeKeys::of(baseline, entry, index)),
            };
            json_line(&mut text, &row);
        }
    }
    for Skipped { name, reason } in skipped {
        let verdict = "skipped".into();
        let details = Some(reason.clone());
        json_line(&mut text, &MarkRow { solver: name, verdict, details, ..MarkRow::default() });
    }
    text
}

/// A spreadsheet takes a cell that starts with a sign for a formula, unless a quote comes first.
fn as_text(name: &str) -> String {
    let name = printable(name);
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{name}") } else { name }
}

fn with_cause(failure: &SolverFailure) -> String {
    match &failure.errors.last_cause {
        Some(cause) => format!("{}: {cause}", failure.details),
        None => failure.details.clone(),
    }
}

/// One line on why a solver was not accepted.
fn reason(entry: &Entry) -> String {
    match (&entry.built, entry.first_failure()) {
        (Err(messages), _) => messages.first_cause.clone().unwrap_or_else(|| {
            build_messages(messages).lines().next().unwrap_or_default().trim().into()
        }),
        (_, Some((_, failure))) => with_cause(failure),
        _ => String::new(),
    }
}

/// A header, and a row for each solver. Every text is quoted, so that a spreadsheet which splits
/// at semicolons finds no cell inside a name.
pub fn csv(entries: &[Entry], skipped: &[Skipped], tests: &[TestFile]) -> Vec<u8> {
    const COLUMNS: [&str; 10] = [
        "solver",
        "verdict",
        "passed",
        "tests",
        "failed_test",
        "seconds",
        "cpu_seconds",
        "peak_bytes",
        "source",
        "reason",
    ];
    let header = Vec::from(COLUMNS.join(",") + "\n");
    let mut writer =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(header);
    for entry in entries {
        let standing = Standing::of(entry);
        let row = [
            as_text(&entry.solver.name),
            standing.verdict.to_string(),
            standing.passed.to_string(),
            tests.len().to_string(),
            standing.failed_test.map(|test| as_text(&tests[test].name)).unwrap_or_default(),
            format!("{:.3}", standing.worst_time.as_secs_f64()),
            format!("{:.3}", standing.worst_cpu.as_secs_f64()),
            standing.peak_bytes.to_string(),
            as_text(entry.source.as_deref().unwrap_or_default()),
            as_text(&reason(entry)),
        ];
        writer.write_record(row).expect("memory takes any write");
    }
    for Skipped { name, reason } in skipped {
        let [name, reason] = [name, reason].map(|text| as_text(text));
        let row = [&name, "skipped", "0", &tests.len().to_string(), "", "", "", "", "", &reason];
        writer.write_record(row).expect("memory takes any write");
    }
    writer.into_inner().expect("memory takes any write")
}
