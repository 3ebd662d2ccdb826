//! Uniformly random legal moves, to the end of the game.
//!
//! The board is filled with no regard to links, and the list is then cut at its first win.

use std::cell::RefCell;

use super::StableRng;

use crate::engine::{Engine, EngineRunner, Opening, PackedGames, Playouts};
use crate::game::{Board, Game, OwnLinks};
use crate::simd::SimdLevel;

thread_local! {
    /// Starting a kernel would cost more than a batch of games does.
    static RUNNER: RefCell<EngineRunner> = RefCell::new(EngineRunner::new(Engine::Auto, SimdLevel::default()));
}

/// A game and its answer for each N and source of randomness.
pub fn games(plans: impl Iterator<Item = (u8, StableRng)>) -> Vec<(Game, bool)> {
    let (mut starts, mut query) = ([const { None }; 64], None);
    let mut packed = PackedGames::default();
    let mut scratch = Vec::new();
    let games = Vec::from_iter(plans.map(|(size, mut rng)| {
        let empty = || {
            Playouts::new(Opening::new(
                Board::new(size + 1, size + 1, OwnLinks::Block).expect("N was checked"),
            ))
        };
        let start = starts[usize::from(size)].get_or_insert_with(empty);
        let mut moves = Vec::new();
        start.fill_at_random(&mut rng, &mut scratch, &mut moves);
        start.opening.pack(&moves, &mut packed);
        query = Some(start.opening.query);
        Game { size, moves }
    }));
    let wins =
        query.map(|query| RUNNER.with_borrow_mut(|runner| runner.find_wins(packed.batch(), query)));
    let finish = |(mut game, win): (Game, Option<crate::engine::Win>)| {
        game.moves.truncate(win.and_then(|win| win.at).map_or(usize::MAX, usize::from));
        (game, win.is_some())
    };
    games.into_iter().zip(wins.unwrap_or_default()).map(finish).collect()
}
