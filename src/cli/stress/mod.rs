//! `stress`: its arguments, and the loop that solvers and adapters share.

mod adapter;
mod solver;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::cli::adapter_options::AdapterOptions;
use crate::cli::console::{Exit, Failure, note, print_styled};
use crate::cli::options::{FolderOption, ProblemOption, SeedOption};
use crate::cli::shape_options::ShapeOptions;
use crate::cli::solver_messages::build_messages;
use crate::cli::solver_options::{SolverOptions, in_workspace, parse_seconds};
use crate::suite::diagnostic::Fallible;
use crate::tools::files::source::Source;
use crate::tools::files::{AtomicFile, Destinations};
use crate::tools::running::failure::FailureKind;
use crate::tools::running::launch::Launch;
use crate::tools::running::process::Workspace;
use crate::tools::running::solver::Solver;

const EXAMPLES: &str = "\
Exit status: 0 the solver passed, 1 it failed, 2 it could not be run.

Examples:
  twixt stress solver.cpp
  twixt stress --rounds 1000 --timeout 0.5 --save bug.in -- python3 solver.py
  twixt stress --tests failing.in --shrink-time 60 Main.java
  twixt stress --records --size 5..24 --own-links cross --swap -- node adapter.js";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(skip)]
pub struct StressArgs {
    /// The solver: a source file, a folder, a zip or a command, which reads standard input and prints its answers
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    seed: SeedOption,
    /// How many generated files to try. The test set comes first, unless --shape or --size is given
    #[arg(long, value_name = "K", default_value_t = 200, value_parser = clap::value_parser!(u64).range(..=u64::MAX >> 8))]
    rounds: u64,
    #[command(flatten)]
    games: ShapeOptions,
    /// Try these tests, and nothing generated
    #[arg(long, value_name = "PATH", conflicts_with_all = ["seed", "rounds", "shape", "size", "records"])]
    tests: Vec<PathBuf>,
    #[command(flatten)]
    folders: FolderOption,
    #[command(flatten)]
    solver: SolverOptions,
    /// How long to spend on shrinking a failure
    #[arg(long, value_name = "SECONDS", default_value = "8", value_parser = parse_seconds)]
    shrink_time: Duration,
    /// Where to save the shrunk failure [default: twixt-failure.in, or twixt-failure.txt with --records]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemOption,
    #[command(flatten)]
    adapter: AdapterOptions,
    /// End some games in an illegal move, to which the engine must reply {"illegal": true}
    #[arg(long, requires = "records")]
    illegal_moves: bool,
    /// Let the engine call a game drawn once neither player can connect
    #[arg(long, requires = "records")]
    early_draws: bool,
}

impl StressArgs {
    fn save_path(&self) -> &Path {
        let usual = if self.adapter.records { "twixt-failure.txt" } else { "twixt-failure.in" };
        self.save.as_deref().unwrap_or(usual.as_ref())
    }
}

pub fn run(args: &StressArgs) -> Result<Exit, Failure> {
    if args.adapter.records {
        let games = args.adapter.games(&args.games, || args.seed.get())?;
        return in_workspace(|workspace| adapter::stress(args, workspace, games));
    } else if args.games.are_given() && !args.problem.is_twixt() {
        return Err(Failure::new("--size and --shape are for Twixt only"));
    }
    let games = args.games.contest_games()?;
    in_workspace(|workspace| solver::stress(args, workspace, &games))
}

/// Where a failure is saved, and the files that saving it must leave alone.
struct SaveFile {
    file: AtomicFile,
    destinations: Destinations,
}

/// Builds the solver. The file for a failure is made first, so that a bad path costs no time.
fn prepare(
    args: &StressArgs,
    workspace: &Workspace,
    tests: &[Source],
) -> Result<(Launch, SaveFile), Failure> {
    let solver = Solver::of_words(&args.command, !args.solver.unconfined)?;
    args.solver.warn_about(std::slice::from_ref(&solver));
    let named_files =
        Vec::from_iter(solver.command.iter().map(|word| Source::named(word.as_ref())));
    let mut destinations = Destinations::new(named_files.iter().chain(tests));
    let save = SaveFile { file: destinations.create(args.save_path())?, destinations };
    let built = args.solver.builder(workspace).build(&solver, 0)?.built;
    let launch = built.map_err(|messages| {
        Failure::new(format!("the build failed:\n{}", build_messages(&messages).trim_end()))
    })?;
    Ok((launch, save))
}

/// A solver or an adapter, with the rounds that it has yet to be tried on.
trait Subject {
    /// All that is known of a failure before shrinking.
    type Found;

    fn try_next_round(&mut self) -> Result<Round<Self::Found>, Failure>;

    /// Shrinks a failure and saves it. An interruption still saves the smallest one so far.
    fn shrink(self, found: Self::Found, save: SaveFile) -> Finding;

    /// What to say when no round has failed.
    fn conclude(self) -> (String, Exit);
}

enum Round<Found> {
    Passed,
    Failed { origin: String, kind: FailureKind, found: Found },
    NoneLeft,
}

struct Finding {
    report: String,
    /// The end of the report, which is true only if the failure could be saved.
    about_saved_file: String,
    saved: Fallible,
}

fn try_until_failure(mut subject: impl Subject, save: SaveFile) -> Result<Exit, Failure> {
    let mut has_passed_any = false;
    let found = loop {
        match subject.try_next_round()? {
            Round::Passed => has_passed_any = true,
            Round::Failed { origin, kind, found } => {
                note(format_args!("{origin}: {kind}; shrinking"));
                break found;
            }
            Round::NoneLeft if has_passed_any => {
                let (summary, exit) = subject.conclude();
                return Ok(exit.max(Exit::of(print_styled(&summary))));
            }
            Round::NoneLeft => return Err(Failure::new("there was nothing to try")),
        }
    };
    let Finding { mut report, about_saved_file, saved } = subject.shrink(found, save);
    if saved.is_ok() {
        report += &about_saved_file;
    }
    let printed = Exit::of(print_styled(&report));
    Ok(saved.map(|()| Exit::FINDING.max(printed))?)
}
