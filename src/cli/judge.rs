use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Instant;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use super::console::{self, Exit, Failure, Output, json_line, note};
use super::hint::with_hints;
use super::options::{FolderOption, OutputFormat, ProblemOption, ThreadsOption, name_of, one_of};
use super::progress::Progress;
use crate::common::diagnostic::{Cause, Diagnostic, Fallible, counted};
use crate::engine::simd::SimdLevel;
use crate::engine::verdict::Verdict;
use crate::engine::{ENGINES, Engine};
use crate::suite::pipeline::jobs::until_error;
use crate::suite::pipeline::{Judged, Pipeline, Report, Status, Totals};
use crate::tools::files::folder::SUITES;
use crate::tools::files::judging::judge_sources;
use crate::tools::files::names::{answer_path, shown};
use crate::tools::files::source::Source;
use crate::tools::files::writing::file_set::Role;
use crate::tools::files::writing::write_lock::WriteLock;
use crate::tools::files::{Destinations, FileSet, SpooledFile};
use crate::tools::problems::{Fault, ProblemTools};

/// Among more inputs than this, a write for each would cost as much as judging it.
const MAX_INPUTS_FLUSHED: usize = 64;

const EXAMPLES: &str = "\
Examples:
  twixt judge suite.in.zst --stats
  twixt judge tests/ --write-answers=out
  twixt judge --keep-going --format jsonl fuzzed.in
  twixt judge --problem three-battles --explain cases.in";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(skip)]
pub struct JudgeArgs {
    /// Suites, plain or compressed, or folders or archives of them [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    folders: FolderOption,
    #[command(flatten)]
    problem: ProblemOption,
    #[command(flatten)]
    threads: ThreadsOption,
    /// For Twixt, all engines give the same verdicts and errors. For the impartial games, `reference` refuses large cases
    #[arg(long, default_value = "auto", value_parser = one_of(&ENGINES))]
    engine: Engine,
    /// Force an instruction set [default: the widest usable here; avx512 needs Ice Lake, Zen 4 or later]
    #[arg(long, value_name = "LEVEL", value_parser = PossibleValuesParser::new(SimdLevel::NAMES).try_map(parse_simd))]
    simd: Option<SimdLevel>,
    /// Print `invalid` for an illegal game and go on; after any other fault, go on to the next file
    #[arg(long)]
    keep_going: bool,
    /// How to print the verdicts
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
    /// Give the Grundy values and a winning first move (impartial games only)
    #[arg(long)]
    explain: bool,
    /// Report counts and speed on standard error
    #[arg(long)]
    stats: bool,
    /// Write the verdicts for NAME.in to NAME.ans, or NAME.out, instead of printing them
    #[arg(long, value_name = "EXTENSION", value_parser = ["ans", "out"], num_args = 0..=1)]
    #[arg(require_equals = true, default_missing_value = "ans", conflicts_with_all = ["format", "explain"])]
    write_answers: Option<String>,
}

fn parse_simd(name: String) -> Result<SimdLevel, String> {
    let levels = SimdLevel::available();
    let names: Vec<_> = levels.iter().map(|level| level.name()).collect();
    levels
        .into_iter()
        .find(|level| level.name() == name)
        .ok_or_else(|| format!("this CPU has only {}", names.join(", ")))
}

pub fn run(args: &JudgeArgs) -> Result<Exit, Failure> {
    if args.explain && args.problem.is_twixt() {
        return Err(Failure::new(
            "--explain is for the impartial games; `twixt show` explains a Twixt verdict",
        ));
    }
    let start = Instant::now();
    let problem = args.problem.tools();

    let sources = args.folders.sources(&args.paths, SUITES)?;
    let answers = args.write_answers.as_deref().map(|extension| answer_files(&sources, extension));
    let answers = answers.transpose()?;
    if args.paths.is_empty() && io::stdin().is_terminal() {
        note("Reading a suite from the terminal. For help, run `twixt --help`.");
    }
    let mut printer = Printer {
        sources: &sources,
        output: Output::new()?,
        progress: Progress::new(&sources, answers.is_none()),
        flushes_each_input: sources.len() <= MAX_INPUTS_FLUSHED,
        answers,
        last_faulty_source: None,
        totals: Totals::default(),
    };

    let threads = args.threads.get();
    let mut outcome = Ok(());
    let engine = args.engine;
    let simd = args.simd.unwrap_or_default();
    let pipeline = with_hints(args.problem.get(), &threads, engine, simd);
    judge_sources(
        &Pipeline { keep_going: args.keep_going, ..pipeline },
        &sources,
        |judged| render(&judged, problem, args, &sources),
        until_error(&mut outcome, |report| printer.print(report)),
    );
    let Printer { mut output, progress, last_faulty_source, totals, .. } = printer;
    drop(progress);
    let exit = Exit::of(outcome.and_then(|()| Ok(output.flush()?)));
    if args.stats {
        print_stats(totals, start.elapsed().as_secs_f64(), args, threads.count());
    }
    Ok(if last_faulty_source.is_some() { Exit::FAULT } else { exit })
}

#[derive(Serialize)]
struct VerdictRow<'a> {
    file: &'a str,
    dataset: u64,
    verdict: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<String>,
    #[serde(flatten)]
    fault: Option<Fault>,
}

fn render(
    judged: &Judged<'_>,
    problem: &ProblemTools,
    args: &JudgeArgs,
    sources: &[Source],
) -> Vec<u8> {
    if args.format == OutputFormat::Text && !args.explain {
        return problem.words.lines(judged.verdicts);
    }
    let file = &sources[judged.source].name();
    let mut text = Vec::new();
    for (index, &verdict) in judged.verdicts.iter().enumerate() {
        let is_explained = args.explain && verdict != Verdict::Invalid;
        let explanation =
            is_explained.then(|| (problem.file.case)(judged, index).explanation(None));
        let fault =
            (verdict == Verdict::Invalid).then(|| (problem.file.case)(judged, index).fault());
        let verdict = problem.words.of(verdict);
        let dataset = judged.earlier + index as u64 + 1;
        match (args.format, explanation) {
            (OutputFormat::Text, Some(why)) => text.extend(format!("{verdict}: {why}\n").bytes()),
            (OutputFormat::Text, None) => text.extend(format!("{verdict}\n").bytes()),
            (OutputFormat::Jsonl, explanation) => {
                json_line(&mut text, &VerdictRow { file, dataset, verdict, explanation, fault })
            }
        }
    }
    text
}

/// Where the verdicts go, in order.
struct Printer<'a> {
    sources: &'a [Source],
    output: Output,
    progress: Progress<'a>,
    flushes_each_input: bool,
    /// With `--write-answers`, the file for each source until that has ended.
    answers: Option<Vec<Option<SpooledFile>>>,
    last_faulty_source: Option<usize>,
    totals: Totals,
}

impl Printer<'_> {
    fn print(&mut self, mut report: Report<Vec<u8>>) -> Result<(), Failure> {
        self.totals += report.totals;
        self.progress.update(self.totals.bytes);
        if report.diagnostics.iter().any(|diagnostic| diagnostic.is_error()) {
            self.last_faulty_source = Some(report.source);
        }
        let is_end = matches!(report.status, Status::Finished | Status::Failed);
        if let Some(answers) = &mut self.answers {
            let file = &mut answers[report.source];
            file.iter_mut().try_for_each(|file| file.append(&report.output))?;
            let whole =
                file.take_if(|_| is_end).filter(|_| self.last_faulty_source != Some(report.source));
            let is_unclosed = |warning: &Diagnostic| matches!(warning.cause, Cause::CutShort);
            let may_be_cut = report.diagnostics.iter().any(is_unclosed);
            if let Some(file) = whole
                && let Some(refusal) =
                    write_answers(file, &self.sources[report.source], may_be_cut)?
            {
                report.diagnostics.push(refusal);
                self.last_faulty_source = Some(report.source);
            }
        } else {
            self.output.write_all(&report.output)?;
        }
        if !report.diagnostics.is_empty() {
            self.progress.aside(|| self.output.report(&report.diagnostics))?;
        }
        if report.status == Status::Paused || is_end && self.flushes_each_input {
            self.output.flush()?;
        }
        Ok(())
    }
}

/// An input that may have been cut short must not cost the answers that were written when it was
/// whole, and nor must one that has been replaced since it was read. If it would, the result says so.
fn write_answers(
    file: SpooledFile,
    input: &Source,
    may_be_cut: bool,
) -> Fallible<Option<Diagnostic>> {
    let mut whole = file.finish()?;
    let _lock = WriteLock::for_files(&[&whole.path], console::report)?;
    if input.has_changed() {
        let message =
            "these answers were not written, since their input changed while it was judged";
        return Ok(Some(Diagnostic::error(message).within(shown(&whole.path))));
    } else if may_be_cut && whole.would_change_a_file()? {
        let message = "these answers were kept, since their input may be cut short";
        let help = Some("if the input is right, delete this file and run again");
        return Ok(Some(Diagnostic::error(message).within(shown(&whole.path)).with_help(help)));
    }
    let mut set = FileSet::new(true);
    set.add(whole, Role::Answers)?;
    set.commit(console::report).map(|()| None)
}

fn answer_files(sources: &[Source], extension: &str) -> Result<Vec<Option<SpooledFile>>, Failure> {
    let mut destinations = Destinations::new(sources);
    let beside = |source: &Source| match source.own_path() {
        Some(input) => Ok(Some(destinations.create(&answer_path(input, extension))?)),
        None => Err(Failure::new(format!(
            "--write-answers needs files: {source} has no place beside it"
        ))),
    };
    sources.iter().map(beside).collect()
}

fn print_stats(totals: Totals, seconds: f64, args: &JudgeArgs, threads: usize) {
    let words = args.problem.tools().words;
    let Totals { cases, yes, invalid, units, bytes } = totals;
    let unit = words.unit;
    let no = cases - yes - invalid;
    let engine = match args.engine {
        // The other problems have only a formula and a reference.
        engine if args.problem.is_twixt() || engine == Engine::Reference => {
            name_of(&ENGINES, engine)
        }
        _ => "formula",
    };
    let simd = args.simd.unwrap_or_default().name();
    note(format_args!(
        "{}: {yes} {}, {no} {}, {invalid} invalid",
        counted(cases, words.case),
        words.yes,
        words.no
    ));
    note(format_args!(
        "{units} {unit}, {bytes} bytes in {seconds:.3} s: {:.1} million {unit}/s, {:.0} MB/s",
        units as f64 / seconds / 1e6,
        bytes as f64 / seconds / 1e6,
    ));
    note(format_args!("engine {engine}, {simd}, {}", counted(threads, "thread")));
}
