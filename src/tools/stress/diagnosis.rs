//! Finds out by experiment where a program fails on a file, and makes the file small.
//!
//! ```text
//! run the file again                      it passes: flaky
//! after a timeout, run it part by part    the parts use up the limit: too slow
//! bisect for the shortest failing start
//! run that start's last case alone        it fails too: the other cases go
//! drop the earlier cases, or replace them by the smallest one
//! make each case that is left smaller
//! ```
//!
//! Every conclusion has a trial behind it, and the file in hand is always one that was seen to fail.

use std::ops::Range;

use super::parts::{Parts, time_parts};
use crate::tools::running::marking::failure::{FailureKind, SolverFailure};

/// To see whether a failure repeats, it is run again this often, or for about a second.
const REPEATS: usize = 8;
/// Locating has the time for shrinking, and this many times as much for each second of the failed run.
const LOCATING_PER_SECOND: f64 = 3.0;

/// A stretch of a file that is tried. A file of these takes no more memory for being long.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece<C> {
    /// Cases of the file that first failed, by their indices. Such pieces keep their order.
    Original(Range<u64>),
    /// A case, so many times over.
    Copies(C, u64),
}

impl<C> Piece<C> {
    pub fn cases(&self) -> u64 {
        match self {
            Self::Original(indices) => indices.end - indices.start,
            Self::Copies(_, count) => *count,
        }
    }
}

/// How one run went.
pub struct Observation {
    pub failure: Option<SolverFailure>,
    pub seconds: f64,
    /// The seconds that it was allowed.
    pub limit: f64,
}

/// Picks one of some cases, or none.
pub type Pick<'a, C> = &'a mut dyn FnMut(&[C]) -> Option<usize>;

/// A program, and the file on which it failed.
pub trait Subject {
    type Case: Clone;

    /// A case of that file.
    fn case(&self, index: u64) -> Option<Self::Case>;

    /// Runs the program under its usual limits, and for `most_seconds` at most. There is no result
    /// if the run was interrupted.
    fn run(&self, file: &[Piece<Self::Case>], most_seconds: f64) -> Option<Observation>;

    /// Offers ever smaller variations of a case to `pick`, and returns the smallest that it took.
    fn shrink(&self, case: &Self::Case, pick: Pick<'_, Self::Case>) -> Self::Case;

    /// How many of these variations may share a run, since starting a program may take a second.
    fn batch_length(&self, cases: &[Self::Case]) -> usize;

    /// The time in seconds, from any start.
    fn now(&self) -> f64;
}

/// What the trials showed. Cases count from 1, in the file that first failed.
#[derive(Clone, Debug, PartialEq)]
pub enum Conclusion {
    /// The program has also run on the very same file without failing in that way.
    Flaky,
    /// So many cases passed in shorter files, which took so long in all. The limit is the whole file's.
    TooSlow { cases: u64, seconds: f64, limit: f64 },
    /// Time ran out. The start up to case `passes` was not seen to fail, and the file is a start that did.
    NotLocated { passes: u64 },
    /// This case fails with no other before it.
    Alone { case: u64 },
    /// The shortest failing start ends at this case, which does not fail in that way alone.
    AfterOthers {
        case: u64,
        /// Whether the file's last case was seen to pass alone. Only that shows state.
        passes_alone: bool,
        /// The cases that could be neither dropped nor replaced by the smallest one, each with its
        /// number in the smaller file too. They are not known if time ran out first.
        needed: Option<Vec<[u64; 2]>>,
    },
}

pub struct Diagnosis<C> {
    /// The smallest file that was seen to fail, and how it did.
    pub file: Vec<Piece<C>>,
    pub failure: SolverFailure,
    pub conclusion: Conclusion,
    /// How the whole file failed, if a shorter one showed an earlier fault of another kind.
    pub later_failure: Option<SolverFailure>,
    /// Whether a trial was wanted and had no result, for lack of time or by an interruption.
    pub is_cut_short: bool,
}

impl<C> Diagnosis<C> {
    pub fn cases(&self) -> u64 {
        self.file.iter().map(Piece::cases).sum()
    }

    /// The number of the case at which the failure shows, if the trials have located it.
    pub fn located_case(&self) -> Option<u64> {
        match self.conclusion {
            Conclusion::Alone { case } | Conclusion::AfterOthers { case, .. } => Some(case),
            _ => None,
        }
    }
}

/// `first` is the run that failed, on `cases`, which are the whole file or one case of it.
/// Shrinking starts no trial after `seconds`.
pub fn diagnose<S: Subject>(
    subject: &S,
    cases: Range<u64>,
    first: Observation,
    seconds: f64,
) -> Diagnosis<S::Case> {
    let best = Diagnosis {
        file: vec![Piece::Original(cases.clone())],
        failure: first.failure.expect("only a failure is diagnosed"),
        conclusion: Conclusion::NotLocated { passes: 0 },
        later_failure: None,
        is_cut_short: false,
    };
    let mut trials = Trials { subject, best, deadline: f64::INFINITY };
    if trials.is_timeout() || trials.repeats() {
        trials.deadline = subject.now() + seconds * (1.0 + LOCATING_PER_SECOND * first.seconds);
        if let Some(case) = trials.locate(cases.end, first.limit) {
            trials.deadline = subject.now() + seconds;
            trials.shrink(case);
        }
    }
    trials.best
}

/// The smallest legal case that this one of the file leads to.
pub(super) fn smallest_case<S: Subject>(subject: &S, index: u64) -> Option<S::Case> {
    Some(subject.shrink(&subject.case(index)?, &mut |cases| (!cases.is_empty()).then_some(0)))
}

/// In its methods, `None` means that no more can be found out.
struct Trials<'a, S: Subject> {
    subject: &'a S,
    best: Diagnosis<S::Case>,
    deadline: f64,
}

impl<S: Subject> Trials<'_, S> {
    fn is_timeout(&self) -> bool {
        self.best.failure.kind == FailureKind::Timeout
    }

    fn run(&mut self, file: &[Piece<S::Case>], most_seconds: f64) -> Option<Observation> {
        let has_time = self.subject.now() < self.deadline;
        let seen = has_time.then(|| self.subject.run(file, most_seconds)).flatten();
        self.best.is_cut_short |= seen.is_none();
        seen
    }

    /// Whether the program fails on `file` in the same way. If so, that is now the file in hand.
    fn fails(&mut self, file: Vec<Piece<S::Case>>) -> Option<bool> {
        let failure = self.run(&file, f64::INFINITY)?.failure;
        Some(self.keep_if_same(file, failure))
    }

    fn keep_if_same(&mut self, file: Vec<Piece<S::Case>>, failure: Option<SolverFailure>) -> bool {
        let same = failure.filter(|failure| failure.symptom == self.best.failure.symptom);
        same.map(|failure| (self.best.file, self.best.failure) = (file, failure)).is_some()
    }

    /// Runs the file in hand again. A failure that does not come each time is flaky.
    fn repeats(&mut self) -> bool {
        let end = self.subject.now() + 1.0;
        for _ in 0..REPEATS {
            let Some(seen) = self.subject.run(&self.best.file, f64::INFINITY) else { break };
            if !self.keep_if_same(self.best.file.clone(), seen.failure) {
                self.best.conclusion = Conclusion::Flaky;
                return false;
            } else if self.subject.now() > end {
                break;
            }
        }
        true
    }

    /// The number of the case at which the failure shows. The file in hand then ends there.
    fn locate(&mut self, mut failing: u64, limit: f64) -> Option<u64> {
        let mut start_up = 0.0;
        if self.is_timeout() && self.best.cases() > 1 {
            let subject = self.subject;
            match time_parts(subject, failing, limit, &mut |file, seconds| self.run(file, seconds))?
            {
                Parts::Hang(index, seen) => {
                    self.keep_if_same(vec![Piece::Original(index..index + 1)], seen.failure);
                    failing = index + 1;
                }
                Parts::TooSlow { cases, seconds } => {
                    self.best.conclusion = Conclusion::TooSlow { cases, seconds, limit };
                    return None;
                }
                Parts::Unexplained { start_up: seconds } => start_up = seconds,
            }
        }
        if self.best.cases() == 1 {
            return Some(failing);
        }
        // The first case without a right answer is often the one, and two trials then prove it.
        let hint = self.best.failure.case.unwrap_or(failing).clamp(1, failing);
        let mut guesses = if self.is_timeout() { [0; 2] } else { [hint, hint - 1] }.into_iter();
        let mut passes = 0;
        while passes + 1 < failing {
            let guess = guesses.find(|guess| (passes + 1..failing).contains(guess));
            let length = guess.unwrap_or(passes.midpoint(failing));
            let start = vec![Piece::Original(0..length)];
            let mut seen = self.run(&start, f64::INFINITY)?;
            // A crash can hide wrong answers, and a lost line makes later answers look wrong. So
            // a start with faulty output has shown an earlier fault, which takes the other's place.
            let symptom = &self.best.failure.symptom;
            if let Some(earlier) = seen
                .failure
                .as_ref()
                .filter(|it| it.kind.is_about_answers() && it.symptom != *symptom)
            {
                let later = std::mem::replace(&mut self.best.failure, earlier.clone());
                self.best.later_failure.get_or_insert(later);
            }
            let seconds = seen.seconds - start_up;
            if self.keep_if_same(start, seen.failure.take()) {
                failing = length;
            } else if self.is_timeout() && 4.0 * seconds >= limit {
                // No part was slow alone, but time that grows as the square of the length looks like this.
                self.best.conclusion = Conclusion::TooSlow { cases: length, seconds, limit };
                return None;
            } else {
                passes = length;
                self.best.conclusion = Conclusion::NotLocated { passes };
            }
        }
        Some(failing)
    }

    /// `case` is the number of the last one in hand.
    fn shrink(&mut self, case: u64) {
        let mut needed = None;
        let is_alone = if self.best.cases() == 1 {
            Some(true)
        } else {
            self.fails(vec![Piece::Original(case - 1..case)])
        };
        if is_alone == Some(true) {
            self.shrink_case(0);
        } else if is_alone == Some(false)
            && let Some(smallest) = smallest_case(self.subject, case - 1)
        {
            needed =
                self.reduce_earlier_cases(case, &smallest).map(|()| self.shrink_each(&smallest));
        }
        // These last trials are about the very file that is saved, and are made even if time is up.
        self.deadline = f64::INFINITY;
        let last = match self.best.file.last().cloned() {
            Some(Piece::Copies(case, _)) => vec![Piece::Copies(case, 1)],
            _ => vec![Piece::Original(case - 1..case)],
        };
        let seen = (self.best.cases() > 1).then(|| self.run(&last, f64::INFINITY)).flatten();
        let passes_alone = seen.as_ref().is_some_and(|seen| seen.failure.is_none());
        self.keep_if_same(last, seen.and_then(|seen| seen.failure));
        self.best.conclusion = match self.best.cases() {
            1 => Conclusion::Alone { case },
            _ => Conclusion::AfterOthers { case, passes_alone, needed },
        };
        self.repeats();
    }

    /// Drops what it can of the first `count` cases, and replaces those that only count by the smallest.
    /// A stretch that can do neither is halved. If cases 3 and 8 matter, and their distance, it goes:
    ///
    /// ```text
    /// [1 2 3 4 5 6 7] 8    [1 2 3] [4 5 6 7] 8    [1] [2 3] s s s s 8    [2] [3] s s s s 8    3 s s s s 8
    /// ```
    fn reduce_earlier_cases(&mut self, count: u64, smallest: &S::Case) -> Option<()> {
        self.best.file = vec![Piece::Original(0..count - 1), Piece::Original(count - 1..count)];
        let mut at = 0;
        while let Some(Piece::Original(indices)) = self.best.file.get(at).cloned() {
            let length = indices.end - indices.start;
            if indices.end < count && self.fails(self.with(at, []))? {
                continue;
            } else if self.fails(self.with(at, [Piece::Copies(smallest.clone(), length)]))?
                || length == 1
            {
                at += 1;
            } else {
                let middle = indices.start.midpoint(indices.end);
                self.best.file = self
                    .with(at, [indices.start..middle, middle..indices.end].map(Piece::Original));
            }
        }
        self.best.file.dedup_by(|next, run| match (next, run) {
            (Piece::Copies(_, more), Piece::Copies(_, count)) => {
                *count += *more;
                true
            }
            _ => false,
        });
        for at in 0..self.best.file.len() {
            let mut too_few = 0;
            while let Piece::Copies(_, count) = self.best.file[at]
                && too_few + 1 < count
            {
                let fewer = u64::midpoint(too_few, count);
                if !self.fails(self.with(at, [Piece::Copies(smallest.clone(), fewer)]))? {
                    too_few = fewer;
                }
            }
        }
        Some(())
    }

    /// Shrinks each case that is left of the first file, and returns those that are still needed. One
    /// that only undid part of an earlier case is needed no more once that has shrunk.
    fn shrink_each(&mut self, smallest: &S::Case) -> Vec<[u64; 2]> {
        let (mut needed, mut number) = (Vec::new(), 0);
        for at in 0..self.best.file.len() {
            number += self.best.file[at].cases();
            if let Piece::Original(indices) = self.best.file[at].clone()
                && self.fails(self.with(at, [Piece::Copies(smallest.clone(), 1)])) != Some(true)
            {
                needed.push([indices.end, number]);
                self.shrink_case(at);
            }
        }
        needed
    }

    /// The file in hand, with other pieces in place of one.
    fn with(
        &self,
        at: usize,
        pieces: impl IntoIterator<Item = Piece<S::Case>>,
    ) -> Vec<Piece<S::Case>> {
        let mut file = self.best.file.clone();
        file.splice(at..=at, pieces);
        file
    }

    /// Shrinks the piece `at`, which is one case of the first file.
    fn shrink_case(&mut self, at: usize) {
        let subject = self.subject;
        let Piece::Original(indices) = &self.best.file[at] else { return };
        let Some(case) = subject.case(indices.start) else { return };
        // Variations can share a run only if nothing else is in the file, and no hang stops them.
        let can_batch = self.best.file.len() == 1 && !self.is_timeout();
        subject.shrink(&case, &mut |cases| {
            let mut start = 0;
            while start < cases.len() {
                let length = if can_batch { subject.batch_length(&cases[start..]) } else { 1 };
                if let Some(index) = self.one_that_fails(at, &cases[start..start + length])? {
                    return Some(start + index);
                }
                start += length;
            }
            None
        });
    }

    /// The index of one of `cases` with which the file still fails, when it is the piece `at`.
    fn one_that_fails(&mut self, at: usize, cases: &[S::Case]) -> Option<Option<usize>> {
        let file = self.with(at, cases.iter().map(|case| Piece::Copies(case.clone(), 1)));
        if cases.len() == 1 {
            return Some(self.fails(file)?.then_some(0));
        }
        let Some(failure) = self.run(&file, f64::INFINITY)?.failure else { return Some(None) };
        // The case that the failure points to goes first, and then each half.
        let hint = (failure.case.unwrap_or(1) as usize).clamp(1, cases.len()) - 1;
        let middle = cases.len() / 2;
        for part in [hint..hint + 1, 0..middle, middle..cases.len()] {
            if let Some(index) = self.one_that_fails(at, &cases[part.clone()])? {
                return Some(Some(part.start + index));
            }
        }
        Some(None)
    }
}
