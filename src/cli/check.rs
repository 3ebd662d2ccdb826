use std::path::{Path, PathBuf};

use super::console::{self, Exit, Failure, note};
use super::options::{ProblemOption, ThreadsOption};
use super::protocol::{Protocol, ProtocolArguments};
use crate::contest::checking::answers::{AnswerChecker, Strictness};
use crate::contest::checking::check::{CheckResult, check};
use crate::diagnostic::Fallible;
use crate::files::source::Source;
use crate::files::{Destinations, FileSet};

const USAGE: &str = "twixt check [OPTIONS] INPUT OUTPUT [ANSWER]
       twixt check --protocol testlib INPUT OUTPUT ANSWER [REPORT [-appes]]
       twixt check --protocol kattis INPUT ANSWER FEEDBACK_DIR [FLAG]... < OUTPUT";

const HELP: &str = "\
Exit status: 0 right, 1 wrong, 2 a fault in INPUT or ANSWER.
With testlib: 0 right, 1 wrong, 2 malformed output, 3 a fault. With kattis: 42 right, 43 wrong.

Examples:
  ./solver < big.in | twixt check big.in -
  oj test --command ./solver --directory tests/ --judge-command 'twixt check'";

#[derive(clap::Args)]
#[command(override_usage = USAGE, after_help = HELP)]
#[group(skip)]
pub struct CheckArgs {
    /// The files, as the usage lines give them. INPUT is always judged, and ANSWER only verified
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Use another tool's arguments and exit statuses
    #[arg(long, value_enum)]
    protocol: Option<Protocol>,
    /// Require exact letter case, and one line feed after each answer
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    problem: ProblemOption,
    #[command(flatten)]
    threads: ThreadsOption,
}

impl CheckResult {
    const fn heading(self) -> &'static str {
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
    let files = Files::new(args);
    let strictness = if args.exact { Strictness::all(true) } else { judge.strictness };
    let (mut mark, details) = match &files {
        Ok(files) => {
            Destinations::protect_from_stdout(files.inputs())?;
            mark_files(files, args, strictness)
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
    let mut exit = mark.exit(args.protocol);
    if args.protocol.is_some() || matches!(mark, CheckResult::JuryFault) {
        note(message);
    } else {
        exit = exit.max(Exit::of(console::print((message + "\n").as_bytes())));
    }
    Ok(exit)
}

fn mark_files(files: &Files, args: &CheckArgs, strictness: Strictness) -> (CheckResult, String) {
    let problem = args.problem.tools();
    let output = match files.output.bytes() {
        Ok(bytes) => AnswerChecker::of_output(problem.words, strictness, bytes),
        // Under testlib, a solution that wrote no file has produced malformed output.
        Err(error) if args.protocol == Some(Protocol::Testlib) => {
            AnswerChecker::new(problem.words, Err(error))
        }
        Err(error) => {
            return (CheckResult::JuryFault, format!("cannot read {}: {error}", files.output));
        }
    };
    // A Kattis package must have an answer file, but may leave it empty.
    let is_left_empty =
        |answer: &Source| args.protocol == Some(Protocol::Kattis) && answer.size() == Some(0);
    let answer = files.answer.as_ref().filter(|answer| !is_left_empty(answer));
    check(problem, &files.input, output, answer, &args.problem.pipeline(&args.threads.get()))
}
