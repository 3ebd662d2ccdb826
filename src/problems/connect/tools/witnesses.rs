//! Small games that expose the same known mistakes as a large one.

use super::mistaken_solver::MistakenSolver;
use super::mistakes;
use crate::game::{CONTEST_SIZES, Game};
use crate::generate::shrink::contest_games;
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
    let mut found = Vec::from_iter(contest_games::rebuild(
        *CONTEST_SIZES.start(),
        &[],
        contest_games::Limits::Contest,
    ));
    for index in 0..GAMES_SEARCHED {
        if solvers.is_empty() || found.len() >= MAX_WITNESSES {
            break;
        }
        let (small, won) = generator.game_on(&mut scratch, index);
        solvers.retain_mut(|solver| {
            let is_witness = small.moves.len() <= 21 && solver.finds_win(&small) != won;
            if is_witness {
                let is_still_wrong =
                    |game: &Game| game.answer().is_some_and(|won| solver.finds_win(game) != won);
                found.push(contest_games::lighten(
                    small.clone(),
                    contest_games::Limits::Contest,
                    is_still_wrong,
                ));
            }
            !is_witness
        });
    }
    found
}
