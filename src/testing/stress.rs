//! Runs a solver on files until it fails, and shrinks the failure.

use std::io;
use std::time::{Duration, Instant};

use super::answers::leading_answers;
use super::failure::SolverFailure;
use super::mistake::Mistake;
use super::problem::{Answers, Problem, file_text};
use super::process::{Ending, Solver};
use super::shrink::shrink;

/// After this long, the smallest failure so far is reported.
const SHRINKING_TIME: Duration = Duration::from_secs(8);

/// What stops a stress test before it has a result.
pub enum Halt {
    Interrupted { signal: u8 },
    CannotRun(io::Error),
}

pub struct Stress<'a, P> {
    solver: Solver<'a>,
    /// The known mistakes that fit every answer so far.
    pub suspects: Vec<Mistake<P>>,
    pub solver_time: Duration,
}

impl<'a, P: Problem> Stress<'a, P> {
    pub fn new(solver: Solver<'a>) -> Self {
        Self { solver, suspects: P::mistakes(), solver_time: Duration::ZERO }
    }

    pub fn try_file(&mut self, file: &[(P, bool)]) -> Result<Option<SolverFailure>, Halt> {
        let run = self.solver.run(&file_text(file)).map_err(Halt::CannotRun)?;
        if let Ending::Interrupted(signal) = run.ending {
            return Err(Halt::Interrupted { signal });
        }
        self.solver_time += run.duration;
        let given = leading_answers(P::WORDS, &run.output);
        self.suspects.retain_mut(|mistake| mistake.fits(file, &given));
        Ok(SolverFailure::of(run, file, self.solver.timeout))
    }

    /// The smallest file found that fails in the same way, its failure, and what halted the search.
    pub fn shrink(
        &mut self,
        file: Answers<P>,
        failure: SolverFailure,
    ) -> (Answers<P>, SolverFailure, Option<Halt>) {
        let (deadline, kind, suspect) =
            (Instant::now() + SHRINKING_TIME, failure.kind, failure.suspect);
        let (mut failed, mut halt) = (vec![(file.clone(), failure)], None);
        let smallest = shrink(file, suspect, |file| {
            (halt.is_none() && Instant::now() < deadline).then_some(())?;
            let failure = self.try_file(file).map_err(|cause| halt = Some(cause)).ok()?;
            let same = failure.filter(|failure| failure.kind == kind);
            Some(same.map(|failure| failed.push((file.to_vec(), failure))).is_some())
        });
        let (file, failure) =
            failed.into_iter().rfind(|(file, _)| *file == smallest).expect("it failed");
        (file, failure, halt)
    }
}
