//! What `run` prints, in the format that was asked for.

use super::args::{MarksFormat, RunArgs};
use super::speed::Speeds;
use super::{marking, rows, table};
use crate::cli::console::note;
use crate::common::characters::printable;
use crate::tools::files::source::Source;
use crate::tools::running::executing::workspace::Workspace;
use crate::tools::running::marking::contest::Entry;
use crate::tools::running::marking::failure::FailureKind;
use crate::tools::running::marking::standing::Standing;
use crate::tools::running::submissions::roster::Skipped;

/// What goes to standard output. Whatever would be out of place there is said on standard error.
pub fn report(
    args: &RunArgs,
    entries: &[Entry],
    skipped: &[Skipped],
    speeds: &Speeds<'_>,
) -> Vec<u8> {
    if speeds.gate.is_some() && matches!(args.format, MarksFormat::Jsonl | MarksFormat::Csv) {
        note((table::columns(&speeds.ranking_table()) + &speeds.regressions()).trim_end());
    }
    match args.format {
        MarksFormat::Jsonl => rows::json_lines(entries, skipped, speeds),
        MarksFormat::Csv => rows::csv(entries, skipped, speeds.tests),
        MarksFormat::Markdown => markdown_report(args, entries, speeds).into_bytes(),
        MarksFormat::Text => text_report(args, entries, speeds).into_bytes(),
    }
}

/// A benchmark leads with its ranking, and says no more of the marks than who failed.
fn text_report(args: &RunArgs, entries: &[Entry], speeds: &Speeds<'_>) -> String {
    let Speeds { tests, words, .. } = *speeds;
    if args.repeat().is_none() || speeds.ranking.is_empty() {
        return marking::report(entries, tests, words);
    }
    let mut parts = Vec::from_iter(speeds.tables().iter().map(|text| table::columns(text)));
    parts.extend([speeds.regressions(), speeds.warnings(), marking::failures(entries, tests)]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn markdown_report(args: &RunArgs, entries: &[Entry], speeds: &Speeds<'_>) -> String {
    let mut tables = Vec::new();
    if args.repeat().is_some() {
        tables = speeds.tables();
        speeds.regressions().lines().chain(speeds.warnings().lines()).for_each(note);
    }
    if args.repeat().is_none() || !entries.iter().all(Entry::is_accepted) {
        tables.push(marking::verdicts(entries, speeds.words));
    }
    Vec::from_iter(tables.iter().map(|text| table::markdown(text))).join("\n")
}

/// The `stress` command for the first solver that ran and failed.
pub fn shrink_command(
    entries: &[Entry],
    sources: &[Source],
    args: &RunArgs,
    workspace: &Workspace,
) -> String {
    let Some((entry, (test, _))) = entries
        .iter()
        .filter(|entry| !Standing::is_as_expected(entry))
        .filter_map(|entry| Some((entry, entry.first_failure()?)))
        .find(|(_, (_, failure))| failure.kind != FailureKind::Flaky)
    else {
        return String::new();
    };
    if workspace.holds(entry.solver.command[0].as_ref()) {
        return "\nTo shrink a failure, unpack the archive and give that solver to `twixt stress`.\n".into();
    }
    let mut words = vec!["twixt".to_owned(), "stress".into()];
    if !args.problem.is_twixt() {
        words.extend(["--problem".into(), args.problem.get().name.into()]);
    }
    // A member of an archive has no path of its own, so the whole archive is named.
    words.extend(match sources.get(test).map(Source::stored_in) {
        Some(path) => ["--tests".into(), path.to_string_lossy().into_owned()],
        None => ["--seed".into(), args.seed.to_string()],
    });
    words.extend(args.solver.as_arguments());
    words.push("--".into());
    words.extend(entry.solver.command.iter().map(|word| word.to_string_lossy().into_owned()));
    let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    format!("\nTo shrink the first failure:\n  {}\n", printable(command))
}
