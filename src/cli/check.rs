use std::fs;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use crate::input::source::{Source, text_of};
use crate::pipeline::{Pipeline, Problem};
use crate::testing::check::{AnswerChecker, Flaw};

use crate::cli::console::{Exit, Failure, Output, counted, note};
use crate::cli::options::{ProblemOption, Protocol, ThreadsOption, with_problem};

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

#[derive(Clone, Copy)]
enum Mark {
    Right,
    Wrong,
    Malformed,
    JuryFault,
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
        Ok(files) => with_problem!(args.problem, |problem| check(problem, files, args)),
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
        let mut output = Output::new()?;
        exit = exit.max(Exit::of(writeln!(output, "{message}").and_then(|()| output.flush())));
    }
    Ok(exit)
}

fn check<P: Problem>(problem: &P, files: &Files, args: &Args) -> (Mark, String) {
    let output = match files.output.open() {
        Ok(file) => text_of(file),
        // Under testlib, a solution that wrote no file has produced malformed output.
        Err(error) if args.protocol == Some(Protocol::Testlib) => Err(error),
        Err(error) => return (Mark::JuryFault, format!("cannot read {}: {error}", files.output)),
    };
    let (mut output, mut answer) = (
        AnswerChecker::new(output),
        files.answer.as_ref().map(|source| AnswerChecker::new(source.text())),
    );
    let (mut cases, mut fault, mut warnings) = (0, None, String::new());
    Pipeline::new(problem, &args.threads.get()).run(
        std::slice::from_ref(&files.input),
        |judged| judged.verdicts.to_vec(),
        |report| {
            cases += report.totals.cases;
            answer.iter_mut().chain([&mut output]).for_each(|checker| checker.mark(&report.output));
            for diagnostic in report.diagnostics {
                if diagnostic.is_error() {
                    fault = Some(diagnostic)
                } else {
                    warnings += &format!("\n{diagnostic}")
                }
            }
            ControlFlow::Continue(())
        },
    );

    let describe = |flaws: &[Flaw]| {
        flaws.iter().map(|flaw| flaw.describe(P::WORDS, cases)).collect::<Vec<_>>().join("; ")
    };
    if let Some(fault) = fault {
        return (Mark::JuryFault, format!("the input is at fault\n{fault}"));
    } else if cases == 0 {
        return (Mark::JuryFault, format!("the input {} is empty", files.input));
    }
    if let (Some(source), Some(flaws)) =
        (&files.answer, answer.map(AnswerChecker::finish).filter(|flaws| !flaws.is_empty()))
    {
        return (
            Mark::JuryFault,
            format!("the jury's answer {source} is at fault: {}", describe(&flaws)),
        );
    }
    let flaws = output.finish();
    let (mark, details) = match flaws.first() {
        None => (Mark::Right, counted(cases, P::WORDS.case)),
        Some(Flaw::Wrong { .. }) => (Mark::Wrong, describe(&flaws)),
        Some(_) => (Mark::Malformed, describe(&flaws)),
    };
    (mark, details + &warnings)
}
