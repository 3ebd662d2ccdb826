//! Whether a known mistake that fits a solver's answers says anything about that solver.

use crate::problems::kit::Answered;

/// A mistake is named only if fitting by luck is at most this likely for the whole catalogue.
const MOST_LUCK: f64 = 0.05;

/// A solver's answers, counted by the right answer and then by whether it gave that one.
#[derive(Default)]
pub struct Evidence([[u64; 2]; 2]);

impl Evidence {
    pub fn add(&mut self, file: &[Answered], given: &[bool]) {
        for (&(_, right), &given) in file.iter().zip(given) {
            self.0[usize::from(right)][usize::from(given == right)] += 1;
        }
    }

    /// Whether predicting exactly which answers were wrong beats chance, for one of `mistakes`.
    ///
    /// A guess that knew only how many wins and how many losses the solver got wrong would pick
    /// among all the ways to place those. With 2 of 10 wins wrong there are 45 ways. For a solver
    /// that always says no there is one, so fitting its answers shows nothing.
    pub fn beats_chance(&self, mistakes: usize) -> bool {
        let log_of_ways = |&[wrong, right]: &[u64; 2]| {
            (1..=wrong).map(|count| ((right + count) as f64 / count as f64).ln()).sum::<f64>()
        };
        self.0.iter().map(log_of_ways).sum::<f64>() >= (mistakes as f64 / MOST_LUCK).ln()
    }
}
