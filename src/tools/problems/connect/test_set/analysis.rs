//! A finished game, with every link that was attempted in it.

use crate::game::crossing::{CROSSERS, MASKS};
use crate::game::{DIRECTIONS_OF_PATTERN, Direction, Directions, Game, Hole};

/// Wider than any contest board with a margin, so that a step off the board finds an empty cell.
const SIDE: usize = 32;
const CELLS: usize = SIDE * SIDE;
/// How far from a hole a link counts as near it.
const REACH: u8 = 3;

/// A coordinate just below 0 has wrapped, and counts as negative here.
#[inline(always)]
const fn cell(hole: Hole) -> usize {
    (hole.x as i8 as isize * SIDE as isize + hole.y as i8 as isize) as usize % CELLS
}

/// For each direction, how far on in a [`PerHole`] its other end lies, and each of its [`MASKS`].
const STEPS: [(usize, [(usize, u8); 4]); 8] = {
    const ORIGIN: Hole = Hole::new(0, 0);
    let mut table = [(0, [(0, 0); 4]); 8];
    let mut entry = 0;
    while entry < 8 * 4 {
        let mask = MASKS[entry / 4][entry % 4];
        table[entry / 4].0 = cell(ORIGIN.step(Direction::from_index(entry / 4)));
        table[entry / 4].1[entry % 4] = (cell(ORIGIN.shifted(mask.hole)), mask.directions);
        entry += 1;
    }
    table
};

/// A value for each hole.
pub struct PerHole<T>([T; CELLS]);

impl<T: Copy + Default> Default for PerHole<T> {
    fn default() -> Self {
        Self([T::default(); CELLS])
    }
}

impl<T> std::ops::Index<Hole> for PerHole<T> {
    type Output = T;

    fn index(&self, hole: Hole) -> &T {
        &self.0[cell(hole)]
    }
}

impl<T> std::ops::IndexMut<Hole> for PerHole<T> {
    fn index_mut(&mut self, hole: Hole) -> &mut T {
        &mut self.0[cell(hole)]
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

/// How a flood reached a hole, in one byte so that a board of them is quick to clear: 0 for not at
/// all, the bit of a direction, or all bits.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct WayBack(u8);

impl WayBack {
    const START: Self = Self(u8::MAX);

    fn towards(direction: Direction) -> Self {
        Self(direction.bit())
    }

    pub fn is_reached(self) -> bool {
        self.0 != 0
    }

    fn direction(self) -> Option<Direction> {
        Directions(self.0).next().filter(|_| self != Self::START)
    }
}

/// A climb plays millions of games that differ by a peg or two. Their branches are easy to predict,
/// so a loop over just the links that are attempted beats a `Board`, which avoids branches.
pub struct Analysis {
    pub size: u8,
    pub pegs: PerHole<AnalysedPeg>,
    moves: Vec<Hole>,
    groups: LinkedPegs,
    /// For each x, four bits for each y: the forward links that leave that hole. Both have a margin.
    forward_links: [u128; SIDE],
}

impl Analysis {
    pub fn new() -> Self {
        Self {
            size: 0,
            pegs: PerHole::default(),
            moves: Vec::new(),
            groups: LinkedPegs::new(),
            forward_links: [0; SIDE],
        }
    }

    /// Plays a game within the contest's limits, and returns its answer if it is legal.
    pub fn play(&mut self, game: &Game) -> Option<bool> {
        self.moves.iter().for_each(|&hole| self.pegs[hole] = AnalysedPeg::default());
        self.moves.clone_from(&game.moves);
        self.forward_links = [0; SIDE];
        self.size = game.size;
        // For each player and each x, a bit for each y. Both have a margin of 2.
        let mut placed = [[0u32; SIDE]; 2];
        let mut is_won = false;
        for (index, &hole) in game.moves.iter().enumerate() {
            let [along, across] = if index % 2 == 0 { [hole.x, hole.y] } else { [hole.y, hole.x] };
            let is_open = along <= self.size && (1..self.size).contains(&across);
            if is_won || !is_open || self.pegs[hole].time != 0 {
                return None;
            }
            let time = index as u8 + 1;
            self.pegs[hole].time = time;
            self.groups.add(time, along == 0, along == self.size);
            let rows = &mut placed[index % 2][hole.x.into()..][..5];
            rows[2] |= 4 << hole.y;
            let pattern =
                |near: u32, far: u32| (near >> hole.y & 0b10001 | far >> hole.y & 0b01010) as usize;
            let [lower, higher] = &DIRECTIONS_OF_PATTERN;
            for direction in
                Directions(lower[pattern(rows[1], rows[0])] | higher[pattern(rows[3], rows[4])])
            {
                if let Some(other) = self.try_link(hole, direction) {
                    is_won |= self.groups.join(time, other);
                }
            }
        }
        Some(is_won && game.moves.len() % 2 == 1)
    }

    /// Notes the attempt at both its ends. If the link was made, it returns the other peg's time.
    #[inline(always)]
    fn try_link(&mut self, hole: Hole, direction: Direction) -> Option<u8> {
        let (step, masks) = STEPS[direction.index()];
        let pegs = &mut self.pegs.0;
        let own = cell(hole);
        let other = (own + step) % CELLS;
        let crossers =
            masks.map(|(offset, directions)| pegs[(own + offset) % CELLS].made.0 & directions);
        if crossers[0] | crossers[1] | crossers[2] | crossers[3] != 0 {
            pegs[own].refused.0 |= direction.bit();
            pegs[other].refused.0 |= direction.reversed().bit();
            return None;
        }
        pegs[own].made.0 |= direction.bit();
        pegs[other].made.0 |= direction.reversed().bit();
        let start = own.min(other);
        let [x, y] = [start / SIDE, start % SIDE].map(|line| line + usize::from(REACH));
        self.forward_links[x % SIDE] |= 1 << (4 * y + direction.index() % 4);
        Some(pegs[other].time)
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

    /// The directions in which the hole a knight's move away is empty, or was taken before `hole`.
    pub fn older_neighbours(&self, hole: Hole) -> Directions {
        Directions::passing(|direction| self.pegs[hole.step(direction)].time < self.pegs[hole].time)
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
    /// `from` gets, for each of them, the direction back to the peg before it, unless it is on the line.
    pub fn flood(&self, x: u8, left_out: Option<Hole>, from: &mut PerHole<WayBack>) -> Vec<Hole> {
        let mut reached = Vec::with_capacity(self.moves().len() / 2 + 1);
        reached.extend(self.black_pegs().filter(|&hole| hole.x == x && Some(hole) != left_out));
        reached.iter().for_each(|&hole| from[hole] = WayBack::START);
        let mut searched = 0;
        while let Some(&hole) = reached.get(searched) {
            for direction in self.pegs[hole].made {
                let next = hole.step(direction);
                if !from[next].is_reached() && Some(next) != left_out {
                    from[next] = WayBack::towards(direction.reversed());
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
        let mut from = PerHole::<WayBack>::default();
        let end = self.flood(0, None, &mut from).into_iter().find(|hole| hole.x == self.size);
        let mut chain = Vec::with_capacity(self.moves.len());
        chain.extend(std::iter::successors(end, |&hole| Some(hole.step(from[hole].direction()?))));
        chain.reverse();

        const SEARCHED: u8 = u8::MAX;
        let mut place = PerHole::<u8>::default();
        chain.iter().zip(1..).for_each(|(&hole, number)| place[hole] = number);
        let mut stack = Vec::with_capacity(self.moves.len());
        stack.extend(self.black_pegs().filter(|&hole| hole.x == 0));
        let mut furthest = 0;
        let mut steps = Vec::with_capacity(chain.len());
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
