//! Makes the file that a solver failed on small, and works out what can be said of the failure.

use std::time::Duration;

use super::deadline::Deadline;
use super::failure::{FailureKind, SolverFailure};
use super::stored_test::StoredTest;
use super::stress::{FailedFile, PlannedFile, Stress};
use super::suspects::Suspects;
use crate::problems::shared_tools::mistake::Mistake;
use crate::problems::shared_tools::shrink::shrink;
use crate::problems::shared_tools::{Answered, AnyCase};
use crate::tools::running::executing::workspace::RunError;

/// How many of the mistakes that fit are tried as stand-ins for the solver.
const STAND_INS: usize = 3;
/// The most files that are tried after a failure, to tell a mistake that fits from luck.
const FILES_FOR_EVIDENCE: usize = 25;
/// To see whether a failure repeats, it is run again this often, or for about this long.
const REPEATS: usize = 8;
const TIME_FOR_REPEATS: Duration = Duration::from_secs(1);
/// Shrinking starts from the cases within one of these distances of the case to blame. A failure
/// that needs more than the last is kept as it is, so that memory does not grow with the file.
const REACHES: [u64; 7] = [32, 128, 512, 2048, 8192, 32_768, 131_072];

/// The smallest file found on which a solver fails in some way.
pub struct Shrunk {
    pub test: StoredTest,
    pub failure: SolverFailure,
    /// The first case that has no right answer, or else the last, with its number from 1.
    pub blamed: (u64, Answered),
    /// Whether the solver is right about that case when it is given no other.
    pub passes_alone: bool,
    /// Whether shrinking ran out of time, or was interrupted, with attempts still to make.
    pub is_cut_short: bool,
    /// Whether the solver has also run on this very file without failing in that way.
    pub is_flaky: bool,
    /// The known mistakes that would account for the failure.
    pub suspects: Vec<Mistake>,
}

struct Shrinker<'a, 'b> {
    stress: &'b Stress<'a>,
    suspects: Suspects<'a>,
    deadline: Deadline,
    /// The latest file on which the solver failed in the same way as at first, and that failure.
    test: StoredTest,
    failure: SolverFailure,
}

impl<'a> FailedFile<'a> {
    /// It starts no new attempt after `time`, and tries only cases for which `is_allowed` holds.
    pub fn shrink(
        self,
        stress: &Stress<'a>,
        time: Duration,
        is_allowed: &dyn Fn(&AnyCase) -> bool,
    ) -> Result<Shrunk, RunError> {
        let Self { test, failure, suspects, later_files, .. } = self;
        let mut shrinker =
            Shrinker { stress, suspects, deadline: Deadline::after(time), test, failure };
        let mut is_flaky = shrinker.is_flaky();
        if !is_flaky {
            shrinker.deadline = Deadline::after(time);
            shrinker.shrink(is_allowed);
            is_flaky = shrinker.is_flaky();
        }
        if is_flaky || shrinker.failure.kind != FailureKind::WrongAnswer {
            shrinker.suspects.mistakes.clear();
        }
        shrinker.rule_out_luck(later_files);

        let index = shrinker.blamed_index();
        let Shrinker { test, failure, suspects, deadline, .. } = shrinker;
        let alone = test.cases(stress.problem, &stress.pipeline, index..index + 1);
        let lost = || RunError::TemporaryFolder(std::io::ErrorKind::NotFound.into());
        let blamed = (index + 1, alone.first().cloned().ok_or_else(lost)?);
        let try_alone =
            || stress.try_test(&StoredTest::of_cases(stress.problem, stress.workspace, &alone)?);
        let passes_alone =
            test.count > 1 && !is_flaky && try_alone().is_ok_and(|trial| trial.failure.is_none());
        Ok(Shrunk {
            test,
            failure,
            blamed,
            passes_alone,
            is_cut_short: deadline.is_cut_short,
            is_flaky,
            suspects: suspects.mistakes,
        })
    }
}

impl Shrinker<'_, '_> {
    fn blamed_index(&self) -> u64 {
        self.failure.case.unwrap_or(self.test.count).min(self.test.count) - 1
    }

    /// Whether the failure fails to repeat. An interruption leaves that unknown, which counts as no.
    fn is_flaky(&self) -> bool {
        let mut deadline = Deadline::after(TIME_FOR_REPEATS);
        let mut trials =
            (0..REPEATS).map_while(|_| deadline.attempt(|| self.stress.try_test(&self.test)));
        trials.any(|trial| !trial.fails_by(self.failure.kind))
    }

    /// Whether the solver fails on `file` in the same way, or `None` if there is no time to ask.
    fn fails(&mut self, file: &[Answered]) -> Option<bool> {
        let stress = self.stress;
        let (trial, test) = self.deadline.attempt(|| {
            let test = StoredTest::of_cases(stress.problem, stress.workspace, file)?;
            Ok((stress.try_test(&test)?, test))
        })?;
        self.suspects.add(file, &trial.answers);
        let same = trial.failure.filter(|failure| failure.kind == self.failure.kind);
        Some(same.map(|failure| (self.test, self.failure) = (test, failure)).is_some())
    }

    /// The fewest cases round the one to blame on which the solver is seen to fail.
    fn failing_neighbourhood(&mut self) -> Option<Vec<Answered>> {
        let (blamed, count) = (self.blamed_index(), self.test.count);
        REACHES.into_iter().find_map(|reach| {
            let indices = blamed.saturating_sub(reach)..count.min(blamed + reach);
            let cases =
                self.test.cases(self.stress.problem, &self.stress.pipeline, indices.clone());
            (!cases.is_empty() && (indices == (0..count) || self.fails(&cases)?)).then_some(cases)
        })
    }

    fn shrink(&mut self, is_allowed: &dyn Fn(&AnyCase) -> bool) {
        let Some(mut file) = self.failing_neighbourhood() else { return };
        let mut suspect = self.blamed_index() as usize;
        let max_cases = self.stress.problem.file.max_cases;
        let is_file_allowed = |file: &[Answered]| file.iter().all(|(case, _)| is_allowed(case));

        // A known mistake that fits answers in microseconds, where a solver may take a second to
        // start. A file that is shrunk against it often fails on the real solver too.
        let stand_ins = if self.failure.kind == FailureKind::WrongAnswer { STAND_INS } else { 0 };
        let guess = |mistake: &mut Mistake| {
            shrink(file.clone(), suspect, max_cases, &mut |file| {
                (!self.deadline.has_passed())
                    .then(|| is_file_allowed(file) && mistake.is_exposed_by(file))
            })
        };
        let guesses = Vec::from_iter(self.suspects.mistakes.iter_mut().take(stand_ins).map(guess));

        let mut fails =
            |file: &[Answered]| if is_file_allowed(file) { self.fails(file) } else { Some(false) };
        if let Some(guess) = guesses.into_iter().find(|guess| fails(guess) == Some(true)) {
            suspect = guess.len() - 1;
            file = guess;
        }
        let smallest = shrink(file, suspect, max_cases, &mut fails);
        // The latest file to fail may have been a probe that was then passed over for a lighter one.
        if std::fs::read(&self.test.input)
            .is_ok_and(|text| text != self.stress.problem.file.text(&smallest))
        {
            self.fails(&smallest);
        }
    }

    /// If a known mistake fits but could be luck, some of the later files put it to the test.
    fn rule_out_luck<'a>(&mut self, later_files: impl Iterator<Item = PlannedFile<'a>>) {
        let Self { stress, suspects, deadline, .. } = self;
        let mut later_files =
            later_files.take(FILES_FOR_EVIDENCE).take_while(|_| !deadline.has_passed());
        while !suspects.mistakes.is_empty() && !suspects.beat_chance() {
            let test = later_files.next().and_then(|file| stress.make(file).ok());
            match test.and_then(|(_, test)| Some((stress.try_test(&test).ok()?, test))) {
                Some((trial, test)) => suspects.add_test(&stress.pipeline, &test, &trial.answers),
                None => suspects.mistakes.clear(),
            }
        }
    }
}
