//! Games in which each link blocks the next: the worst case for an engine that settles links by
//! repeated sweeps.
//!
//! A link's *depth* is the length of the chain that decides it. A link that is made lies one deeper
//! than the deepest earlier attempt across it, all of which had to fail. One that is refused lies
//! one deeper than the shallowest link that blocks it.

use super::route::{Course, Route};
use super::schedule::most_moves;
use crate::engine::rng::StableRng;
use crate::game::crossing::CROSSERS;
use crate::game::{Board, CONTEST_SIZES, Direction, Directions, Hole, MAX_SIDE, Offset, Placement};

pub const PROMISED_DEPTH: u16 = 100;
const CHAIN_MOVES: usize = 227;
/// Moves without a deeper link after which the chain counts as stuck.
const STUCK_AFTER: usize = 4;
const MAX_REWINDS: usize = 400;

/// The depth of the deepest link of a legal game.
#[cfg(feature = "internals")]
pub fn depth(game: &crate::game::Game) -> u16 {
    let mut board = Board::smallest();
    let mut chain = Chain::new(&mut board, game.size);
    chain.replay(&game.moves);
    chain.tip.depth
}

/// Leaves a finished game on `board`: all but one peg of a route along the edge, then the chain,
/// then that peg or another.
pub fn play(board: &mut Board, rng: &mut StableRng, size: u8, is_won: bool) {
    let wanted = if size >= *CONTEST_SIZES.end() { PROMISED_DEPTH } else { 0 };
    let mut route = Route::default();
    loop {
        route.lay(rng, size, Course::AlongEdge);
        let gate = rng.pick(&route.holes);
        let blacks = route.holes.iter().filter(|&&hole| hole != gate);
        let opening: Vec<Hole> =
            blacks.zip(1..).flat_map(|(&black, x)| [black, Hole::new(x, 0)]).collect();
        let moves = most_moves(size).min((opening.len() + CHAIN_MOVES + 2) | 1) - 1;

        let mut chain = Chain::new(board, size);
        chain.replay(&opening);
        chain.grow(rng, &route, moves);
        let is_deep = chain.tip.depth >= wanted;
        let mut endings =
            [gate].into_iter().chain(board.holes()).filter_map(|hole| board.preview(hole).ok());
        if let Some(last) = endings.find(|last| last.wins() == is_won).filter(|_| is_deep) {
            return board.commit(last);
        }
    }
}

#[derive(Clone, Copy)]
struct Tip {
    depth: u16,
    hole: Hole,
    direction: Direction,
    /// The number of moves played when it was attempted.
    since: usize,
}

struct Chain<'a> {
    board: &'a mut Board,
    size: u8,
    /// For each hole and forward direction; 0 where no link was attempted.
    depths: Vec<[u16; 4]>,
    tip: Tip,
}

impl<'a> Chain<'a> {
    const NO_TIP: Tip =
        Tip { depth: 0, hole: Hole::new(0, 0), direction: Direction::from_index(0), since: 0 };

    fn new(board: &'a mut Board, size: u8) -> Self {
        Self { board, size, depths: vec![[0; 4]; usize::from(MAX_SIDE).pow(2)], tip: Self::NO_TIP }
    }

    fn replay(&mut self, moves: &[Hole]) {
        self.board.moves().iter().for_each(|hole| self.depths[hole.cell()] = [0; 4]);
        self.board.restart_contest(self.size);
        self.tip = Self::NO_TIP;
        for &hole in moves {
            if let Ok(placement) = self.board.preview(hole) {
                self.commit(placement);
            }
        }
    }

    fn rewind(&mut self, kept: usize) {
        let moves = self.board.moves()[..kept].to_vec();
        self.replay(&moves);
    }

    /// The depth of a link if it were attempted now.
    fn depth_of(&self, hole: Hole, direction: Direction) -> u16 {
        let mut deepest_attempt = 0;
        let mut shallowest_link = None::<u16>;
        for crosser in CROSSERS[direction.index()] {
            let start = hole.shifted(crosser.start);
            if !self.board.contains(start) {
                continue;
            }
            let depth = self.depths[start.cell()][crosser.direction.index() % 4];
            deepest_attempt = deepest_attempt.max(depth);
            if self.board.links_at(start).contains(crosser.direction) {
                shallowest_link = Some(shallowest_link.map_or(depth, |least| least.min(depth)));
            }
        }
        1 + shallowest_link.unwrap_or(deepest_attempt)
    }

    fn commit(&mut self, placement: Placement) {
        let hole = placement.hole;
        // Links from one peg never cross each other, so their order does not matter.
        for direction in placement.attempted() {
            let depth = self.depth_of(hole, direction);
            let start =
                if Directions::FORWARD.contains(direction) { hole } else { hole.step(direction) };
            self.depths[start.cell()][direction.index() % 4] = depth;
            if depth > self.tip.depth {
                self.tip = Tip { depth, hole, direction, since: self.board.moves().len() };
            }
        }
        self.board.commit(placement);
    }

    /// Plays greedily up to an even number of `moves`, taking some back whenever the chain is stuck.
    fn grow(&mut self, rng: &mut StableRng, route: &Route, moves: usize) {
        let opening = self.board.moves().len();
        let mut rewinds_left =
            if self.size >= *CONTEST_SIZES.end() { MAX_REWINDS } else { self.size.into() };
        let mut record = 0;
        let mut failures = 0;
        while let played = self.board.moves().len()
            && played < moves
        {
            let is_stuck = played > self.tip.since.max(opening + STUCK_AFTER) + STUCK_AFTER;
            if is_stuck && rewinds_left > 0 && self.tip.depth < PROMISED_DEPTH {
                rewinds_left -= 1;
                (record, failures) = if self.tip.depth > record {
                    (self.tip.depth, 0)
                } else {
                    (record, failures + 1)
                };
                let kept = played
                    .saturating_sub(STUCK_AFTER + 2 + rng.below(4 + 2 * failures))
                    .max(opening);
                self.rewind(kept);
            } else if let Some(placement) = self.choose(rng, route) {
                self.commit(placement);
            } else {
                return self.rewind(played & !1);
            }
        }
    }

    fn choose(&self, rng: &mut StableRng, route: &Route) -> Option<Placement> {
        let is_free = |hole: Hole| {
            self.board.contains(hole)
                && self.board.peg(hole).is_none()
                && !route.reserved.contains(hole)
        };
        let allowed = |hole: Hole| {
            // Asking first spares the board from working out why a move is illegal.
            if !self.board.is_legal(hole) | route.reserved.contains(hole) {
                return None;
            }
            let placement = self.board.preview(hole).ok()?;
            (!placement.wins() && !route.is_cut_by(placement)).then_some(placement)
        };
        // A crowded neighbourhood is used up first, so that the chain leaves no pockets behind.
        let crowding = |hole: Hole| {
            (0..25)
                .filter(|index| !is_free(hole.shifted(Offset::new(index / 5 - 2, index % 5 - 2))))
                .count()
        };

        let mut best: Option<(usize, Placement)> = None;
        for crosser in CROSSERS[self.tip.direction.index()] {
            let start = self.tip.hole.shifted(crosser.start);
            let end = self.tip.hole.shifted(crosser.end());
            for (hole, direction) in
                [(start, crosser.direction), (end, crosser.direction.reversed())]
            {
                let Some(placement) = allowed(hole) else { continue };
                let completes = placement.attempted().contains(direction);
                if (completes || is_free(hole.step(direction)))
                    && self.depth_of(hole, direction) > self.tip.depth
                {
                    let score = 100 * usize::from(completes) + crowding(hole) + rng.below(6);
                    best =
                        best.filter(|&(to_beat, _)| to_beat >= score).or(Some((score, placement)));
                }
            }
        }
        best.map(|(_, placement)| placement).or_else(|| {
            let side = usize::from(self.size) + 1;
            let first = rng.below(side * side);
            let holes = (first..side * side)
                .chain(0..first)
                .map(|index| Hole::new((index / side) as u8, (index % side) as u8));
            holes.into_iter().find_map(allowed)
        })
    }
}
