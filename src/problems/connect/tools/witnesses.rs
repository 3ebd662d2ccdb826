//! Small games that expose the same known mistakes as a large one.

use super::mistaken_solver::MistakenSolver;
use super::mistakes;
use crate::game::Game;
use crate::generate::{Generator, GeneratorScratch};

const MAX_WITNESSES: usize = 39;
const GAMES_SEARCHED: u64 = 20_000;

/// The least of all games, then a small one for each known mistake that gets `game` wrong.
pub fn witnesses(game: &Game) -> Vec<Game> {
    let is_wrong =
        |solver: &mut MistakenSolver, game: &Game| Some(solver.finds_win(game)) != game.answer();
    let mut solvers = mistakes::single_game_solvers();
    solvers.retain_mut(|solver| is_wrong(solver, game));

    let generator = Generator::new(0).sizes(4..=7).expect("these sizes are valid");
    let mut scratch = GeneratorScratch::default();
    let mut found = vec![generator.game(0).0.shrink_for_contest(|_| Some(true))];
    for index in 0..GAMES_SEARCHED {
        if solvers.is_empty() || found.len() >= MAX_WITNESSES {
            break;
        }
        let (small, won) = generator.game_on(&mut scratch, index);
        solvers.retain_mut(|solver| {
            let is_witness = small.moves.len() <= 21 && solver.finds_win(&small) != won;
            if is_witness {
                found.push(small.shrink_for_contest(|game| Some(is_wrong(solver, game))));
            }
            !is_witness
        });
    }
    found
}
