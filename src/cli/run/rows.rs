//! The marks for other programs: JSON lines, and CSV for a grade book.

use serde::Serialize;

use super::speed::Speeds;
use crate::cli::console::json_line;
use crate::cli::solver_messages::build_messages;
use crate::common::characters::printable;
use crate::tools::running::marking::baseline::machine;
use crate::tools::running::marking::comparison::Comparison;
use crate::tools::running::marking::contest::{Entry, Mark};
use crate::tools::running::marking::failure::SolverFailure;
use crate::tools::running::marking::gate::Gate;
use crate::tools::running::marking::standing::Standing;
use crate::tools::running::marking::test_file::TestFile;
use crate::tools::running::submissions::roster::Skipped;

#[derive(Default, Serialize)]
struct MarkRow<'a> {
    solver: &'a str,
    source: Option<&'a str>,
    test: Option<&'a str>,
    verdict: String,
    seconds: f64,
    cpu_seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    instructions: Option<u64>,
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

/// What a row gains from a comparison. A test that the solver did not pass has none.
#[derive(Serialize)]
struct ChangeKeys {
    before_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    before_instructions: Option<Option<u64>>,
    before_peak_bytes: Option<u64>,
    change: Option<f64>,
    change_interval: Option<[f64; 2]>,
    comparison: Option<Comparison>,
}

impl ChangeKeys {
    fn of(gate: &Gate, entry: &Entry, test: usize) -> Self {
        let change = entry.change_on(Some(test));
        let is_new = gate.baseline.is_some() && entry.marks[test].is_passed();
        Self {
            before_seconds: change.map(|change| change.before_seconds),
            before_instructions: gate.metric.is_exact().then(|| change.map(|it| it.before as u64)),
            before_peak_bytes: change.map(|change| change.memory_bytes[0]),
            change: change.map(|change| change.ratio.value - 1.0),
            change_interval: change.map(|change| [change.ratio.low - 1.0, change.ratio.high - 1.0]),
            comparison: change
                .map(|change| change.comparison)
                .or(is_new.then_some(Comparison::New)),
        }
    }
}

/// A run whose turn never came has no row.
pub fn json_lines(entries: &[Entry], skipped: &[Skipped], speeds: &Speeds<'_>) -> Vec<u8> {
    let Speeds { tests, gate, metric, .. } = *speeds;
    let checksums = Vec::from_iter(tests.iter().map(|test| test.checksum().ok()));
    let mut text = Vec::new();
    let machine = machine();
    for entry @ Entry { solver, source, built, marks, suspects, .. } in entries {
        for (index, (test, mark)) in tests.iter().zip(marks).enumerate() {
            let Mark { failure, costs, peak_bytes, .. } = mark;
            let (verdict, details) = match (built, failure) {
                (_, Some(failure)) => (failure.kind.to_string(), Some(with_cause(failure))),
                _ if !costs.is_empty() => ("accepted".into(), None),
                (Err(messages), _) => {
                    ("build failed".into(), Some(build_messages(messages).trim().into()))
                }
                _ => continue,
            };
            let runs = mark.runs();
            let row = MarkRow {
                solver: &solver.name,
                source: source.as_deref(),
                test: Some(&test.name),
                verdict,
                seconds: runs.clock.median,
                cpu_seconds: runs.cpu,
                instructions: metric.is_exact().then_some(runs.instructions as u64),
                peak_bytes: *peak_bytes,
                runs: runs.count,
                quartiles: runs.clock.spread,
                units: test.units,
                beyond_limits: !test.is_within_contest,
                dataset: failure.as_ref().and_then(|failure| failure.case),
                details,
                mistakes: if failure.is_some() { suspects } else { &[] },
                test_checksum: checksums[index],
                machine: Some(&machine),
                change: gate.map(|gate| ChangeKeys::of(gate, entry, index)),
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
            format!("{:.3}", standing.worst_time),
            format!("{:.3}", standing.worst_cpu),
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
