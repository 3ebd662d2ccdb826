//! Runs a solver on files until it fails, and shrinks the failure.

use std::time::Duration;

use super::deadline::Deadline;
use super::evidence::Suspects;
use super::failure::{FailureKind, SolverFailure};
use super::launch::Launch;
use super::process::{RunError, Workspace};
use super::stored_test::StoredTest;
use super::trial::{Conditions, Trial};
use crate::problems::kit::mistake::Mistake;
use crate::problems::kit::shrink::shrink;
use crate::problems::kit::{Answered, AnyCase, ProblemTools};

/// How many of the mistakes that fit are tried as stand-ins for the solver.
const STAND_INS: usize = 3;
/// The most files that are tried after a failure, to tell a mistake that fits from luck.
const FILES_FOR_EVIDENCE: usize = 25;
/// To see whether a failure repeats, it is run again this often, or for about this long.
const REPEATS: usize = 8;
const TIME_FOR_REPEATS: Duration = Duration::from_secs(1);

pub struct Stress<'a> {
    pub problem: &'a ProblemTools,
    pub workspace: &'a Workspace,
    launch: Launch,
    conditions: Conditions,
    suspects: Suspects<'a>,
}

/// The smallest file found on which a solver fails in some way.
pub struct Shrunk {
    pub file: Vec<Answered>,
    pub failure: SolverFailure,
    /// Whether shrinking ran out of time, or was interrupted, with attempts still to make.
    pub is_cut_short: bool,
    /// Whether the solver has also run on this very file without failing in that way.
    pub is_flaky: bool,
    /// The known mistakes that would account for the failure.
    pub suspects: Vec<Mistake>,
}

impl<'a> Stress<'a> {
    pub fn new(
        problem: &'a ProblemTools,
        workspace: &'a Workspace,
        launch: Launch,
        conditions: Conditions,
    ) -> Self {
        Self { problem, workspace, launch, conditions, suspects: Suspects::new(problem) }
    }

    pub fn try_file(&mut self, file: &[Answered]) -> Result<Trial, RunError> {
        let test = StoredTest::of_cases(self.problem, self.workspace, file)?;
        let trial =
            self.conditions.try_solver(self.workspace, &self.launch, self.problem.words, &test)?;
        self.suspects.add(file, &trial.answers);
        Ok(trial)
    }

    /// Whether a failure fails to repeat. An interruption leaves that unknown, which counts as no.
    fn is_flaky(&mut self, file: &[Answered], kind: FailureKind) -> bool {
        let mut deadline = Deadline::after(TIME_FOR_REPEATS);
        let mut trials = (0..REPEATS).map_while(|_| deadline.attempt(|| self.try_file(file)));
        trials.any(|trial| trial.failure.is_none_or(|failure| failure.kind != kind))
    }

    /// It starts no new attempt after `time`, and tries only cases for which `is_allowed` holds.
    /// If a known mistake fits but could be luck, some of `later_files` put it to the test.
    pub fn shrink(
        mut self,
        mut file: Vec<Answered>,
        failure: SolverFailure,
        time: Duration,
        is_allowed: &dyn Fn(&AnyCase) -> bool,
        later_files: &mut dyn Iterator<Item = Vec<Answered>>,
    ) -> Shrunk {
        let kind = failure.kind;
        if self.is_flaky(&file, kind) {
            return Shrunk {
                file,
                failure,
                is_cut_short: false,
                is_flaky: true,
                suspects: Vec::new(),
            };
        }
        let mut deadline = Deadline::after(time);
        let mut suspect = failure.case.map_or(file.len(), |case| case as usize) - 1;
        let problem = self.problem;
        let max_cases = problem.file.max_cases;
        let is_file_allowed = |file: &[Answered]| file.iter().all(|(case, _)| is_allowed(case));

        // A known mistake that fits answers in microseconds, where a solver may take a second to
        // start. A file that is shrunk against it often fails on the real solver too.
        let guesses: Vec<_> = (self.suspects.mistakes.iter_mut())
            .take(if kind == FailureKind::WrongAnswer { STAND_INS } else { 0 })
            .map(|mistake| {
                shrink(file.clone(), suspect, max_cases, &mut |file| {
                    (!deadline.has_passed())
                        .then(|| is_file_allowed(file) && mistake.is_exposed_by(file))
                })
            })
            .collect();

        let mut failed = vec![(file.clone(), failure)];
        let mut fails = |file: &[Answered]| {
            if !is_file_allowed(file) {
                return Some(false);
            }
            let trial = deadline.attempt(|| self.try_file(file))?;
            let same = trial.failure.filter(|failure| failure.kind == kind);
            Some(same.map(|failure| failed.push((file.to_vec(), failure))).is_some())
        };
        if let Some(guess) = guesses.into_iter().find(|guess| fails(guess) == Some(true)) {
            suspect = guess.len() - 1;
            file = guess;
        }
        let smallest = shrink(file, suspect, max_cases, &mut fails);
        let (file, failure) = failed
            .into_iter()
            .rfind(|(file, _)| problem.file.text(file) == problem.file.text(&smallest))
            .expect("it failed");
        let is_flaky = self.is_flaky(&file, kind);
        if is_flaky || kind != FailureKind::WrongAnswer {
            self.suspects.mistakes.clear();
        }
        let mut later_files = later_files.take(FILES_FOR_EVIDENCE);
        while !self.suspects.mistakes.is_empty() && !self.suspects.beat_chance() {
            let file = if deadline.has_passed() { None } else { later_files.next() };
            if file.is_none_or(|file| self.try_file(&file).is_err()) {
                self.suspects.mistakes.clear();
            }
        }
        Shrunk {
            file,
            failure,
            is_cut_short: deadline.is_cut_short,
            is_flaky,
            suspects: self.suspects.mistakes,
        }
    }
}
