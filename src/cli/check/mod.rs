mod collector;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use self::collector::Collector;
use super::console::{Exit, Failure, note};
use super::options::{FolderOption, OutputFormat, ProblemOption, ThreadsOption};
use super::protocol::{Protocol, ProtocolArguments};
use crate::suite::diagnostic::{Diagnostic, Fallible, counted};
use crate::suite::input::decode::unpack;
use crate::tools::checking::answers::{AnswerChecker, Strictness};
use crate::tools::checking::check::{Check, CheckResult, Disagreement};
use crate::tools::checking::pairing::{FileGroup, OUTPUTS, pair};
use crate::tools::files::folder::{self, SUITES};
use crate::tools::files::names::shown;
use crate::tools::files::source::Source;
use crate::tools::files::{Destinations, FileSet};

const USAGE: &str = "twixt check [OPTIONS] INPUT OUTPUT [ANSWER]
       twixt check --protocol testlib INPUT OUTPUT ANSWER [REPORT [-appes]]
       twixt check --protocol kattis INPUT ANSWER FEEDBACK_DIR [FLAG]... < OUTPUT";

const HELP: &str = "\
Exit status: 0 right, 1 wrong, 2 a fault in INPUT or ANSWER.
With testlib: 0 right, 1 wrong, 2 malformed output, 3 a fault. With kattis: 42 right, 43 wrong.

Examples:
  ./solver < big.in | twixt check big.in -
  twixt check big.in.zst big.out.gz --save wrong.in --format jsonl > wrong.jsonl
  twixt check tests/ outputs.zip
  oj test --command ./solver --directory tests/ --judge-command 'twixt check'";

#[derive(clap::Args)]
#[command(override_usage = USAGE, after_help = HELP)]
#[group(skip)]
pub struct CheckArgs {
    /// The files, as the usage lines give them, or two folders or archives. INPUT is always judged, and ANSWER only verified
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Use another tool's arguments and exit statuses
    #[arg(long, value_enum)]
    protocol: Option<Protocol>,
    /// Require exact letter case, and one line feed after each answer
    #[arg(long)]
    exact: bool,
    /// With jsonl, print a row for each wrong dataset
    #[arg(long, value_enum, default_value_t, conflicts_with = "protocol")]
    format: OutputFormat,
    /// Write the wrong datasets to this file, as a suite
    #[arg(long, value_name = "FILE", conflicts_with = "protocol")]
    save: Option<PathBuf>,
    #[command(flatten)]
    folders: FolderOption,
    #[command(flatten)]
    problem: ProblemOption,
    #[command(flatten)]
    threads: ThreadsOption,
}

impl CheckResult {
    pub(super) const fn heading(self) -> &'static str {
        ["ok", "wrong answer", "wrong output format", "FAIL"][self as usize]
    }

    const fn exit(self, protocol: Option<Protocol>) -> Exit {
        let statuses = match protocol {
            None => [0, 1, 1, 2],
            Some(Protocol::Testlib) => [0, 1, 2, 3],
            Some(Protocol::Kattis) => [42, 43, 43, 2],
        };
        Exit(statuses[self as usize])
    }
}

struct Files {
    input: Source,
    output: Source,
    answer: Option<Source>,
    report: Option<PathBuf>,
}

impl Files {
    fn new(args: &CheckArgs) -> Result<Self, String> {
        let (input, output, answer, report) = match (args.protocol, &args.paths[..]) {
            (Some(Protocol::Kattis), [input, answer, feedback, ..]) => {
                (input, Path::new("-"), Some(answer), Some(feedback.join("judgemessage.txt")))
            }
            (None | Some(Protocol::Testlib), [input, output]) => {
                (input, output.as_path(), None, None)
            }
            (None | Some(Protocol::Testlib), [input, output, answer]) => {
                (input, output.as_path(), Some(answer), None)
            }
            (Some(Protocol::Testlib), [input, output, answer, report]) => {
                (input, output.as_path(), Some(answer), Some(report.clone()))
            }
            _ => return Err(format!("the wrong number of arguments\nUsage: {USAGE}")),
        };
        let files = Self {
            input: Source::named(input),
            output: Source::named(output),
            answer: answer.map(|path| Source::named(path)),
            report,
        };
        match files.inputs().filter(|source| source.is_stdin()).count() {
            0 | 1 => Ok(files),
            _ => Err("only one file can be standard input".into()),
        }
    }

    fn inputs(&self) -> impl Iterator<Item = &Source> {
        [&self.input, &self.output].into_iter().chain(&self.answer)
    }

    fn write_report(&self, text: &str) -> Fallible {
        let Some(path) = &self.report else { return Ok(()) };
        FileSet::write_one(Destinations::new(self.inputs()).create(path)?.with(text.as_bytes())?)
    }
}

/// The report as testlib's `-appes` has it. Everything past ASCII is escaped, so it is true to its
/// declared encoding.
fn xml_report(mark: CheckResult, details: &str) -> String {
    let outcome = ["accepted", "wrong-answer", "presentation-error", "fail"][mark as usize];
    let escape = |character: char| match character {
        '&' | '<' | '>' | '"' | '\u{7F}'.. => format!("&#{};", u32::from(character)),
        _ => character.to_string(),
    };
    let text: String = details.chars().map(escape).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"{outcome}\">{text}</result>\n"
    )
}

pub fn run(args: &CheckArgs, judge: &ProtocolArguments) -> Result<Exit, Failure> {
    let threads = args.threads.get();
    let pipeline = args.problem.pipeline(&threads);
    let check = Check {
        problem: args.problem.tools(),
        pipeline: &pipeline,
        wants_cases: args.save.is_some(),
    };
    let strictness = if args.exact { Strictness::all(true) } else { judge.strictness };
    match (args.protocol, Files::new(args)) {
        (None, Ok(files)) => check_for_user(args, &check, files, strictness),
        (_, files) => check_for_judge(args, &check, files, strictness, judge),
    }
}

/// Checks one file, and reports as another tool expects. Bad usage comes here too.
fn check_for_judge(
    args: &CheckArgs,
    check: &Check<'_>,
    files: Result<Files, String>,
    strictness: Strictness,
    judge: &ProtocolArguments,
) -> Result<Exit, Failure> {
    let (mut mark, details) = match &files {
        Ok(files) => {
            Destinations::protect_from_stdout(files.inputs())?;
            mark_files(files, args.protocol, check, strictness)
        }
        Err(usage) => (CheckResult::JuryFault, usage.clone()),
    };
    let mut message = format!("{} {details}", mark.heading());
    let report = match args.protocol {
        Some(Protocol::Testlib) if judge.is_report_xml => xml_report(mark, &details),
        Some(Protocol::Testlib) => details,
        _ => format!("{message}\n"),
    };
    if let Ok(Err(fault)) = files.map(|files| files.write_report(&report)) {
        mark = CheckResult::JuryFault;
        message = format!("FAIL {}", fault.brief());
    }
    note(message);
    Ok(mark.exit(args.protocol))
}

fn mark_files(
    files: &Files,
    protocol: Option<Protocol>,
    check: &Check<'_>,
    strictness: Strictness,
) -> (CheckResult, String) {
    let words = check.problem.words;
    let output = match files.output.bytes() {
        Ok(bytes) => AnswerChecker::of_output(words, strictness, bytes),
        // Under testlib, a solution that wrote no file has produced malformed output.
        Err(error) if protocol == Some(Protocol::Testlib) => AnswerChecker::new(words, Err(error)),
        Err(error) => return cannot_read(&files.output, &error),
    };
    // A Kattis package must have an answer file, but may leave it empty.
    let is_left_empty =
        |answer: &Source| protocol == Some(Protocol::Kattis) && answer.size() == Some(0);
    let answer = files.answer.as_ref().filter(|answer| !is_left_empty(answer));
    check.run(&files.input, output, answer, &mut drop)
}

fn cannot_read(output: &Source, error: &io::Error) -> (CheckResult, String) {
    (CheckResult::JuryFault, format!("cannot read {output}: {error}"))
}

fn check_for_user(
    args: &CheckArgs,
    check: &Check<'_>,
    files: Files,
    strictness: Strictness,
) -> Result<Exit, Failure> {
    let inputs = args.folders.sources(&args.paths[..1], SUITES)?;
    let (outputs, _) = folder::expand(&args.paths[1..2], OUTPUTS, true);
    let others = outputs.iter().chain(&files.answer);
    Destinations::protect_from_stdout(others.clone())?;
    let inputs = FileGroup { root: files.input.path(), files: &inputs };
    let outputs = FileGroup { root: files.output.path(), files: &outputs };
    let is_set = is_folder_or_archive(&inputs) || is_folder_or_archive(&outputs);
    let paired =
        if is_set { pair_sets(&inputs, &outputs, &files)? } else { vec![outputs.files.first()] };

    let destinations = Destinations::new(inputs.files.iter().chain(others));
    let mut collector =
        Collector::new(args.problem.tools(), args.format, args.save.as_deref(), destinations)?;
    let mut worst = CheckResult::Right;
    let mut failed_files = 0;
    for (input, output) in inputs.files.iter().zip(paired) {
        let mut collect = |disagreement| collector.add(input, disagreement);
        let (mark, details) =
            mark_pair(check, (input, output), files.answer.as_ref(), strictness, &mut collect);
        worst = worst.max(mark);
        failed_files += usize::from(mark != CheckResult::Right);
        if !is_set {
            collector.say(mark, &details);
        } else if mark != CheckResult::Right {
            collector.say(mark, &format!("{input}: {details}"));
        }
    }
    if is_set {
        let all = counted(inputs.files.len(), "file");
        collector.say(
            worst,
            &if failed_files == 0 { all } else { format!("in {failed_files} of {all}") },
        );
    }
    Ok(worst.exit(None).max(collector.finish(worst)))
}

fn is_folder_or_archive(group: &FileGroup<'_>) -> bool {
    group.root.is_dir() || group.files.iter().any(|file| file.path() != group.root)
}

fn pair_sets<'a>(
    inputs: &FileGroup<'_>,
    outputs: &'a FileGroup<'_>,
    files: &Files,
) -> Result<Vec<Option<&'a Source>>, Failure> {
    if files.answer.is_some() {
        return Err(Failure::new(
            "ANSWER is for a single input, and not for a folder or an archive",
        ));
    } else if !is_folder_or_archive(outputs) {
        let message =
            format!("{} has several inputs, so OUTPUT must be a folder or an archive", files.input);
        return Err(Failure::new(message));
    }
    // An archive that stands for itself among its members is damaged, and may have lost outputs.
    let damage =
        outputs.files.iter().find(|file| file.path() == outputs.root && !outputs.root.is_dir());
    if let Some(Err(error)) = damage.map(Source::bytes) {
        return Err(Box::new(Diagnostic::unreadable(error).within(shown(outputs.root))).into());
    }
    Ok(pair(inputs, outputs))
}

fn mark_pair(
    check: &Check<'_>,
    (input, output): (&Source, Option<&Source>),
    answer: Option<&Source>,
    strictness: Strictness,
    collect: &mut (dyn FnMut(Disagreement) + Send),
) -> (CheckResult, String) {
    let words = check.problem.words;
    let Some(output) = output else {
        let nothing = AnswerChecker::new(words, Err(ErrorKind::NotFound.into()));
        return match check.run(input, nothing, answer, collect) {
            (CheckResult::Malformed, _) => (CheckResult::Malformed, "it has no output".into()),
            fault => fault,
        };
    };
    let checker = match output.bytes().map(unpack) {
        Err(error) => return cannot_read(output, &error),
        Ok(Err(error)) => AnswerChecker::new(words, Err(error)),
        Ok(Ok((_, bytes))) => AnswerChecker::of_output(words, strictness, bytes),
    };
    check.run(input, checker, answer, collect)
}
