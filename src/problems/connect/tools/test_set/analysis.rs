//! A finished game, with every link that was attempted in it.

use crate::game::crossing::{CROSSERS, MASKS};
use crate::game::{Direction, Directions, Game, Hole, PegSet};

/// Wider than any contest board with a margin, so that a step off the board finds an empty cell.
const SIDE: usize = 32;
/// How far from a hole a link counts as near it.
const REACH: u8 = 3;

/// A value for each hole.
pub struct PerHole<T>([T; SIDE * SIDE]);

impl<T: Copy + Default> Default for PerHole<T> {
    fn default() -> Self {
        Self([T::default(); SIDE * SIDE])
    }
}

impl<T> std::ops::Index<Hole> for PerHole<T> {
    type Output = T;

    fn index(&self, hole: Hole) -> &T {
        &self.0[usize::from(hole.x) % SIDE * SIDE + usize::from(hole.y) % SIDE]
    }
}

impl<T> std::ops::IndexMut<Hole> for PerHole<T> {
    fn index_mut(&mut self, hole: Hole) -> &mut T {
        &mut self.0[usize::from(hole.x) % SIDE * SIDE + usize::from(hole.y) % SIDE]
    }
}

/// A link that was made or refused, from the later of its two pegs.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub hole: Hole,
    pub direction: Direction,
}

impl Attempt {
    pub fn ends(self) -> [Hole; 2] {
        [self.hole, self.hole.step(self.direction)]
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub struct AnalysedPeg {
    /// The number of its move, from 1, or 0 for an empty hole.
    pub time: u8,
    /// Both include the attempts of later pegs.
    pub made: Directions,
    pub refused: Directions,
}

impl AnalysedPeg {
    pub fn is_black(self) -> bool {
        self.time % 2 == 1
    }
}

/// A climb plays millions of games that differ by a peg or two. Their branches are easy to predict,
/// so a loop over just the links that are attempted beats a `Board`, which avoids branches.
pub struct Analysis {
    pub size: u8,
    pub pegs: PerHole<AnalysedPeg>,
    moves: Vec<Hole>,
    /// For each x, four bits for each y: the forward links that leave that hole. Both have a margin.
    forward_links: [u128; SIDE],
}

impl Analysis {
    pub fn new() -> Self {
        Self { size: 0, pegs: PerHole::default(), moves: Vec::new(), forward_links: [0; SIDE] }
    }

    /// Plays a game within the contest's limits, and returns its answer if it is legal.
    pub fn play(&mut self, game: &Game) -> Option<bool> {
        self.moves.iter().for_each(|&hole| self.pegs[hole] = AnalysedPeg::default());
        self.moves.clone_from(&game.moves);
        self.forward_links = [0; SIDE];
        self.size = game.size;
        let mut placed: [PegSet; 2] = Default::default();
        let mut groups = LinkedPegs::new();
        let mut is_won = false;
        for (&hole, time) in game.moves.iter().zip(1..=u8::MAX) {
            let [along, across] = if time % 2 == 1 { [hole.x, hole.y] } else { [hole.y, hole.x] };
            let is_open = along <= self.size && (1..self.size).contains(&across);
            if is_won || !is_open || self.pegs[hole].time != 0 {
                return None;
            }
            self.pegs[hole].time = time;
            groups.add(time, along == 0, along == self.size);
            let own = &mut placed[usize::from(time % 2)];
            own.insert(hole);
            for direction in own.around(hole) {
                if self.try_link(hole, direction) {
                    is_won |= groups.join(time, self.pegs[hole.step(direction)].time);
                }
            }
        }
        Some(is_won && game.moves.len() % 2 == 1)
    }

    /// Notes the attempt at both its ends, and returns whether the link was made.
    #[inline(always)]
    fn try_link(&mut self, hole: Hole, direction: Direction) -> bool {
        let other = hole.step(direction);
        let crossers = MASKS[direction.index()]
            .iter()
            .map(|mask| self.pegs[hole.shifted(mask.hole)].made.0 & mask.directions);
        if crossers.fold(0, |all, more| all | more) != 0 {
            self.pegs[hole].refused.0 |= direction.bit();
            self.pegs[other].refused.0 |= direction.reversed().bit();
            return false;
        }
        self.pegs[hole].made.0 |= direction.bit();
        self.pegs[other].made.0 |= direction.reversed().bit();
        let start = if Directions::FORWARD.contains(direction) { hole } else { other };
        self.forward_links[usize::from(start.x + REACH) % SIDE] |=
            1 << (4 * usize::from(start.y + REACH) + direction.index() % 4);
        true
    }

    /// Calls `visit` for each link that leaves forwards from the 7 by 7 holes around `centre`. It
    /// gets the start's place among those holes, the start, and the direction.
    #[inline(always)]
    pub fn for_links_near(&self, centre: Hole, mut visit: impl FnMut(usize, Hole, Direction)) {
        const WIDTH: usize = 2 * REACH as usize + 1;
        for (row, links) in self.forward_links[centre.x.into()..][..WIDTH].iter().enumerate() {
            let mut links = (links >> (4 * centre.y)) as u32 & ((1 << (4 * WIDTH)) - 1);
            while links != 0 {
                let bit = links.trailing_zeros() as usize;
                let start =
                    Hole::new(centre.x + row as u8 - REACH, centre.y + (bit / 4) as u8 - REACH);
                visit(WIDTH * row + bit / 4, start, Direction::from_index(bit % 4));
                links &= links - 1;
            }
        }
    }

    pub fn moves(&self) -> &[Hole] {
        &self.moves
    }

    pub fn black_pegs(&self) -> impl Iterator<Item = Hole> + Clone {
        self.moves().iter().copied().step_by(2)
    }

    /// The attempt between `hole` and the peg in that direction.
    pub fn attempt(&self, hole: Hole, direction: Direction) -> Attempt {
        match self.pegs[hole].time > self.pegs[hole.step(direction)].time {
            true => Attempt { hole, direction },
            false => Attempt { hole: hole.step(direction), direction: direction.reversed() },
        }
    }

    /// Whether both pegs of the link from `hole` were there before `attempt`.
    pub fn is_before(&self, hole: Hole, direction: Direction, attempt: Attempt) -> bool {
        self.pegs[hole].time.max(self.pegs[hole.step(direction)].time)
            < self.pegs[attempt.hole].time
    }

    /// The one link that blocked a refused attempt, and its index in the crossing table. If several
    /// did, missing any one of them would change nothing.
    pub fn sole_blocker(&self, refused: Attempt) -> Option<(usize, Attempt)> {
        let mut blockers = CROSSERS[refused.direction.index()].iter().enumerate().filter_map(
            |(index, crosser)| {
                let start = refused.hole.shifted(crosser.start);
                let blocks = self.pegs[start].made.contains(crosser.direction)
                    && self.is_before(start, crosser.direction, refused);
                blocks.then(|| (index, self.attempt(start, crosser.direction)))
            },
        );
        blockers.next().filter(|_| blockers.next().is_none())
    }

    /// Black's pegs that are linked to the line at `x` without the peg `left_out`, nearest first.
    /// `from` gets, for each of them, the peg before it, which for those on the line is itself.
    pub fn flood(
        &self,
        x: u8,
        left_out: Option<Hole>,
        from: &mut PerHole<Option<Hole>>,
    ) -> Vec<Hole> {
        let mut reached = Vec::with_capacity(self.moves().len() / 2 + 1);
        reached.extend(self.black_pegs().filter(|&hole| hole.x == x && Some(hole) != left_out));
        reached.iter().for_each(|&hole| from[hole] = Some(hole));
        let mut searched = 0;
        while let Some(&hole) = reached.get(searched) {
            for next in self.pegs[hole].made.map(|direction| hole.step(direction)) {
                if from[next].is_none() && Some(next) != left_out {
                    from[next] = Some(hole);
                    reached.push(next);
                }
            }
            searched += 1;
        }
        reached
    }

    /// In a won game, the links that every winning chain uses, as steps away from x = 0.
    ///
    /// It walks along one chain, and notes how far along it the side branches so far can lead. A
    /// link is needed if none leads past it.
    pub fn needed_steps(&self) -> Vec<(Hole, Direction)> {
        let mut from = PerHole::default();
        let end = self.flood(0, None, &mut from).into_iter().find(|hole| hole.x == self.size);
        let mut chain = Vec::from_iter(std::iter::successors(end, |&hole| {
            from[hole].filter(|&before| before != hole)
        }));
        chain.reverse();

        const SEARCHED: u8 = u8::MAX;
        let mut place = PerHole::<u8>::default();
        chain.iter().zip(1..).for_each(|(&hole, number)| place[hole] = number);
        let mut stack = Vec::from_iter(self.black_pegs().filter(|&hole| hole.x == 0));
        let mut furthest = 0;
        let mut steps = Vec::new();
        for (pair, number) in chain.windows(2).zip(1..) {
            let onward = self.pegs[pair[0]].made.map(|direction| pair[0].step(direction));
            stack.extend(onward.filter(|&next| next != pair[1]));
            while let Some(hole) = stack.pop() {
                match place[hole] {
                    SEARCHED => {}
                    0 if hole.x == self.size => furthest = u8::MAX,
                    0 => {
                        place[hole] = SEARCHED;
                        stack.extend(self.pegs[hole].made.map(|direction| hole.step(direction)));
                    }
                    on_chain => furthest = furthest.max(on_chain),
                }
            }
            let direction =
                { self.pegs[pair[0]].made }.find(|&direction| pair[0].step(direction) == pair[1]);
            steps.extend(
                direction.filter(|_| furthest <= number).map(|direction| (pair[0], direction)),
            );
        }
        steps
    }
}

/// Which pegs are linked together, as a union-find over their times. The newest peg of a group is
/// its root, and knows which endzones the group touches.
struct LinkedPegs {
    parents: [u8; 256],
    endzones: [u8; 256],
}

impl LinkedPegs {
    fn new() -> Self {
        Self { parents: [0; 256], endzones: [0; 256] }
    }

    fn add(&mut self, peg: u8, is_near: bool, is_far: bool) {
        self.parents[usize::from(peg)] = peg;
        self.endzones[usize::from(peg)] = u8::from(is_near) | u8::from(is_far) << 1;
    }

    /// Returns whether the group now touches both endzones.
    fn join(&mut self, newest: u8, mut peg: u8) -> bool {
        while peg != newest {
            self.endzones[usize::from(newest)] |= self.endzones[usize::from(peg)];
            peg = std::mem::replace(&mut self.parents[usize::from(peg)], newest);
        }
        self.endzones[usize::from(newest)] == 0b11
    }
}
