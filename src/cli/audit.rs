use std::path::PathBuf;

use serde::Serialize;

use super::console::{self, Exit, Failure, json_line};
use super::options::{FolderOption, Format, ThreadsOption};
use crate::game::Game;
use crate::input::diagnostic::counted;
use crate::input::folder::SUITES;
use crate::input::source::Source;
use crate::testing::audit::Audit;
use crate::testing::mistake::{Mistake, MistakeKind};

const EXAMPLES: &str = "\
Exit status: 0 every mistake is exposed, 1 some slip through.

Examples:
  twixt audit tests/
  twixt gen --strong | twixt audit";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(skip)]
pub struct Args {
    /// Suites, or folders of `.in` files, audited together [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    folders: FolderOption,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    threads: ThreadsOption,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let sources = args.folders.sources(&args.paths, SUITES)?;
    let Some(audit) = Audit::of(&sources, &args.threads.get(), console::report) else {
        return Ok(Exit::FAULT);
    };
    let finding = if audit.is_complete() { Exit::SUCCESS } else { Exit::FINDING };
    let text = match args.format {
        Format::Text => table(audit, &sources).into_bytes(),
        Format::Jsonl => rows(&audit, &sources),
    };
    Ok(finding.max(Exit::of(console::print(&text))))
}

fn table(mut audit: Audit<Game>, sources: &[Source]) -> String {
    let mut text = String::new();
    audit.findings.sort_by_key(|(_, exposure)| exposure.is_none());
    for (Mistake { name, description, .. }, exposure) in &audit.findings {
        text += &match exposure {
            Some(by) => {
                format!("exposed  {name:27}  by dataset {} of {}\n", by.case, sources[by.source])
            }
            None => format!("MISSED   {name:27}  {description}\n"),
        };
    }
    let [table, other] = [MistakeKind::Table, MistakeKind::Other].map(|kind| {
        let all = audit.findings.iter().filter(|(mistake, _)| mistake.kind == kind);
        format!("{} of {}", all.clone().filter(|(_, by)| by.is_some()).count(), all.count())
    });
    let datasets = counted(audit.cases, "dataset");
    text += &format!("\nExposed by {datasets}: {table} table mistakes, {other} other mistakes.\n");
    if !audit.is_complete() {
        text += "`twixt gen --strong` writes one file that exposes them all.\n";
    }
    text
}

#[derive(Serialize)]
struct Row<'a> {
    mistake: &'a str,
    kind: MistakeKind,
    description: &'a str,
    exposed: bool,
    file: Option<String>,
    dataset: Option<u64>,
}

fn rows(audit: &Audit<Game>, sources: &[Source]) -> Vec<u8> {
    let mut text = Vec::new();
    for (Mistake { name, description, kind, .. }, by) in &audit.findings {
        let (file, dataset) = by.map(|by| (sources[by.source].name(), by.case)).unzip();
        let exposed = by.is_some();
        json_line(
            &mut text,
            &Row { mistake: name, kind: *kind, description, exposed, file, dataset },
        );
    }
    text
}
