//! The arguments of `check`, the files that they name, and its exit statuses.

use std::path::{Path, PathBuf};

use crate::cli::console::Exit;
use crate::cli::options::protocol::Protocol;
use crate::cli::options::{FolderOption, OutputFormat, ProblemOption, ThreadsOption};
use crate::suite::input::decode::decompressed;
use crate::tools::checking::answers::{AnswerChecker, Strictness};
use crate::tools::checking::check::CheckResult;
use crate::tools::files::source::Source;
use crate::tools::problems::Words;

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
    pub paths: Vec<PathBuf>,
    /// Use another tool's arguments and exit statuses
    #[arg(long, value_enum)]
    pub protocol: Option<Protocol>,
    /// Require exact letter case, and one line feed after each answer
    #[arg(long)]
    pub exact: bool,
    /// With jsonl, print a row for each wrong dataset
    #[arg(long, value_enum, default_value_t, conflicts_with = "protocol")]
    pub format: OutputFormat,
    /// Write the wrong datasets to this file, as a suite
    #[arg(long, value_name = "FILE", conflicts_with = "protocol")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub folders: FolderOption,
    #[command(flatten)]
    pub problem: ProblemOption,
    #[command(flatten)]
    pub threads: ThreadsOption,
}

impl CheckResult {
    pub(in crate::cli) const fn heading(self) -> &'static str {
        ["ok", "wrong answer", "wrong output format", "FAIL"][self as usize]
    }

    pub(in crate::cli) const fn exit(self, protocol: Option<Protocol>) -> Exit {
        let statuses = match protocol {
            None => [0, 1, 1, 2],
            Some(Protocol::Testlib) => [0, 1, 2, 3],
            Some(Protocol::Kattis) => [42, 43, 43, 2],
        };
        Exit(statuses[self as usize])
    }
}

pub struct Files {
    pub input: Source,
    pub output: Source,
    pub answer: Option<Source>,
    pub report: Option<PathBuf>,
}

impl Files {
    pub fn new(args: &CheckArgs) -> Result<Self, String> {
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

    pub fn inputs(&self) -> impl Iterator<Item = &Source> {
        [&self.input, &self.output].into_iter().chain(&self.answer)
    }
}

/// A solver's output, ready to be marked, or else the result of being unable to read it. Another tool's
/// judge would not decompress an output, so only with no protocol is that done.
pub fn open_output(
    output: &Source,
    protocol: Option<Protocol>,
    words: Words,
    strictness: Strictness,
) -> Result<AnswerChecker<'static>, (CheckResult, String)> {
    let text = match (output.bytes(), protocol) {
        (Ok(bytes), None) => decompressed(bytes).map(|(_, text)| text),
        // Under testlib, a solution that wrote no file has produced malformed output.
        (bytes @ Ok(_), _) | (bytes, Some(Protocol::Testlib)) => bytes,
        (Err(error), _) => {
            return Err((CheckResult::JuryFault, format!("cannot read {output}: {error}")));
        }
    };
    Ok(match text {
        Ok(text) => AnswerChecker::of_output(words, strictness, text),
        Err(error) => AnswerChecker::new(words, Err(error)),
    })
}
