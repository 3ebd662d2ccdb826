//! `stress`: differential fuzzing of a solver or an engine, against this crate's own answers.

mod adapter;
mod args;
mod progress;
mod solver;
mod start_and_end;

pub use self::args::StressArgs;
use super::options::solver::in_workspace;
use crate::cli::console::{Exit, Failure};

pub fn run(args: &StressArgs) -> Result<Exit, Failure> {
    if args.adapter.records {
        let games = args
            .adapter
            .games(&args.games, || if args.tests.is_empty() { args.seed.get() } else { 0 })?;
        return in_workspace(|workspace| adapter::stress(args, workspace, games));
    } else if args.games.are_given() && !args.problem.is_twixt() {
        return Err(Failure::new("--size and --shape are for Twixt only"));
    }
    let games = args.games.contest_games()?;
    in_workspace(|workspace| solver::stress(args, workspace, &games))
}
