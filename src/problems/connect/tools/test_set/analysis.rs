//! A finished game, with every link that was attempted in it.

use crate::game::crossing::CROSSERS;
use crate::game::{Board, Direction, Directions, Game, Hole, Player};

/// Wider than any contest board with a margin, so that a step off the board finds an empty cell.
const SIDE: usize = 32;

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

pub struct Analysis {
    board: Board,
    pub size: u8,
    pub pegs: PerHole<AnalysedPeg>,
}

impl Analysis {
    pub fn new() -> Self {
        Self { board: Board::smallest(), size: 0, pegs: PerHole::default() }
    }

    /// Plays a game within the contest's limits, and returns its answer if it is legal.
    pub fn play(&mut self, game: &Game) -> Option<bool> {
        self.board.moves().iter().for_each(|&hole| self.pegs[hole] = AnalysedPeg::default());
        self.board.restart_contest(game.size);
        self.size = game.size;
        for (index, &hole) in game.moves.iter().enumerate() {
            let placement = self.board.preview(hole).ok()?;
            self.board.commit(placement);
            self.pegs[hole] = AnalysedPeg {
                time: index as u8 + 1,
                made: placement.linked,
                refused: placement.blocked,
            };
            placement.linked.for_each(|to| self.pegs[hole.step(to)].made.0 |= to.reversed().bit());
            placement
                .blocked
                .for_each(|to| self.pegs[hole.step(to)].refused.0 |= to.reversed().bit());
        }
        Some(self.board.winner() == Some(Player::Black))
    }

    pub fn moves(&self) -> &[Hole] {
        self.board.moves()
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
