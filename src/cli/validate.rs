use std::io::Write;
use std::path::{Path, PathBuf};

use super::console::{self, Exit, Failure, Output};
use super::hint;
use super::options::protocol::{Protocol, ProtocolArguments};
use super::options::{FolderOption, ProblemOption};
use crate::common::diagnostic::Diagnostic;
use crate::tools::files::folder::SUITES;
use crate::tools::files::{Destinations, FileSet};
use crate::tools::problems::validate::{read_start, validate};

/// What testlib's marked-up copy of a test starts with.
const MARKUP_HEADER: &[u8] = b"MU\xF3\x01";

const EXAMPLES: &str = "\
Exit status: 0 valid, 1 invalid. With testlib, 0 and 3. With kattis, 42 and 43.

Examples:
  twixt validate tests/
  twixt validate --protocol kattis < secret.in";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(skip)]
pub struct ValidateArgs {
    /// Files, or folders or archives of them [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    folders: FolderOption,
    /// Use another tool's arguments and exit statuses
    #[arg(long, value_enum)]
    protocol: Option<Protocol>,
    #[command(flatten)]
    problem: ProblemOption,
}

pub fn run(args: &ValidateArgs, judge: &ProtocolArguments) -> Result<Exit, Failure> {
    let exit = validate_all(args, judge)?;
    Ok(match (args.protocol, exit) {
        (Some(Protocol::Testlib), Exit::FINDING | Exit::FAULT) => Exit(3),
        (Some(Protocol::Kattis), Exit::SUCCESS) => Exit(42),
        (Some(Protocol::Kattis), Exit::FINDING) => Exit(43),
        _ => exit,
    })
}

fn validate_all(args: &ValidateArgs, judge: &ProtocolArguments) -> Result<Exit, Failure> {
    let mut output = Output::new()?;
    let mut worst = Exit::SUCCESS;
    let sources = args.folders.sources(&args.paths, SUITES)?;
    let mut text = Vec::new();
    for source in &sources {
        let read = source.bytes().and_then(read_start).map(|start| text = start);
        let (exit, word, mut complaints) =
            match read.map(|()| validate(args.problem.tools().file.validator, &text)) {
                Ok(complaints) if complaints.is_empty() => (Exit::SUCCESS, "valid", complaints),
                Ok(complaints) => (Exit::FINDING, "invalid", complaints),
                Err(error) => (Exit::FAULT, "unreadable", vec![Diagnostic::unreadable(error)]),
            };
        if let (Exit::FINDING, Some(first)) = (exit, complaints.first_mut()) {
            first.help = hint::other_problem(args.problem.get(), &text);
        }
        // The exit status is the result, so it must not depend on who is still listening.
        for complaint in complaints {
            let _ = output.report([&complaint.within(source)]);
        }
        if args.protocol.is_none() {
            let _ = writeln!(output, "{source}: {word}");
        }
        worst = worst.max(exit);
    }
    // These are the reports of a testlib validator that names no variables and marks no cases.
    let markup = [MARKUP_HEADER, &text].concat();
    for (path, contents) in [(&judge.overview_log, &[][..]), (&judge.markup, &markup)] {
        if let (Some(path), Exit::SUCCESS) = (path, worst) {
            write_report(path, contents, Destinations::new(&sources))?;
        }
    }
    Ok(worst.max(Exit::of(output.flush())))
}

fn write_report(
    path: &Path,
    contents: &[u8],
    mut destinations: Destinations,
) -> Result<(), Failure> {
    match path.to_str() {
        Some("stdout") => Ok(console::print(contents)?),
        Some("stderr") => Ok(std::io::stderr().write_all(contents)?),
        _ => Ok(FileSet::write_one(destinations.create(path)?.with(contents)?)?),
    }
}
