//! Filler: the random moves of a planned game, which keep out of the plan's way.
//!
//! Each random word is one try. It names either any hole, or one that is a knight's move from a peg
//! of the mover's. More than half of the tries name a hole that is not free, and one lookup says so.

use std::hint::select_unpredictable;

use super::route::Route;
use crate::engine::rng::StableRng;
use crate::game::{Board, CELLS, Direction, Hole, Placement, Player};

/// After this many tries, the move is drawn from a list of all that will do.
const MAX_TRIES: usize = 24;

/// A hole as `128 * x + y`. A step is then one addition, and a step off the board lands on no hole.
type PackedHole = u16;
const ROW: usize = 128;
const PLACES: usize = ROW * ROW;
const BLACK: u8 = 1 << Player::Black as u8;
const WHITE: u8 = 1 << Player::White as u8;

const fn place(hole: Hole) -> PackedHole {
    hole.x as PackedHole * ROW as PackedHole + hole.y as PackedHole
}

const STEPS: [PackedHole; 8] = {
    let mut steps = [0; 8];
    let mut index = 0;
    while index < 8 {
        let offset = Direction::from_index(index).offset();
        steps[index] = (offset.x as i16 * ROW as i16 + offset.y as i16) as PackedHole;
        index += 1;
    }
    steps
};

pub struct Filler {
    /// For each place, a bit for each player whose filler may go there.
    free_for: Box<[u8; PLACES]>,
    /// The pegs so far, in order.
    pegs: Box<[PackedHole; CELLS]>,
    side: u8,
    /// For each player, the percentage of tries that are a knight's move from an own peg.
    chaining: [u16; 2],
}

impl Default for Filler {
    fn default() -> Self {
        Self { free_for: Box::new([0; _]), pegs: Box::new([0; _]), side: 0, chaining: [0; 2] }
    }
}

impl Filler {
    /// Starts a game on an empty board with this many holes a side.
    pub fn start(&mut self, side: u8, route: &Route, chaining: [u16; 2]) {
        let last = usize::from(side) - 1;
        // A row is given by who may take its two ends, and who the holes between them.
        let row_of = |first_and_last: u8, between: u8| {
            let mut row = [0; ROW / 2];
            row[..last].fill(between);
            [row[0], row[last]] = [first_and_last; 2];
            row
        };
        let [endzone, interior] = [row_of(0, BLACK), row_of(WHITE, BLACK | WHITE)];
        let (rows, _) = self.free_for.as_chunks_mut::<ROW>();
        // Rows that only the last game's board had are emptied.
        for (x, row) in rows.iter_mut().enumerate().take(side.max(self.side).into()) {
            let free = if x > last {
                &[0; _]
            } else if x == 0 || x == last {
                &endzone
            } else {
                &interior
            };
            row[..ROW / 2].copy_from_slice(free);
        }
        for &hole in &route.holes {
            self.free_for[usize::from(place(hole))] = 0;
            if route.is_exclusive {
                for step in STEPS {
                    self.free_for[usize::from(place(hole).wrapping_add(step)) % PLACES] &= !BLACK;
                }
            }
        }
        self.side = side;
        self.chaining = chaining;
    }

    /// Notes a move. Planned moves must be noted too.
    #[inline(always)]
    pub fn note(&mut self, time: usize, hole: Hole) {
        self.pegs[time % CELLS] = place(hole);
        self.free_for[usize::from(place(hole)) % PLACES] = 0;
    }

    /// Draws a move that does not cut the route, and that wins only if it `may_win`.
    #[inline(always)]
    pub fn draw(
        &self,
        rng: &mut StableRng,
        board: &Board,
        route: &Route,
        may_win: bool,
    ) -> Option<Placement> {
        let time = board.moves().len();
        let mover = time % 2;
        let own_pegs = time / 2;
        let chaining = if own_pegs == 0 { 0 } else { self.chaining[mover] };
        let side = usize::from(self.side);
        for _ in 0..MAX_TRIES {
            // One draw, in four parts.
            let word = rng.word();
            let part = |index: u32, bound: usize| {
                (usize::from((word >> (16 * index)) as u16) * bound) >> 16
            };
            let anywhere = part(0, side) * ROW + part(1, side);
            let peg = self.pegs[(mover + 2 * part(2, own_pegs)) % CELLS];
            let chained = usize::from(peg.wrapping_add(STEPS[part(0, 8)]));
            let place =
                select_unpredictable(part(3, 100) < chaining.into(), chained, anywhere) % PLACES;
            if self.free_for[place] & (1 << mover) != 0
                && let hole = Hole::new((place / ROW) as u8, (place % ROW) as u8)
                && let Some(placement) = harmless(board, route, hole, may_win)
            {
                return Some(placement);
            }
        }
        let options = self.all_options(board, route, may_win);
        if options.is_empty() {
            return None;
        }
        board.preview(options[rng.below(options.len())]).ok()
    }

    #[cold]
    fn all_options(&self, board: &Board, route: &Route, may_win: bool) -> Vec<Hole> {
        let is_free =
            |hole: Hole| self.free_for[usize::from(place(hole))] >> board.to_move() as u8 & 1 == 1;
        board
            .holes()
            .filter(|&hole| is_free(hole) && harmless(board, route, hole, may_win).is_some())
            .collect()
    }
}

#[inline(always)]
fn harmless(board: &Board, route: &Route, hole: Hole, may_win: bool) -> Option<Placement> {
    let placement = board.preview(hole).ok()?;
    (!route.is_cut_by(placement) & (may_win | !placement.wins())).then_some(placement)
}
