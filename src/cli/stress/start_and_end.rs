//! What solvers and adapters share: being built at the start, and the report at the end.

use super::args::StressArgs;
use crate::cli::console::{Exit, Failure, print_styled};
use crate::cli::solver_messages::build_messages;
use crate::common::diagnostic::Fallible;
use crate::tools::files::source::Source;
use crate::tools::files::{Destinations, SpooledFile};
use crate::tools::running::building::launch::Launch;
use crate::tools::running::executing::workspace::Workspace;
use crate::tools::running::submissions::solver::Solver;

/// Where a failure is saved, and the files that saving it must leave alone.
pub struct SaveFile {
    pub file: SpooledFile,
    pub destinations: Destinations,
}

/// Builds the solver. The file for a failure is made first, so that a bad path costs no time.
pub fn prepare(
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

pub struct Finding {
    pub report: String,
    /// The end of the report, which is true only if the failure could be saved.
    pub about_saved_file: String,
    pub saved: Fallible,
}

impl Finding {
    pub fn print(mut self) -> Result<Exit, Failure> {
        if self.saved.is_ok() {
            self.report += &self.about_saved_file;
        }
        let printed = Exit::of(print_styled(&self.report));
        Ok(self.saved.map(|()| Exit::FINDING.max(printed))?)
    }
}
