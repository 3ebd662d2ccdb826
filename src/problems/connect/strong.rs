//! One contest file that exposes the whole catalogue, by greedy choice among crowded games.

use super::generate::{GeneratorScratch, StableRng, crowded};
use super::mistaken_solver::MistakenSolver;
use super::mistakes::Mistake;
use crate::game::CONTEST_SIZES;
use crate::pipeline::Threads;
use crate::problems::connect::reader::Connect;
use crate::testing::audit::{Answered, first_exposing};
use crate::testing::problem::Contest;

const CANDIDATES_PER_DATASET: u64 = 128;
const CANDIDATES_PER_TASK: u64 = 16;

/// The games, with their answers. They depend only on `seed`.
pub fn strong_suite(seed: u64, threads: &Threads) -> Vec<Answered> {
    let mut round = 0;
    loop {
        if let Some(suite) = attempt(seed, &mut round, threads) {
            return suite;
        }
    }
}

fn attempt(seed: u64, round: &mut u64, threads: &Threads) -> Option<Vec<Answered>> {
    let mut hidden = Mistake::catalogue();
    hidden.retain(|mistake| !mistake.spans_datasets());
    let mut suite: Vec<Answered> = Vec::new();
    while suite.len() < Connect::MAX_CASES {
        let room = Connect::MAX_CASES - suite.len();
        let wins = suite.iter().filter(|(_, won)| *won).count();
        // Once all is exposed, the rest of the file evens out the answers and covers small boards.
        let filler = hidden
            .is_empty()
            .then(|| (CONTEST_SIZES.start() + (room as u8 - 1) / 2, 2 * wins <= suite.len()));
        let first = *round * CANDIDATES_PER_DATASET;
        *round += 1;
        let candidates =
            if filler.is_some() { CANDIDATES_PER_TASK } else { CANDIDATES_PER_DATASET };
        let tasks: Vec<u64> =
            (first..first + candidates).step_by(CANDIDATES_PER_TASK as usize).collect();
        let bests = threads.map(&tasks, |&first| best_candidate(seed, first, filler, &hidden));
        let (game, still_hidden) =
            bests.into_iter().flatten().min_by_key(|(_, hidden)| hidden.len())?;
        suite.push(game);
        hidden = still_hidden;
    }
    let is_exposed = |mistake| first_exposing(&mut MistakenSolver::new(mistake), &suite).is_some();
    Mistake::catalogue().into_iter().all(is_exposed).then_some(suite)
}

/// Of some candidates, the one that leaves fewest of `hidden`, and those that it leaves.
fn best_candidate(
    seed: u64,
    first: u64,
    filler: Option<(u8, bool)>,
    hidden: &[Mistake],
) -> Option<(Answered, Vec<Mistake>)> {
    let mut scratch = GeneratorScratch::default();
    let mut solvers: Vec<_> =
        hidden.iter().map(|&mistake| (mistake, MistakenSolver::new(mistake))).collect();
    let assess = |index| {
        let rng = &mut StableRng::new(seed, index);
        let (size, is_won) =
            filler.unwrap_or_else(|| (rng.pick(&[10, 12, 14, 16, 18, 20]), rng.percent(30)));
        let is_winding = rng.percent(30);
        let game = crowded(&mut scratch, rng, size, is_won, is_winding);
        let left = solvers
            .iter_mut()
            .filter_map(|(mistake, solver)| (solver.answer(&game) == is_won).then_some(*mistake));
        let left: Vec<Mistake> = left.collect();
        ((game, is_won), left)
    };
    (first..first + CANDIDATES_PER_TASK).map(assess).min_by_key(|(_, left)| left.len())
}
