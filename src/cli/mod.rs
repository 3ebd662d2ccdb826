//! The `twixt` command: it parses arguments and prints results, and leaves the work to `tools`. Each
//! subcommand has a file or a folder, and `options` has the arguments that several share.

mod audit;
mod check;
mod console;
mod generate;
mod hint;
mod judge;
mod options;
mod progress;
mod replay;
#[cfg(unix)]
mod run;
mod show;
#[cfg(unix)]
mod solver_messages;
#[cfg(unix)]
mod stress;
mod validate;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::console::{Exit, Failure};
use self::options::protocol::{Protocol, ProtocolArguments};
use crate::common::characters::printable;
use crate::tools::system::signals;

const EXAMPLES: &str = "\
Examples:
  twixt < connect.in                      One verdict a line: a contest solution
  twixt gen --test-set --out tests/       All the tests that a contest needs
  twixt audit tests/                      Which mistakes would these tests let through?
  twixt stress solver.cpp                 Find a failure, shrink it and draw it
  twixt run submissions/                  Mark or benchmark many solvers
  twixt show connect.in --game 3          Draw a game and say why it has its verdict
  twixt replay games.tsgf                 Results of real games

Exit status: 0 all well, 1 a finding, 2 bad usage, unreadable input or an illegal game.";

/// Judges Twixt games in bulk: given a list of moves, did the last one win?
///
/// With no command, it judges.
#[derive(Parser)]
#[command(name = "twixt", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    judge: judge::JudgeArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Print a verdict for each dataset, in order
    Judge(judge::JudgeArgs),
    /// Generate a legal suite
    Gen(generate::GenArgs),
    /// Hold a file to the contest's exact limits and layout
    Validate(validate::ValidateArgs),
    /// Mark a contestant's output
    Check(check::CheckArgs),
    /// Report which known mistakes a suite would let through
    Audit(audit::AuditArgs),
    /// Run a solver until it fails, then shrink the failure
    #[cfg(unix)]
    Stress(stress::StressArgs),
    /// Mark or benchmark many solvers on many tests
    #[cfg(unix)]
    Run(run::RunArgs),
    /// Draw a dataset or a game record
    Show(show::ShowArgs),
    /// Report the results of real game records
    Replay(replay::ReplayArgs),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  twixt completions bash > ~/.local/share/bash-completion/completions/twixt"
    )]
    Completions { shell: clap_complete::Shell },
}

fn completions(shell: clap_complete::Shell) -> Result<Exit, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "twixt", &mut script);
    console::print(&script)?;
    Ok(Exit::SUCCESS)
}

/// After the first word of a solver, `stress` leaves every word to that solver. But if one of them
/// is a flag of its own, and no `--` came first, then it reads them all as its own.
fn parse(arguments: &[OsString]) -> Result<Cli, clap::Error> {
    let mut command = Cli::command();
    let is_stress = arguments.get(1).is_some_and(|first| first == "stress");
    if let Some(stress) = command.find_subcommand("stress").filter(|_| is_stress) {
        let is_own_flag = |word: &OsString| {
            let word = word.to_string_lossy();
            let name = word.strip_prefix("--").and_then(|flag| flag.split('=').next());
            name.is_some() && stress.get_arguments().any(|own| own.get_long() == name)
        };
        let matches = command.clone().try_get_matches_from(arguments)?;
        let solver = matches.subcommand().and_then(|(_, stress)| stress.get_raw("command"));
        let (before, solver) =
            arguments.split_at(arguments.len() - solver.map_or(0, |it| it.len()));
        if before.last().is_none_or(|last| last != "--") && solver.iter().any(is_own_flag) {
            let stop_at_flags = |words: clap::Arg| words.trailing_var_arg(false);
            command = command.mut_subcommand("stress", |it| it.mut_arg("command", stop_at_flags));
        }
    }
    Cli::from_arg_matches(&command.try_get_matches_from(arguments)?)
}

/// Prints the help or the usage error. Clap quotes arguments as they are, so it is given them again
/// with everything escaped that could steer a terminal.
fn report_usage(error: clap::Error, arguments: &[OsString], judge: &ProtocolArguments) -> Exit {
    let escaped = arguments.iter().map(|argument| printable(argument.as_encoded_bytes()));
    let error = parse(&Vec::from_iter(escaped.map(OsString::from))).err().unwrap_or(error);
    if error.use_stderr() && judge.protocol == Some(Protocol::Testlib) {
        console::note(format_args!("FAIL {}", error.render().to_string().trim_end()));
    } else {
        let _ = error.print();
    }
    if error.use_stderr() { Exit::FAULT } else { Exit::SUCCESS }
}

fn run(cli: Cli, judge: &ProtocolArguments) -> Result<Exit, Failure> {
    match cli.command.unwrap_or(Command::Judge(cli.judge)) {
        Command::Judge(args) => judge::run(&args),
        Command::Gen(args) => generate::run(&args),
        Command::Validate(args) => validate::run(&args, judge),
        Command::Check(args) => check::run(&args, judge),
        Command::Audit(args) => audit::run(&args),
        #[cfg(unix)]
        Command::Stress(args) => stress::run(&args),
        #[cfg(unix)]
        Command::Run(args) => run::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Completions { shell } => completions(shell),
    }
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    #[cfg(unix)]
    if arguments
        .get(1)
        .is_some_and(|first| first == crate::tools::running::executing::supervisor::MODE)
    {
        return u8::from(
            crate::tools::running::executing::supervisor::main(&arguments[2..]).is_err(),
        )
        .into();
    }
    signals::survive_file_size_limit();
    let judge = ProtocolArguments::extract(&mut arguments);
    // Under testlib 2 would blame the contestant, and every fault of ours is 3.
    let own_fault = |exit| match (exit, judge.protocol) {
        (Exit::FAULT, Some(Protocol::Testlib)) => Exit(3),
        _ => exit,
    };
    let exit = match (hint::mistyped_command(&arguments, Cli::command), parse(&arguments)) {
        (Some(mistake), _) => mistake.report(),
        (None, Err(error)) => own_fault(report_usage(error, &arguments, &judge)),
        (None, Ok(cli)) => run(cli, &judge).unwrap_or_else(|failure| own_fault(failure.report())),
    };
    exit.0.into()
}
