//! Uniformly random legal moves, to the end of the game.
//!
//! The board is filled with no regard to links, and the list is then cut at its first win.

use std::cell::{OnceCell, RefCell};

use crate::engine::rng::StableRng;
use crate::engine::simd::SimdLevel;
use crate::engine::{
    Batch, Engine, EngineRunner, Opening, Playouts, Span, Win, WinQuery, random_games,
};
use crate::game::{Board, Game, MAX_SIDE, OwnLinks};

thread_local! {
    /// Starting a kernel would cost more than a batch of games does.
    static RUNNER: RefCell<EngineRunner> = RefCell::new(EngineRunner::new(Engine::Auto, SimdLevel::default()));
}

/// The first win of each game under the contest's rules, and its move.
pub fn first_wins(games: Batch<'_>) -> Vec<Option<Win>> {
    let query = WinQuery { own_links: OwnLinks::Block, shortfall: [0, 0], wants_times: true };
    RUNNER.with_borrow_mut(|runner| runner.find_wins(games, query))
}

/// A game and its answer for each N and source of randomness.
pub fn games(plans: impl Iterator<Item = (u8, StableRng)>) -> Vec<(Game, bool)> {
    let starts = [const { OnceCell::new() }; MAX_SIDE as usize];
    let start = |size: u8| {
        starts[usize::from(size)].get_or_init(|| {
            let board = Board::new(size + 1, size + 1, OwnLinks::Block).expect("N was checked");
            Playouts::new(Opening::new(board))
        })
    };
    let packed = random_games(plans.map(|(size, rng)| (start(size), rng)));
    let batch = packed.batch();
    let finish = |(&game, win): (&Span, Option<Win>)| {
        let moves = win.and_then(|win| win.at).unwrap_or(game.moves);
        (batch.to_game(Span { moves, ..game }), win.is_some())
    };
    batch.games.iter().zip(first_wins(batch)).map(finish).collect()
}
