//! One contest file that exposes every mistake about crossings, by greedy choice among crowded games.

use super::mistakes::single_game_solvers;
use crate::common::threads::Threads;
use crate::engine::rng::StableRng;
use crate::game::{CONTEST_DATASETS, Game};
use crate::generate::GeneratorScratch;
use crate::generate::shapes::crowded::crowded;

/// A game, and whether its last move wins.
type AnsweredGame = (Game, bool);

const TASKS_PER_DATASET: usize = 8;
const CANDIDATES_PER_TASK: u64 = 32;

/// The games, with their answers. They depend only on `seed`.
pub fn strong_suite(seed: u64, threads: &Threads) -> Vec<AnsweredGame> {
    let mut tasks = 0..;
    loop {
        // These are the indices of the solvers that no game chosen so far exposes.
        let mut hidden = Vec::from_iter(0..single_game_solvers().len());
        let mut suite = Vec::new();
        while suite.len() < CONTEST_DATASETS {
            let tasks = Vec::from_iter(tasks.by_ref().take(TASKS_PER_DATASET));
            let bests = threads.map(&tasks, |&task| best_candidate(seed, task, &hidden));
            let best = bests.into_iter().flatten().min_by_key(|(_, left)| left.len());
            let (game, left) = best.expect("there are candidates");
            suite.push(game);
            hidden = left;
        }
        if hidden.is_empty() {
            return suite;
        }
    }
}

/// Of one task's candidates, the one that leaves fewest of `hidden`, and those that it leaves.
fn best_candidate(seed: u64, task: u64, hidden: &[usize]) -> Option<(AnsweredGame, Vec<usize>)> {
    let mut scratch = GeneratorScratch::default();
    let mut solvers = single_game_solvers();
    let assess = |index| {
        let rng = &mut StableRng::new(seed, task * CANDIDATES_PER_TASK + index);
        let (size, is_won) = (rng.pick(&[8, 10, 12, 14, 16, 18, 20]), rng.percent(30));
        let is_winding = rng.percent(30);
        let game = crowded(&mut scratch, rng, size, is_won, is_winding);
        let mut left = hidden.to_vec();
        left.retain(|&solver| solvers[solver].finds_win(&game) == is_won);
        ((game, is_won), left)
    };
    (0..CANDIDATES_PER_TASK).map(assess).min_by_key(|(_, left)| left.len())
}
