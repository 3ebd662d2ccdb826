//! The loop that solvers and adapters share: try rounds, and shrink and save the first failure.

use super::args::StressArgs;
use crate::cli::console::{Exit, Failure, note, print_styled};
use crate::cli::solver_messages::build_messages;
use crate::suite::diagnostic::Fallible;
use crate::tools::files::source::Source;
use crate::tools::files::{AtomicFile, Destinations};
use crate::tools::running::failure::FailureKind;
use crate::tools::running::launch::Launch;
use crate::tools::running::process::Workspace;
use crate::tools::running::solver::Solver;

/// Where a failure is saved, and the files that saving it must leave alone.
pub struct SaveFile {
    pub file: AtomicFile,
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

/// A solver or an adapter, with the rounds that it has yet to be tried on.
pub trait Subject {
    /// All that is known of a failure before shrinking.
    type Found;

    fn try_next_round(&mut self) -> Result<Round<Self::Found>, Failure>;

    /// Shrinks a failure and saves it. An interruption still saves the smallest one so far.
    fn shrink(self, found: Self::Found, save: SaveFile) -> Finding;

    /// What to say when no round has failed.
    fn conclude(self) -> (String, Exit);
}

pub enum Round<Found> {
    Passed,
    Failed { origin: String, kind: FailureKind, found: Found },
    NoneLeft,
}

pub struct Finding {
    pub report: String,
    /// The end of the report, which is true only if the failure could be saved.
    pub about_saved_file: String,
    pub saved: Fallible,
}

pub fn try_until_failure(mut subject: impl Subject, save: SaveFile) -> Result<Exit, Failure> {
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
