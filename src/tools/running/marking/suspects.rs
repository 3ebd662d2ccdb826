//! The known mistakes that fit a solver's answers, and whether that says anything about the solver.

use super::stored_test::StoredTest;
use crate::suite::pipeline::Pipeline;
use crate::tools::problems::ProblemTools;
use crate::tools::problems::mistake::{Mistake, MistakeKind};

/// A mistake is named only if fitting by luck is at most this likely for the whole catalogue.
const MOST_LUCK: f64 = 0.05;

pub struct Suspects<'a> {
    problem: &'a ProblemTools,
    /// Those that fit every answer so far.
    pub mistakes: Vec<Mistake>,
    catalogue_size: usize,
    /// The solver's answers, counted by the right answer and then by whether it gave that one.
    answers: [[u64; 2]; 2],
}

impl<'a> Suspects<'a> {
    pub fn new(problem: &'a ProblemTools) -> Self {
        let mut mistakes = (problem.mistakes)();
        let catalogue_size = mistakes.len();
        // Any slow solver times out where a slow mistake would, so a timeout shows nothing.
        mistakes.retain(|mistake| mistake.kind != MistakeKind::Slow);
        Self { problem, mistakes, catalogue_size, answers: Default::default() }
    }

    /// Takes account of the first answers that the solver gave to a test. Its cases are read back
    /// only while some mistake still fits.
    pub fn add(&mut self, pipeline: &Pipeline<'_>, test: &StoredTest, given: &[bool]) {
        if self.mistakes.is_empty() || given.is_empty() {
            return;
        }
        let file = test.cases(self.problem, pipeline, 0..given.len() as u64);
        self.mistakes.retain_mut(|mistake| mistake.fits(&file, given));
        for (&(_, right), &given) in file.iter().zip(given) {
            self.answers[usize::from(right)][usize::from(given == right)] += 1;
        }
    }

    /// Whether predicting exactly which answers were wrong beats chance, for one mistake among so many.
    ///
    /// A guess that knew only how many wins and how many losses the solver got wrong would pick
    /// among all the ways to place those. With 2 of 10 wins wrong there are 45 ways. For a solver
    /// that always says no there is one, so fitting its answers shows nothing.
    pub fn beat_chance(&self) -> bool {
        let log_of_ways = |&[wrong, right]: &[u64; 2]| {
            (1..=wrong).map(|count| ((right + count) as f64 / count as f64).ln()).sum::<f64>()
        };
        self.answers.iter().map(log_of_ways).sum::<f64>()
            >= (self.catalogue_size as f64 / MOST_LUCK).ln()
    }
}
