use std::fs;
use std::path::{Path, PathBuf};

use super::console::{self, Exit, Failure, note};
use super::options::{ProblemOption, Protocol, ThreadsOption, with_problem};
use crate::input::source::{Source, text_of};
use crate::testing::check::{Mark, check};
use crate::testing::problem::Problem;

const USAGE: &str = "twixt check [OPTIONS] INPUT OUTPUT [ANSWER]
       twixt check --protocol testlib INPUT OUTPUT ANSWER [REPORT]
       twixt check --protocol kattis INPUT ANSWER FEEDBACK_DIR < OUTPUT";

const HELP: &str = "\
Exit status: 0 right, 1 wrong, 2 a fault in INPUT or ANSWER.
With testlib: 0 right, 1 wrong, 2 malformed output, 3 a fault. With kattis: 42 right, 43 wrong.

Examples:
  ./solver < big.in | twixt check big.in -
  oj test --command ./solver --directory tests/ --judge-command 'twixt check'";

#[derive(clap::Args)]
#[command(override_usage = USAGE, after_help = HELP)]
#[group(skip)]
pub struct Args {
    /// The files, as the usage lines give them. INPUT is always judged, and ANSWER only verified
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Use another tool's arguments and exit statuses
    #[arg(long, value_enum)]
    protocol: Option<Protocol>,
    #[command(flatten)]
    problem: ProblemOption,
    #[command(flatten)]
    threads: ThreadsOption,
}

impl Mark {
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
    fn new(args: &Args) -> Result<Self, String> {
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
        let from_stdin = [&files.input, &files.output]
            .into_iter()
            .chain(&files.answer)
            .filter(|&source| *source == Source::Stdin);
        if from_stdin.count() > 1 {
            Err("only one file can be standard input".into())
        } else {
            Ok(files)
        }
    }
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let files = Files::new(args);
    let (mut mark, details) = match &files {
        Ok(files) => with_problem!(args.problem, mark_files(files, args)),
        Err(usage) => (Mark::JuryFault, usage.clone()),
    };
    let mut message = format!("{} {details}", mark.heading());
    if let Ok(Files { report: Some(path), .. }) = &files
        && let Err(error) = fs::write(path, format!("{message}\n"))
    {
        (mark, message) =
            (Mark::JuryFault, format!("FAIL cannot write {}: {error}", Source::File(path.clone())));
    }
    let mut exit = mark.exit(args.protocol);
    if args.protocol.is_some() || matches!(mark, Mark::JuryFault) {
        note(message);
    } else {
        exit = exit.max(Exit::of(console::print((message + "\n").as_bytes())));
    }
    Ok(exit)
}

fn mark_files<P: Problem>(files: &Files, args: &Args) -> (Mark, String) {
    let output = match files.output.open() {
        Ok(file) => text_of(file),
        // Under testlib, a solution that wrote no file has produced malformed output.
        Err(error) if args.protocol == Some(Protocol::Testlib) => Err(error),
        Err(error) => return (Mark::JuryFault, format!("cannot read {}: {error}", files.output)),
    };
    check::<P>(&files.input, output, files.answer.as_ref(), &args.threads.get())
}
