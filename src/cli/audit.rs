use std::io::{self, Write};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc;

use crate::game::Verdict;
use crate::input::source::{SUITES, Source};
use crate::pipeline::{Pipeline, Report, Threads};
use crate::problems::connect::reader::Connect;
use crate::testing::audit::{Answered, Audit};

use crate::cli::console::{self, Exit, Failure, Output, counted, json};
use crate::cli::options::{Format, ThreadsOption};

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
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    threads: ThreadsOption,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let sources = Source::expand(&args.paths, SUITES);
    let (mut audit, mut datasets, mut is_faulty) = (Audit::default(), 0, false);
    // The solvers are the slow part and want every core, so reading has a thread of its own.
    let (sender, receiver) = mpsc::sync_channel(1);
    std::thread::scope(|scope| {
        scope.spawn(|| read(&sources, sender));
        let threads = args.threads.get();
        for report in receiver {
            let (earlier, games) = &report.output;
            audit.examine(&threads, report.source, *earlier, games);
            datasets += report.totals.cases;
            report.diagnostics.iter().for_each(console::report);
            is_faulty |= report.diagnostics.iter().any(|diagnostic| diagnostic.is_error());
        }
    });
    if is_faulty {
        return Ok(Exit::FAULT);
    }
    let mut output = Output::new()?;
    let printed = match args.format {
        Format::Text => print_text(&mut output, &audit, &sources, datasets),
        Format::Jsonl => print_json(&mut output, &audit, &sources),
    };
    let finding = if audit.is_complete() { Exit::SUCCESS } else { Exit::FINDING };
    Ok(finding.max(Exit::of(printed.and_then(|()| output.flush()))))
}

fn read(sources: &[Source], sender: mpsc::SyncSender<Report<(u64, Vec<Answered>)>>) {
    Pipeline::new(&Connect::default(), &Threads::new(NonZero::new(1))).run(
        sources,
        |judged| {
            let games = judged
                .verdicts
                .iter()
                .enumerate()
                .map(|(index, &verdict)| (judged.case(index), verdict == Verdict::Yes));
            (judged.earlier, games.collect())
        },
        |report| sender.send(report).map_or(ControlFlow::Break(()), ControlFlow::Continue),
    );
}

fn print_text(
    output: &mut Output,
    audit: &Audit,
    sources: &[Source],
    datasets: u64,
) -> io::Result<()> {
    let mut findings = audit.findings.clone();
    findings.sort_by_key(|(_, exposure)| exposure.is_none());
    for (mistake, exposure) in &findings {
        let (name, description) = (mistake.name(), mistake.description());
        match exposure {
            Some(by) => writeln!(
                output,
                "exposed  {name:27}  by dataset {} of {}",
                by.dataset, sources[by.source]
            )?,
            None => writeln!(output, "MISSED   {name:27}  {description}")?,
        }
    }
    let tally = |is_table: bool| {
        let of_kind =
            || findings.iter().filter(|(mistake, _)| mistake.is_table_entry() == is_table);
        format!(
            "{} of {}",
            of_kind().filter(|(_, exposure)| exposure.is_some()).count(),
            of_kind().count()
        )
    };
    writeln!(
        output,
        "\nExposed by {}: {} table mistakes, {} other mistakes.",
        counted(datasets, "dataset"),
        tally(true),
        tally(false)
    )?;
    if !audit.is_complete() {
        writeln!(output, "`twixt gen --strong` writes one file that exposes them all.")?;
    }
    Ok(())
}

fn print_json(output: &mut Output, audit: &Audit, sources: &[Source]) -> io::Result<()> {
    for (mistake, exposure) in &audit.findings {
        let (name, description) = (json(&mistake.name()), json(&mistake.description()));
        let kind = if mistake.is_table_entry() { "table" } else { "other" };
        let (file, dataset) = exposure.map_or(("null".into(), "null".into()), |by| {
            (json(&sources[by.source].name()), by.dataset.to_string())
        });
        write!(output, r#"{{"mistake":{name},"kind":"{kind}","description":{description},"#)?;
        writeln!(
            output,
            r#""exposed":{},"file":{file},"dataset":{dataset}}}"#,
            exposure.is_some()
        )?;
    }
    Ok(())
}
