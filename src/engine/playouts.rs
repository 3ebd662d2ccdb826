//! Uniformly random games from a common starting position.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::{EngineRunner, Opening, PackedGames, WinQuery};
use crate::game::{Hole, Player};
use crate::rng::StableRng;

/// A starting position with its empty holes, in an order that makes each player's a range:
///
/// ```text
/// [ the mover's endzones | shared | the other's endzones ]
///  \______ the mover picks ______/
///                         \______ the other picks _______/
/// ```
///
/// A draw takes a hole out, and must leave both ranges in one piece. Here the mover draws `d`. The
/// first shared hole, `c`, fills the gap, and the first hole of all, `a`, moves to where `c` was:
///
/// ```text
/// before   [ a b | c d e | f g ]
/// after      [ b a | c e | f g ]
/// ```
///
/// The other player's draws do the same from the other end.
pub struct Playouts {
    pub opening: Opening,
    holes: Vec<Hole>,
    shared: Range<usize>,
}

impl Playouts {
    pub fn new(opening: Opening) -> Self {
        let mover = 1 << opening.board.to_move() as u8;
        let open_to = |wanted: u8| {
            let holes = opening.board.holes().zip(&opening.takers);
            holes.filter(move |&(_, &takers)| takers == wanted).map(|(hole, _)| hole)
        };
        let holes =
            Vec::from_iter(open_to(mover).chain(open_to(0b11)).chain(open_to(mover ^ 0b11)));
        let shared = open_to(mover).count()..holes.len() - open_to(mover ^ 0b11).count();
        Self { opening, holes, shared }
    }

    /// Replaces `moves` with uniformly random ones, up to a player having no hole. Seeded suites
    /// depend on every step of it.
    pub fn fill_at_random(
        &self,
        rng: &mut StableRng,
        scratch: &mut Vec<Hole>,
        moves: &mut Vec<Hole>,
    ) {
        scratch.clone_from(&self.holes);
        let (holes, mut open, mut shared) =
            (&mut scratch[..], 0..self.holes.len(), self.shared.clone());
        let scaled = |draw: u32, bound: usize| ((u64::from(draw) * bound as u64) >> 32) as usize;
        moves.clear();
        moves.reserve(holes.len());
        while open.start < shared.end {
            let draws = rng.word();
            let picked = open.start + scaled(draws as u32, shared.end - open.start);
            let is_shared = picked >= shared.start;
            let via = select_unpredictable(is_shared, shared.start, picked);
            moves.push(holes[picked]);
            holes[picked] = holes[via];
            holes[via] = holes[open.start];
            (open.start, shared.start) = (open.start + 1, shared.start + usize::from(is_shared));

            if shared.start == open.end {
                return;
            }
            let picked = shared.start + scaled((draws >> 32) as u32, open.end - shared.start);
            let is_shared = picked < shared.end;
            let via = select_unpredictable(is_shared, shared.end.wrapping_sub(1), picked);
            moves.push(holes[picked]);
            holes[picked] = holes[via];
            holes[via] = holes[open.end - 1];
            (open.end, shared.end) = (open.end - 1, shared.end - usize::from(is_shared));
        }
    }

    /// The random games with these indices, each cut at its first win.
    pub fn games(
        &self,
        runner: &mut EngineRunner,
        seed: u64,
        indices: Range<u64>,
    ) -> Vec<Vec<Hole>> {
        let mut packed = PackedGames::default();
        let mut scratch = Vec::new();
        let mut games = Vec::from_iter(indices.map(|index| {
            let mut moves = Vec::new();
            self.fill_at_random(&mut StableRng::new(seed, index), &mut scratch, &mut moves);
            self.opening.pack(&moves, &mut packed);
            moves
        }));
        for (moves, win) in
            games.iter_mut().zip(runner.find_wins(packed.batch(), self.opening.query))
        {
            if let Some(at) = win.and_then(|win| win.at) {
                moves.truncate(usize::from(at) - self.opening.board.moves().len());
            }
        }
        games
    }

    /// The winners of the random games with these indices.
    pub fn winners(
        &self,
        runner: &mut EngineRunner,
        seed: u64,
        indices: Range<u64>,
    ) -> impl Iterator<Item = Option<Player>> {
        let mut packed = PackedGames::default();
        let mut scratch = Vec::new();
        let mut moves = Vec::new();
        for index in indices {
            self.fill_at_random(&mut StableRng::new(seed, index), &mut scratch, &mut moves);
            self.opening.pack(&moves, &mut packed);
        }
        let wins =
            runner.find_wins(packed.batch(), WinQuery { wants_times: false, ..self.opening.query });
        wins.into_iter().map(|win| win.map(|win| self.opening.winner(win)))
    }
}
