//! Contest games that are made without playing them. A chain for Black is planted among random
//! pegs, half of the time with a link of White's across it, and the lane engine says where to stop.
//!
//! ```text
//! . . . . .    B is the chain. Every link that crosses one of its links has an end at a `-`,
//! . . B - -    so a random peg may go there only once that link is made. The chain is
//! B - - - B    therefore sure to connect, unless White's link was planted or White wins first.
//! ```

use std::hint::select_unpredictable;
use std::num::NonZero;

use super::playout::first_wins;
use super::schedule::{free_time, most_moves};
use crate::engine::rng::StableRng;
use crate::engine::{PackedGames, Span, Win};
use crate::game::crossing::{CROSSERS, MASKS};
use crate::game::{CELLS, CONTEST_MOVES, Direction, Directions, Game, Hole, MAX_SIDE, Player};

/// As the time from which a hole is free: never.
const TAKEN: u16 = u16::MAX;
/// As a move: not chosen yet. No peg is ever in a corner.
const BLANK: Hole = Hole::new(0, 0);

/// A game and its answer for each N, which must be at least 4, and source of randomness.
pub fn games(plans: impl Iterator<Item = (u8, StableRng)>) -> Vec<(Game, bool)> {
    let mut planter = Planter {
        size: 0,
        free_from: [0; CELLS],
        moves: Vec::new(),
        blank_times: Vec::new(),
        holes_by_size: [const { Vec::new() }; _],
        undrawn: Vec::new(),
        chain: Vec::new(),
    };
    let mut packed = PackedGames::default();
    let wishes = Vec::from_iter(plans.map(|(size, mut rng)| {
        let is_win_wanted = rng.percent(50);
        let mut most = most_moves(size).min(usize::from(size).pow(2) * 2 / 3);
        planter.size = size;
        while planter.plant(&mut rng, most, is_win_wanted).is_none() {
            most -= most / 16;
        }
        packed.push(size, &planter.moves);
        is_win_wanted
    }));
    let batch = packed.batch();
    let finish = |((&game, win), is_win_wanted): ((&Span, Option<Win>), bool)| {
        let (moves, is_won) = match win.and_then(|win| Some((win.winner, win.at?))) {
            None => (game.moves, false),
            Some((Player::White, at)) => (at - 1, false),
            Some((Player::Black, at))
                if is_win_wanted || usize::from(at) == *CONTEST_MOVES.start() =>
            {
                (at, true)
            }
            Some((Player::Black, at)) => (at - 2, false),
        };
        (batch.to_game(Span { moves, ..game }), is_won)
    };
    batch.games.iter().zip(first_wins(batch)).zip(wishes).map(finish).collect()
}

/// Times count moves from 0 here, so Black's are even.
struct Planter {
    size: u8,
    /// For each hole, the earliest time at which a random peg may take it.
    free_from: [u16; CELLS],
    moves: Vec<Hole>,
    blank_times: Vec<u16>,
    /// Each hole as its x and y, for the sizes that have been needed.
    holes_by_size: [Vec<[u8; 2]>; MAX_SIDE as usize],
    undrawn: Vec<[u8; 2]>,
    /// Each peg of the chain but the last, and the way on from it.
    chain: Vec<(Hole, Direction)>,
}

impl Planter {
    /// Leaves a game in `moves`, unless something did not fit.
    fn plant(&mut self, rng: &mut StableRng, most: usize, is_win_wanted: bool) -> Option<()> {
        let end = self.lay_chain(rng)?;
        let least = 2 * self.chain.len() + 1;
        // The lane engine costs the same for a short game as for a long one, so long ones are favoured.
        let lengths = most.saturating_sub(least) + 1;
        let length = (least + (0..3).fold(0, |longest, _| rng.below(lengths).max(longest))) | 1;
        self.moves.clear();
        self.moves.resize(length, BLANK);
        self.free_from[..=Hole::new(self.size, self.size).cell()].fill(0);

        // The last move is one of the chain's, so that it is the one that decides.
        let last = rng.below(self.chain.len() + 1);
        self.put(self.chain.get(last).map_or(end, |&(hole, _)| hole), length - 1);
        let crossed = (!is_win_wanted).then(|| rng.below(self.chain.len()));
        let mut previous_time = None;
        for index in 0..=self.chain.len() {
            let hole = self.chain.get(index).map_or(end, |&(hole, _)| hole);
            let time = if index == last {
                length - 1
            } else {
                self.book(rng, hole, Player::Black, length)?
            };
            if let Some(previous_time) = previous_time.replace(time) {
                let (from, direction) = self.chain[index - 1];
                let linked_at = time.max(previous_time);
                self.protect(from, direction, linked_at);
                if crossed == Some(index - 1) {
                    self.cross(rng, from, direction, linked_at)?;
                }
            }
        }
        self.fill(rng)
    }

    /// Walks from x = 0 to x = N, always forwards, and returns where it ends.
    fn lay_chain(&mut self, rng: &mut StableRng) -> Option<Hole> {
        self.chain.clear();
        let mut hole = Hole::new(0, 1 + rng.below(usize::from(self.size) - 1) as u8);
        while hole.x < self.size {
            let fits = |direction| u8::from(self.may_play(hole.step(direction), Player::Black));
            let open = Directions::FORWARD
                .fold(0, |open, direction| open | fits(direction) << direction.index());
            // This is the first open direction from a random one on, going round.
            let first = rng.below(4);
            let later = NonZero::new((open | open << 4) >> first)?.trailing_zeros() as usize;
            let direction = Direction::from_index((first + later) % 4);
            self.chain.push((hole, direction));
            hole = hole.step(direction);
        }
        Some(hole)
    }

    fn may_play(&self, hole: Hole, player: Player) -> bool {
        let across = if player == Player::Black { hole.y } else { hole.x };
        (hole.x.max(hole.y) <= self.size) & (across.wrapping_sub(1) < self.size - 1)
    }

    fn put(&mut self, hole: Hole, time: usize) {
        self.moves[time] = hole;
        self.free_from[hole.cell()] = TAKEN;
    }

    /// Gives `hole` a blank move of `player`'s before `deadline`, and returns its time.
    fn book(
        &mut self,
        rng: &mut StableRng,
        hole: Hole,
        player: Player,
        deadline: usize,
    ) -> Option<usize> {
        let time = free_time(rng, player, deadline, |time| self.moves[time] == BLANK)?;
        self.put(hole, time);
        Some(time)
    }

    fn protect(&mut self, from: Hole, direction: Direction, linked_at: usize) {
        for mask in MASKS[direction.index()] {
            let free_from = &mut self.free_from[from.shifted(mask.hole).cell()];
            *free_from = (*free_from).max(linked_at as u16);
        }
    }

    /// Books a link of White's across one of the chain's, before that one is made.
    fn cross(
        &mut self,
        rng: &mut StableRng,
        from: Hole,
        direction: Direction,
        linked_at: usize,
    ) -> Option<()> {
        let ends = (0..4).find_map(|_| {
            let crosser = rng.pick(&CROSSERS[direction.index()]);
            let ends = [crosser.start, crosser.end()].map(|end| from.shifted(end));
            let is_free = |end: Hole| {
                self.may_play(end, Player::White) && self.chain.iter().all(|&(hole, _)| hole != end)
            };
            ends.into_iter().all(is_free).then_some(ends)
        })?;
        ends.into_iter().try_for_each(|end| self.book(rng, end, Player::White, linked_at).map(drop))
    }

    /// Gives the blank moves the board's holes in a random order, passing over any that the move in hand
    /// may not have, unless they run out.
    ///
    /// Whether a hole will do cannot be predicted. So each is written down regardless, and only a good
    /// one moves on to the next time.
    fn fill(&mut self, rng: &mut StableRng) -> Option<()> {
        self.blank_times.resize(self.moves.len(), 0);
        let blank_times = &mut self.blank_times[..];
        let mut blanks = 0;
        for (time, &hole) in (0..).zip(&self.moves) {
            blank_times[blanks] = time;
            blanks += usize::from(hole == BLANK);
        }
        let size = self.size;
        let all_holes = &mut self.holes_by_size[usize::from(size)];
        if all_holes.is_empty() {
            all_holes.extend((0..=size).flat_map(|x| (0..=size).map(move |y| [x, y])));
        }
        self.undrawn.clone_from(all_holes);
        let mut undrawn = &mut self.undrawn[..];
        let mut unfilled = &blank_times[..blanks];
        let moves = &mut self.moves[..];
        loop {
            let word = rng.word();
            for draw in [0, 16, 32, 48].map(|shift| usize::from((word >> shift) as u16)) {
                let Some(&time) = unfilled.first() else { return Some(()) };
                let picked = (draw * undrawn.len()) >> 16;
                let last = *undrawn.last()?;
                let [x, y] = std::mem::replace(&mut undrawn[picked], last);
                undrawn.split_off_last_mut();
                let across = select_unpredictable(time % 2 == 0, y, x);
                let hole = Hole::new(x, y);
                let is_good = (across.wrapping_sub(1) < size - 1)
                    & (self.free_from[hole.cell() % CELLS] <= time);
                moves[usize::from(time)] = hole;
                unfilled = &unfilled[usize::from(is_good)..];
            }
        }
    }
}
