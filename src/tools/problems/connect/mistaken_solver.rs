//! A contestant's solver in which every step can be made to go wrong.

use super::case::GameCase;
use crate::game::crossing::{CROSSERS, CROSSERS_PER_LINK, Crosser};
use crate::game::{Direction, Directions, Game, Hole, MAX_SIDE, Offset, Player};
use crate::tools::problems::mistake::WrongSolver;

/// What the solver knows about one hole.
#[derive(Clone, Copy, Default)]
pub struct SolverCell {
    pub peg: Option<Player>,
    /// For each player, the directions of links.
    pub links: [u8; 2],
    pub refused: u8,
    /// The links that there was no room to list.
    pub unlisted: u8,
    /// The links that block, but that the search does not follow.
    pub unjoined: u8,
    pub is_searched: bool,
}

impl SolverCell {
    pub const fn all_links(self) -> u8 {
        self.links[0] | self.links[1]
    }
}

/// Picks out some holes of a board with a given N.
pub type Region = fn(Hole, u8) -> bool;

/// How the solver takes each step, in the order that it takes them.
#[derive(Clone, Copy)]
pub struct Method {
    /// What it keeps of a cell from the previous dataset, if anything.
    pub leftover: Option<fn(SolverCell) -> SolverCell>,
    /// Where its array puts a hole that may be off the board.
    pub addressing: fn(Hole) -> Hole,
    /// How many links it has room for. Later ones join pegs, and block nothing.
    pub max_blockers: usize,
    /// The number in the order of play, from 1, of a link that blocks nothing, and of one that joins nothing.
    pub unlisted_link: Option<usize>,
    pub unjoined_link: Option<usize>,
    pub max_links_a_peg: u32,
    /// The number, from 1, of a move whose peg it does not place.
    pub lost_move: Option<usize>,
    /// Changes the list of pegs before they are placed.
    pub arrange: fn(&mut Vec<(Hole, Player)>),
    /// The directions in which a new peg tries to link.
    pub directions: Directions,
    /// Whether a new peg tries to link to another.
    pub pairs: fn(SolverCell, SolverCell) -> bool,
    /// The older pegs that a new one overlooks.
    pub unlinked: Region,
    pub table: [[Option<Crosser>; CROSSERS_PER_LINK]; 8],
    /// The directions from a cell that block a player's new link.
    pub obstacles: fn(SolverCell, Player) -> u8,
    /// A link with an end here blocks nothing.
    pub unseen: Region,
    /// Whether a link is blocked by the parallel ones beside it.
    pub parallels_block: bool,
    /// Whether it gives up on a peg's other links, given whether the latest was blocked.
    pub stops: fn(bool) -> bool,
    /// How many lines too far in it takes the near and the far endzone to be.
    pub endzone_error: [u8; 2],
    /// From how many pegs in the near endzone it searches.
    pub max_starts: usize,
    pub search_directions: Directions,
    pub unsearched: Region,
    /// Whether the search gives up, given the pegs that it has seen and its distance from the start.
    pub gives_up: fn(usize, usize) -> bool,
    /// Whether a win counts only if there was none before the last move. That reading of the
    /// statement is as right as the other, but hides different faults.
    pub needs_last_move: bool,
    /// The answer, from what the search found and the answer to the previous dataset.
    pub verdict: fn(&Game, bool, bool) -> bool,
}

impl Default for Method {
    /// The method that is right.
    fn default() -> Self {
        Self {
            leftover: None,
            addressing: |hole| hole,
            max_blockers: usize::MAX,
            lost_move: None,
            unlisted_link: None,
            unjoined_link: None,
            max_links_a_peg: 8,
            gives_up: |_, _| false,
            arrange: |_| {},
            directions: Directions::ALL,
            pairs: |new, old| new.peg == old.peg,
            table: CROSSERS.map(|crossers| crossers.map(Some)),
            obstacles: |cell, _| cell.all_links(),
            stops: |_| false,
            unlinked: |_, _| false,
            unseen: |_, _| false,
            parallels_block: false,
            unsearched: |_, _| false,
            needs_last_move: false,
            endzone_error: [0, 0],
            max_starts: usize::MAX,
            search_directions: Directions::ALL,
            verdict: |_, is_connected, _| is_connected,
        }
    }
}

pub struct MistakenSolver {
    method: Method,
    cells: Vec<SolverCell>,
    /// The holes that the latest dataset changed, so that clearing costs by the move.
    touched: Vec<Hole>,
    size: u8,
    links: usize,
    previous_answer: bool,
}

impl MistakenSolver {
    pub fn new(method: Method) -> Self {
        let cells = vec![SolverCell::default(); usize::from(MAX_SIDE).pow(2)];
        Self { method, cells, touched: Vec::new(), size: 0, links: 0, previous_answer: false }
    }

    /// Whether it finds that Black has won a legal game.
    pub fn finds_win(&mut self, game: &Game) -> bool {
        self.size = game.size;
        let mut pegs = Vec::from_iter(game.moves.iter().copied().zip((0..).map(Player::of_move)));
        if let Some(number) = self.method.lost_move.filter(|&number| number <= pegs.len()) {
            pegs.remove(number - 1);
        }
        (self.method.arrange)(&mut pegs);
        let found = self.connects(&pegs)
            && !(self.method.needs_last_move && self.connects(&pegs[..pegs.len() - 1]));
        self.previous_answer = (self.method.verdict)(game, found, self.previous_answer);
        self.previous_answer
    }

    fn connects(&mut self, pegs: &[(Hole, Player)]) -> bool {
        for hole in self.touched.drain(..) {
            let cell = &mut self.cells[hole.cell()];
            *cell = self.method.leftover.map_or(SolverCell::default(), |keep| keep(*cell));
        }
        self.links = 0;
        pegs.iter().for_each(|&(hole, owner)| self.place(hole, owner));
        self.is_connected()
    }

    fn cell(&self, hole: Hole) -> SolverCell {
        let hole = (self.method.addressing)(hole);
        if hole.x.max(hole.y) <= self.size {
            self.cells[hole.cell()]
        } else {
            SolverCell::default()
        }
    }

    fn change(&mut self, hole: Hole) -> &mut SolverCell {
        let hole = (self.method.addressing)(hole);
        self.touched.push(hole);
        &mut self.cells[hole.cell()]
    }

    fn place(&mut self, hole: Hole, owner: Player) {
        self.change(hole).peg = Some(owner);
        for direction in self.method.directions {
            let other = hole.step(direction);
            if self.cell(other).peg.is_none()
                || (self.method.unlinked)(other, self.size)
                || !(self.method.pairs)(self.cell(hole), self.cell(other))
            {
                continue;
            }
            let is_full =
                |end| self.cell(end).all_links().count_ones() >= self.method.max_links_a_peg;
            let is_blocked =
                self.is_blocked(hole, direction, owner) || is_full(hole) || is_full(other);
            self.links += usize::from(!is_blocked);
            let number = (!is_blocked).then_some(self.links);
            let is_link = |chosen: Option<usize>| chosen.is_some() && chosen == number;
            let is_unlisted =
                self.links > self.method.max_blockers || is_link(self.method.unlisted_link);
            let is_unjoined = is_link(self.method.unjoined_link);
            for (end, direction) in [(hole, direction), (other, direction.reversed())] {
                let cell = self.change(end);
                let links =
                    if is_blocked { &mut cell.refused } else { &mut cell.links[owner as usize] };
                *links |= direction.bit();
                cell.unlisted |= if is_unlisted { direction.bit() } else { 0 };
                cell.unjoined |= if is_unjoined { direction.bit() } else { 0 };
            }
            if (self.method.stops)(is_blocked) {
                return;
            }
        }
    }

    fn is_blocked(&self, hole: Hole, direction: Direction, mover: Player) -> bool {
        let has_parallel = |y| {
            Directions(self.cell(hole.shifted(Offset::new(0, y))).all_links()).contains(direction)
        };
        let blocks = |crosser: &Crosser| {
            let ends = [crosser.start, crosser.end()].map(|end| hole.shifted(end));
            let cell = self.cell(ends[0]);
            cell.peg.is_some() | (cell.all_links() != 0)
                && Directions((self.method.obstacles)(cell, mover) & !cell.unlisted)
                    .contains(crosser.direction)
                && !ends.iter().any(|&end| (self.method.unseen)(end, self.size))
        };
        self.method.table[direction.index()].iter().flatten().any(blocks)
            || self.method.parallels_block && (has_parallel(1) || has_parallel(-1))
    }

    fn is_connected(&mut self) -> bool {
        let Method { endzone_error: [near, far], max_starts, search_directions, .. } = self.method;
        let starts = (0..=near).flat_map(|x| (0..=self.size).map(move |y| Hole::new(x, y)));
        let is_black = |hole: &Hole| self.cell(*hole).peg == Some(Player::Black);
        let mut stack =
            Vec::from_iter(starts.filter(is_black).take(max_starts).map(|hole| (hole, 0)));
        let mut seen = 0;
        while let Some((hole, distance)) = stack.pop() {
            let is_skipped =
                hole.x.max(hole.y) > self.size || (self.method.unsearched)(hole, self.size);
            if is_skipped || self.cell(hole).is_searched || (self.method.gives_up)(seen, distance) {
                continue;
            } else if hole.x + far >= self.size {
                return true;
            }
            self.change(hole).is_searched = true;
            seen += 1;
            let onward = Directions(
                self.cell(hole).all_links() & !self.cell(hole).unjoined & search_directions.0,
            );
            stack.extend(
                onward.map(|direction| {
                    ((self.method.addressing)(hole.step(direction)), distance + 1)
                }),
            );
        }
        false
    }
}

impl WrongSolver<GameCase> for MistakenSolver {
    fn start_file(&mut self) {
        self.previous_answer = false;
        if self.method.leftover.is_some() {
            self.cells.fill(SolverCell::default());
        }
    }

    /// It asks only about Black, as the contest does. So where the last move is White's, it counts
    /// as right unless it finds a win for Black.
    fn answer(&mut self, GameCase { game, .. }: &GameCase, right: bool) -> bool {
        self.finds_win(game) != (right && game.moves.len().is_multiple_of(2))
    }
}
