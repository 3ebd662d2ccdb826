//! One contest file that exposes all of catalogue 1, by greedy choice among crowded games.

use super::case::GameCase;
use super::mistakes;
use crate::common::threads::Threads;
use crate::engine::rng::StableRng;
use crate::game::{CONTEST_DATASETS, CONTEST_SIZES, Game};
use crate::generate::GeneratorScratch;
use crate::generate::shapes::crowded::crowded;

/// A game, and whether its last move wins.
type AnsweredGame = (Game, bool);

const CANDIDATES_PER_DATASET: u64 = 128;
const CANDIDATES_PER_TASK: u64 = 16;

/// The games, with their answers. They depend only on `seed`.
pub fn strong_suite(seed: u64, threads: &Threads) -> Vec<AnsweredGame> {
    let mut round = 0;
    loop {
        if let Some(suite) = attempt(seed, &mut round, threads) {
            return suite;
        }
    }
}

fn attempt(seed: u64, round: &mut u64, threads: &Threads) -> Option<Vec<AnsweredGame>> {
    // The indices of the solvers that no game chosen so far exposes.
    let mut hidden: Vec<usize> = (0..mistakes::single_game_solvers().len()).collect();
    let mut suite: Vec<AnsweredGame> = Vec::new();
    while suite.len() < CONTEST_DATASETS {
        let room = CONTEST_DATASETS - suite.len();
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
    let cases = Vec::from_iter(suite.iter().cloned().map(GameCase::answered));
    let mut catalogue = mistakes::catalogue(1);
    catalogue.iter_mut().all(|mistake| mistake.first_wrong(&cases).is_some()).then_some(suite)
}

/// Of some candidates, the one that leaves fewest of `hidden`, and those that it leaves.
fn best_candidate(
    seed: u64,
    first: u64,
    filler: Option<(u8, bool)>,
    hidden: &[usize],
) -> Option<(AnsweredGame, Vec<usize>)> {
    let mut scratch = GeneratorScratch::default();
    let mut solvers = mistakes::single_game_solvers();
    let assess = |index| {
        let rng = &mut StableRng::new(seed, index);
        let (size, is_won) =
            filler.unwrap_or_else(|| (rng.pick(&[10, 12, 14, 16, 18, 20]), rng.percent(30)));
        let is_winding = rng.percent(30);
        let game = crowded(&mut scratch, rng, size, is_won, is_winding);
        let mut left = hidden.to_vec();
        left.retain(|&solver| solvers[solver].finds_win(&game) == is_won);
        ((game, is_won), left)
    };
    (first..first + CANDIDATES_PER_TASK).map(assess).min_by_key(|(_, left)| left.len())
}
