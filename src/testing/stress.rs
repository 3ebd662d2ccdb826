//! Runs a solver on files until it fails, and shrinks the failure.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use super::failure::SolverFailure;
use super::mistake::Mistake;
use super::problem::{Answers, Problem, file_text};
use super::process::{RunError, Workspace};
use super::shrink::shrink;
use super::trial::{Conditions, Trial};

pub struct Stress<'a, P> {
    pub workspace: &'a Workspace,
    pub command: &'a [OsString],
    pub conditions: Conditions,
    /// The known mistakes that fit every answer so far.
    pub suspects: Vec<Mistake<P>>,
}

/// The smallest file found on which a solver fails in some way.
pub struct Shrunk<P> {
    pub file: Answers<P>,
    pub failure: SolverFailure,
    /// Whether shrinking ran out of time, or was interrupted, with attempts still to make.
    pub is_cut_short: bool,
}

impl<P: Problem> Stress<'_, P> {
    pub fn try_file(&mut self, file: &[(P, bool)]) -> Result<Trial, RunError> {
        let input = self.workspace.path("input");
        std::fs::write(&input, file_text(file)).map_err(RunError::TemporaryFolder)?;
        let (test, verdicts) =
            ((&*input, file.len() as u64), file.iter().map(|&(_, answer)| answer.into()));
        let trial =
            self.conditions.try_solver(self.workspace, self.command, P::WORDS, test, verdicts)?;
        self.suspects.retain_mut(|mistake| mistake.fits(file, &trial.answers));
        Ok(trial)
    }

    /// It starts no new attempt after `time`.
    pub fn shrink(
        &mut self,
        file: Answers<P>,
        failure: SolverFailure,
        time: Duration,
    ) -> Shrunk<P> {
        let (start, kind) = (Instant::now(), failure.kind);
        let suspect = failure.case.map_or(file.len(), |case| case as usize) - 1;
        let (mut failed, mut is_cut_short) = (vec![(file.clone(), failure)], false);
        let smallest = shrink(file, suspect, |file| {
            let trial = (start.elapsed() < time).then(|| self.try_file(file).ok()).flatten();
            is_cut_short |= trial.is_none();
            let same = trial?.failure.filter(|failure| failure.kind == kind);
            Some(same.map(|failure| failed.push((file.to_vec(), failure))).is_some())
        });
        let (file, failure) =
            failed.into_iter().rfind(|(file, _)| *file == smallest).expect("it failed");
        Shrunk { file, failure, is_cut_short }
    }
}
