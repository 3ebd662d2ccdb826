use std::path::PathBuf;

use serde::Serialize;

use super::console::{self, Exit, Failure, json_line};
use super::options::{CatalogueOption, FolderOption, OutputFormat, ProblemOption, ThreadsOption};
use crate::common::diagnostic::{counted, listed};
use crate::tools::files::folder::SUITES;
use crate::tools::files::source::Source;
use crate::tools::making::audit::{Audit, Finding};
use crate::tools::problems::ProblemTools;
use crate::tools::problems::mistake::{Mistake, MistakeKind};

const EXAMPLES: &str = "\
Exit status: 0 every mistake is exposed, 1 some slip through.

Examples:
  twixt audit tests/
  twixt audit --problem shooting-range --catalogue 4 --recursive data/";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(skip)]
pub struct AuditArgs {
    /// Suites, or folders or archives of them, audited together [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    folders: FolderOption,
    #[command(flatten)]
    problem: ProblemOption,
    #[command(flatten)]
    catalogue: CatalogueOption,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
    #[command(flatten)]
    threads: ThreadsOption,
}

pub fn run(args: &AuditArgs) -> Result<Exit, Failure> {
    let problem = args.problem.tools();
    let sources = args.folders.sources(&args.paths, SUITES)?;
    let threads = args.threads.get();
    let mistakes = (problem.mistakes)();
    let audit =
        Audit::of(problem, mistakes, &sources, &args.problem.pipeline(&threads), console::report)?;
    let text = match args.format {
        OutputFormat::Text => [
            mistakes_table(problem, &audit, &sources),
            files_table(&audit, &sources),
            summary(problem, &audit),
        ]
        .concat()
        .into_bytes(),
        OutputFormat::Jsonl => rows(&audit, &sources),
    };
    let finding = if audit.is_complete() { Exit::SUCCESS } else { Exit::FINDING };
    Ok(finding.max(Exit::of(console::print(&text))))
}

/// The mistakes that were missed come last, where they stay on the screen.
fn mistakes_table(problem: &ProblemTools, audit: &Audit, sources: &[Source]) -> String {
    let needed = audit.needed_sources();
    let mut exposed = String::new();
    let mut missed = String::new();
    for Finding { mistake: Mistake { name, description, .. }, exposures } in &audit.findings {
        let others = if exposures.len() > 1 { ", and by other files" } else { "" };
        match exposures.iter().find(|by| needed.contains(&by.source)) {
            Some(by) => {
                exposed += &format!(
                    "exposed  {name:27}  by {} {} of {}{others}\n",
                    problem.words.case, by.case, sources[by.source]
                )
            }
            None => missed += &format!("MISSED   {name:27}  {description}\n"),
        }
    }
    exposed + &missed + "\n"
}

fn files_table(audit: &Audit, sources: &[Source]) -> String {
    if sources.len() < 2 {
        return String::new();
    }
    let needed = audit.needed_sources();
    let mut text = String::new();
    for &source in &needed {
        let is_alone =
            |finding: &&Finding| matches!(finding.exposures[..], [only] if only.source == source);
        let names = Vec::from_iter(
            audit.findings.iter().filter(is_alone).map(|finding| &finding.mistake.name),
        );
        text += &match names.len() {
            0 => format!(
                "needed     {}: nothing alone, but it stands in for redundant files\n",
                sources[source]
            ),
            _ => {
                format!("needed     {}: it alone exposes {}\n", sources[source], listed(&names, 6))
            }
        };
    }
    let redundant = Vec::from_iter(
        (0..sources.len()).filter(|source| !needed.contains(source)).map(|source| &sources[source]),
    );
    if !redundant.is_empty() {
        text += &format!("redundant  {}\n", listed(&redundant, 30));
        text +=
            "The needed files expose all that these do, though only among the known mistakes.\n";
    }
    text + "\n"
}

fn summary(problem: &ProblemTools, audit: &Audit) -> String {
    let kinds = [
        (MistakeKind::Table, "table mistakes"),
        (MistakeKind::Other, "other mistakes"),
        (MistakeKind::Slow, "slow solvers"),
    ];
    let scores = kinds.into_iter().filter_map(|(kind, noun)| {
        let all = audit.findings.iter().filter(|finding| finding.mistake.kind == kind);
        let exposed = all.clone().filter(|finding| !finding.exposures.is_empty()).count();
        let total = all.count();
        (total > 0).then(|| format!("{exposed} of {total} {noun}"))
    });
    let advice = "`twixt gen --test-set --out DIR` writes files that expose them all.\n";
    let cases = counted(audit.cases, problem.words.case);
    let scores = Vec::from_iter(scores).join(", ");
    format!("Exposed by {cases}: {scores}.\n{}", if audit.is_complete() { "" } else { advice })
}

#[derive(Serialize)]
struct FindingRow<'a> {
    mistake: &'a str,
    kind: MistakeKind,
    description: &'a str,
    exposed: bool,
    file: Option<String>,
    dataset: Option<u64>,
    files: Vec<String>,
}

fn rows(audit: &Audit, sources: &[Source]) -> Vec<u8> {
    let mut text = Vec::new();
    for Finding { mistake: Mistake { name, description, kind, .. }, exposures } in &audit.findings {
        let files = Vec::from_iter(exposures.iter().map(|by| sources[by.source].name()));
        let file = files.first().cloned();
        let dataset = exposures.first().map(|by| by.case);
        let exposed = file.is_some();
        json_line(
            &mut text,
            &FindingRow { mistake: name, kind: *kind, description, exposed, file, dataset, files },
        );
    }
    text
}
