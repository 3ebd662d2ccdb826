//! `stress`: differential fuzzing of a solver or an engine, against this crate's own answers.

mod args;
mod engine;
mod progress;
mod report;
mod solver;

use std::time::Duration;

pub use self::args::StressArgs;
use super::console::{self, Exit, Failure};
use super::options::solver::in_workspace;
use super::solver_messages::build_messages;
use crate::tools::files::source::Source;
use crate::tools::files::{Destinations, SpooledFile};
use crate::tools::running::executing::workspace::Workspace;
use crate::tools::running::submissions::solver::Solver;
use crate::tools::stress::StressSettings;

pub fn run(args: &StressArgs) -> Result<Exit, Failure> {
    in_workspace(|workspace| match args.engine_test.records {
        true => engine::stress(args, workspace),
        false => solver::stress(args, workspace),
    })
}

/// Builds the solver. The file for a failure is made first, so that a bad path costs no time. It
/// comes with the files that saving it must leave alone.
fn prepare<'a>(
    args: &StressArgs,
    workspace: &'a Workspace,
    tests: &[Source],
) -> Result<(StressSettings<'a>, SpooledFile, Destinations), Failure> {
    let solver = Solver::of_words(&args.command, !args.solver.unconfined)?;
    let builder = args.solver.builder(workspace);
    builder.warn_about(std::slice::from_ref(&solver), console::report);
    let named_files =
        Vec::from_iter(solver.command.iter().map(|word| Source::named(word.as_ref())));
    let mut destinations = Destinations::new(named_files.iter().chain(tests));
    let save = destinations.create(args.save_path())?;
    let launch = builder.build(&solver, 0)?.built.map_err(|messages| {
        Failure::new(format!("the build failed:\n{}", build_messages(&messages).trim_end()))
    })?;
    let settings = StressSettings {
        workspace,
        launch,
        conditions: args.solver.conditions(args.jobs.into()),
        rounds: args.rounds(),
        time: args.time.unwrap_or(Duration::MAX),
        shrink_time: args.shrink_time,
    };
    Ok((settings, save, destinations))
}
