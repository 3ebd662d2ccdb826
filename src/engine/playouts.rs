//! Uniformly random games from a common starting position.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::{EngineRunner, Opening, PackedGames, Span, Win, WinQuery};
use crate::engine::rng::StableRng;
use crate::game::{CELLS, Hole, HoleSet, Player, set_bits};

/// The x and the y of a hole, which are copied as one word.
type Coordinates = [u8; 2];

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
    /// As the engines see them.
    holes: Vec<Coordinates>,
    shared: Range<usize>,
}

impl Playouts {
    pub fn new(opening: Opening) -> Self {
        let board = &opening.board;
        let [movers, others] =
            [board.to_move(), board.to_move().opponent()].map(|player| board.holes_open_to(player));
        let mut holes =
            Vec::with_capacity(usize::from(board.width()) * usize::from(board.height()));
        let mut append = |set: HoleSet| {
            for (x, &row) in (0..board.width()).zip(set.rows()) {
                let mirrored = set_bits(row).map(|y| opening.mirror(Hole::new(x, y)));
                holes.extend(mirrored.map(|hole| [hole.x, hole.y]));
            }
            holes.len()
        };
        let shared = append(&movers - &others)..append(&movers & &others);
        append(others - movers);
        Self { opening, holes, shared }
    }

    /// The random games with these indices, each cut at its first win.
    pub fn games(
        &self,
        runner: &mut EngineRunner,
        seed: u64,
        indices: Range<u64>,
    ) -> Vec<Vec<Hole>> {
        let packed = random_games(indices.map(|index| (self, StableRng::new(seed, index))));
        let batch = packed.batch();
        let wins = runner.find_wins(batch, self.opening.query);
        let moves = |(&game, win): (&Span, Option<Win>)| {
            let length = win.and_then(|win| win.at).unwrap_or(game.moves);
            let played = batch.moves(game).take(length.into()).skip(self.opening.moves.len());
            played.map(|hole| self.opening.mirror(hole)).collect()
        };
        batch.games.iter().zip(wins).map(moves).collect()
    }

    /// The winners of the random games with these indices.
    pub fn winners(
        &self,
        runner: &mut EngineRunner,
        seed: u64,
        indices: Range<u64>,
    ) -> impl Iterator<Item = Option<Player>> {
        let packed = random_games(indices.map(|index| (self, StableRng::new(seed, index))));
        let wins =
            runner.find_wins(packed.batch(), WinQuery { wants_times: false, ..self.opening.query });
        wins.into_iter().map(|win| win.map(|win| self.opening.winner(win)))
    }
}

/// For each start and source of randomness, uniformly random moves until a player has no hole.
/// Seeded suites depend on every step of it.
pub fn random_games<'a>(mut plans: impl Iterator<Item = (&'a Playouts, StableRng)>) -> PackedGames {
    let mut packed = PackedGames::default();
    let [first_room, second_room] =
        &mut [const { PlayoutBuffers { holes: [[0; 2]; CELLS], moves: [[0; 2]; CELLS] } }; 2];
    while let Some(plan) = plans.next() {
        let mut first = Drawing::new(plan, first_room);
        let Some(plan) = plans.next() else {
            first.finish(&mut packed);
            break;
        };
        // Each draw waits for the result of the one before, so two games take turns.
        let mut second = Drawing::new(plan, second_room);
        while first.has_spare_holes() && second.has_spare_holes() {
            first.draw_round();
            second.draw_round();
        }
        first.finish(&mut packed);
        second.finish(&mut packed);
    }
    packed
}

/// Room for the largest board, so that a remainder can stand in for each bounds check.
struct PlayoutBuffers {
    holes: [Coordinates; CELLS],
    moves: [Coordinates; CELLS],
}

/// One game that is being drawn. A *round* is a move by each player.
struct Drawing<'a> {
    start: &'a Playouts,
    rng: StableRng,
    room: &'a mut PlayoutBuffers,
    /// The number of rounds so far, which is also where the open holes start.
    rounds: usize,
    shared: Range<usize>,
}

impl<'a> Drawing<'a> {
    #[inline(always)]
    fn new((start, rng): (&'a Playouts, StableRng), room: &'a mut PlayoutBuffers) -> Self {
        room.holes[..start.holes.len()].copy_from_slice(&start.holes);
        Self { start, rng, room, rounds: 0, shared: start.shared.clone() }
    }

    /// Whether a whole round is sure to be possible.
    #[inline(always)]
    fn has_spare_holes(&self) -> bool {
        self.shared.start + 2 <= self.shared.end
    }

    #[inline(always)]
    fn draw_round(&mut self) {
        let draws = self.rng.word();
        self.draw_for_mover(draws as u32);
        self.draw_for_other((draws >> 32) as u32);
    }

    #[inline(always)]
    fn draw_for_mover(&mut self, draw: u32) {
        let picked = self.rounds + scaled(draw, self.shared.end - self.rounds);
        let is_shared = picked >= self.shared.start;
        self.take(2 * self.rounds, picked, picked.min(self.shared.start), self.rounds);
        self.shared.start += usize::from(is_shared);
    }

    #[inline(always)]
    fn draw_for_other(&mut self, draw: u32) {
        let end = self.open_end();
        let picked = self.shared.start + scaled(draw, end - self.shared.start);
        let is_shared = picked < self.shared.end;
        let via = select_unpredictable(is_shared, self.shared.end.wrapping_sub(1), picked);
        self.take(2 * self.rounds + 1, picked, via, end - 1);
        self.shared.end -= usize::from(is_shared);
        self.rounds += 1;
    }

    #[inline(always)]
    fn open_end(&self) -> usize {
        self.start.holes.len() - self.rounds
    }

    /// One step of a Fisher-Yates shuffle that keeps both players' overlapping ranges whole. The hole at
    /// `picked` becomes the move with this `index`. The hole at `via`, where the shared range ends, fills
    /// its place, and the outermost hole, at `edge`, fills that one's. [`Playouts`] has an example.
    #[inline(always)]
    fn take(&mut self, index: usize, picked: usize, via: usize, edge: usize) {
        let PlayoutBuffers { holes, moves } = self.room;
        let [taken, filler, outermost] = [picked, via, edge].map(|at| holes[at % CELLS]);
        moves[index % CELLS] = taken;
        holes[picked % CELLS] = filler;
        holes[via % CELLS] = outermost;
    }

    #[inline(always)]
    fn finish(mut self, packed: &mut PackedGames) {
        let length = loop {
            if self.rounds >= self.shared.end {
                break 2 * self.rounds;
            }
            let draws = self.rng.word();
            self.draw_for_mover(draws as u32);
            if self.shared.start == self.open_end() {
                break 2 * self.rounds + 1;
            }
            self.draw_for_other((draws >> 32) as u32);
        };
        let Opening { size, moves, .. } = &self.start.opening;
        packed.push_blank(*size, moves, length).copy_from_slice(&self.room.moves[..length]);
    }
}

/// A number below `bound`.
#[inline(always)]
fn scaled(draw: u32, bound: usize) -> usize {
    ((u64::from(draw) * bound as u64) >> 32) as usize
}
