use std::io::Write;
use std::path::PathBuf;

use crate::input::diagnostic::Diagnostic;
use crate::input::source::{SUITES, Source};
use crate::testing::problem::Problem;
use crate::testing::validate::validate;

use crate::cli::console::{Exit, Failure, Output};
use crate::cli::options::{ProblemOption, Protocol, with_problem};

const EXAMPLES: &str = "\
Exit status: 0 valid, 1 invalid. With testlib, 0 and 3. With kattis, 42 and 43.

Examples:
  twixt validate tests/
  twixt validate --protocol kattis < secret.in";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(skip)]
pub struct Args {
    /// Files, or folders of `.in` files [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Use another tool's exit statuses
    #[arg(long, value_enum)]
    protocol: Option<Protocol>,
    #[command(flatten)]
    problem: ProblemOption,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let exit = with_problem!(args.problem, validate_all(args))?;
    Ok(match (args.protocol, exit) {
        (Some(Protocol::Testlib), Exit::FINDING | Exit::FAULT) => Exit(3),
        (Some(Protocol::Kattis), Exit::SUCCESS) => Exit(42),
        (Some(Protocol::Kattis), Exit::FINDING) => Exit(43),
        _ => exit,
    })
}

fn validate_all<P: Problem>(args: &Args) -> Result<Exit, Failure> {
    let (mut output, mut worst) = (Output::new()?, Exit::SUCCESS);
    for source in Source::expand(&args.paths, SUITES) {
        let (exit, word, complaints) = match source.open().and_then(validate::<P>) {
            Ok(complaints) if complaints.is_empty() => (Exit::SUCCESS, "valid", complaints),
            Ok(complaints) => (Exit::FINDING, "invalid", complaints),
            Err(error) => (Exit::FAULT, "unreadable", vec![Diagnostic::unreadable(&error)]),
        };
        // The exit status is the result, so it must not depend on who is still listening.
        for complaint in complaints {
            let _ = output.report(&complaint.within(&source));
        }
        if args.protocol.is_none() {
            let _ = writeln!(output, "{source}: {word}");
        }
        worst = worst.max(exit);
    }
    Ok(worst.max(Exit::of(output.flush())))
}
