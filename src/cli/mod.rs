//! The `twixt` command. Each subcommand has a file, which holds its arguments too.

mod audit;
mod check;
mod console;
mod generate;
mod judge;
mod options;
mod progress;
mod replay;
mod show;
#[cfg(unix)]
mod stress;
mod validate;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use console::{Exit, Failure};

const EXAMPLES: &str = "\
Examples:
  twixt < connect.in                      One verdict a line: a contest solution
  twixt gen --strong > strong.in          A contest file that exposes every known mistake
  twixt audit tests/                      Which mistakes would these tests let through?
  twixt stress -- ./solver                Find a failure, shrink it and draw it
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
    judge: judge::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Print a verdict for each dataset, in order
    Judge(judge::Args),
    /// Generate a legal suite
    Gen(generate::Args),
    /// Hold a file to the contest's exact limits and layout
    Validate(validate::Args),
    /// Mark a contestant's output
    Check(check::Args),
    /// Report which known mistakes a suite would let through
    Audit(audit::Args),
    /// Run a solver until it fails, then shrink the failure
    #[cfg(unix)]
    Stress(stress::Args),
    /// Draw a dataset or a game record
    Show(show::Args),
    /// Report the results of real game records
    Replay(replay::Args),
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

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command.unwrap_or(Command::Judge(cli.judge)) {
        Command::Judge(args) => judge::run(&args),
        Command::Gen(args) => generate::run(&args),
        Command::Validate(args) => validate::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Audit(args) => audit::run(&args),
        #[cfg(unix)]
        Command::Stress(args) => stress::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Completions { shell } => completions(shell),
    };
    outcome.unwrap_or_else(Failure::report).0.into()
}
