//! A contestant's solver, with one [`Mistake`] in it.

use super::mistakes::Mistake::{self, *};
use crate::game::crossing::CROSSERS;
use crate::game::{
    CONTEST_MOVES, CONTEST_SIZES, Direction, Directions, Game, Hole, MAX_SIDE, Player,
};

#[derive(Clone, Copy, Default)]
struct Cell {
    peg: Option<Player>,
    /// For each player, the directions of links.
    links: [u8; 2],
    refused: u8,
    is_searched: bool,
}

impl Cell {
    const fn all_links(self) -> u8 {
        self.links[0] | self.links[1]
    }
}

/// It is given the datasets of a file in order, since some mistakes span them.
#[derive(Clone)]
pub struct MistakenSolver {
    mistake: Mistake,
    cells: Vec<Cell>,
    touched: Vec<Hole>,
    size: u8,
    has_won: bool,
}

impl MistakenSolver {
    pub fn new(mistake: Mistake) -> Self {
        let cells = vec![Cell::default(); usize::from(MAX_SIDE).pow(2)];
        Self { mistake, cells, touched: Vec::new(), size: 0, has_won: false }
    }

    /// Whether it finds Black connected after the last move of a legal game.
    pub fn answer(&mut self, game: &Game) -> bool {
        self.reset(game.size);
        let mut pegs: Vec<(Hole, Player)> = game
            .moves
            .iter()
            .enumerate()
            .map(|(index, &hole)| (hole, Player::of_move(index)))
            .collect();
        match self.mistake {
            AxesExchanged => pegs.iter_mut().for_each(|(hole, _)| *hole = hole.transposed()),
            LinksInBoardOrder => pegs.sort(),
            BlacksLinksFirst => pegs.sort_by_key(|&(_, owner)| owner),
            LastMoveIgnored => pegs.truncate(pegs.len().saturating_sub(1)),
            MoveListTooShort => pegs.truncate(CONTEST_MOVES.end() - 1),
            BoardTooSmall => pegs.retain(|(hole, _)| hole.x.max(hole.y) < *CONTEST_SIZES.end()),
            _ => {}
        }
        pegs.iter().for_each(|&(hole, owner)| self.place(hole, owner));

        let ends_in_endzone =
            game.moves.last().is_some_and(|last| last.x == 0 || last.x == game.size);
        let is_connected =
            self.is_connected() && (self.mistake != WinOnlyInEndzone || ends_in_endzone);
        self.has_won = is_connected || self.mistake == LeftoverWin && self.has_won;
        self.has_won
    }

    fn reset(&mut self, size: u8) {
        self.size = size;
        for hole in self.touched.drain(..) {
            let old = std::mem::take(&mut self.cells[hole.cell()]);
            let cell = &mut self.cells[hole.cell()];
            match self.mistake {
                LeftoverPegs => cell.peg = old.peg,
                LeftoverLinks => cell.links = old.links,
                LeftoverSearchMarks => cell.is_searched = old.is_searched,
                _ => {}
            }
        }
    }

    fn cell(&self, hole: Hole) -> Cell {
        if hole.x.max(hole.y) <= self.size { self.cells[hole.cell()] } else { Cell::default() }
    }

    fn change(&mut self, hole: Hole) -> &mut Cell {
        self.touched.push(hole);
        &mut self.cells[hole.cell()]
    }

    fn place(&mut self, hole: Hole, owner: Player) {
        self.change(hole).peg = Some(owner);
        for direction in Directions::ALL {
            let is_partner = |other: Player| other == owner || self.mistake == LinksBetweenColours;
            if !self.cell(hole.step(direction)).peg.is_some_and(is_partner)
                || self.mistake == MissingDirection(direction)
            {
                continue;
            }
            let is_blocked = self.is_blocked(hole, direction, owner);
            for (end, direction) in
                [(hole, direction), (hole.step(direction), direction.reversed())]
            {
                let cell = self.change(end);
                *(if is_blocked { &mut cell.refused } else { &mut cell.links[owner as usize] }) |=
                    direction.bit();
            }
            if self.mistake == if is_blocked { StopsAtBlockedLink } else { OneLinkPerMove } {
                return;
            }
        }
    }

    fn is_blocked(&self, hole: Hole, direction: Direction, mover: Player) -> bool {
        if self.mistake == SharedPegBlocks
            && self.cell(hole).all_links() | self.cell(hole.step(direction)).all_links() != 0
        {
            return true;
        }
        CROSSERS[direction.index()].iter().enumerate().any(|(entry, crosser)| {
            let cell = self.cell(hole.shifted(crosser.start));
            let obstacles = match self.mistake {
                TableEntry(missed, index) if (missed, index) == (direction, entry) => 0,
                NothingBlocks => 0,
                OwnLinksDoNotBlock => cell.links[mover.opponent() as usize],
                OpponentsLinksDoNotBlock => cell.links[mover as usize],
                RefusedLinksBlock => cell.all_links() | cell.refused,
                _ => cell.all_links(),
            };
            Directions(obstacles).contains(crosser.direction)
        })
    }

    fn is_connected(&mut self) -> bool {
        let near = u8::from(self.mistake == NearEndzoneOffByOne);
        let far = self.size - u8::from(self.mistake == FarEndzoneOffByOne);
        let steps =
            if self.mistake == ForwardSearchOnly { Directions::FORWARD } else { Directions::ALL };
        let is_black = |hole: &Hole| self.cell(*hole).peg == Some(Player::Black);
        let starts =
            (0..=near).flat_map(|x| (0..=self.size).map(move |y| Hole::new(x, y))).filter(is_black);
        let mut stack: Vec<Hole> =
            starts.take(if self.mistake == FirstStartOnly { 1 } else { usize::MAX }).collect();
        while let Some(hole) = stack.pop() {
            if hole.x.max(hole.y) > self.size || self.cell(hole).is_searched {
                continue;
            } else if hole.x >= far {
                return true;
            }
            self.change(hole).is_searched = true;
            stack.extend(
                Directions(self.cell(hole).all_links() & steps.0)
                    .map(|direction| hole.step(direction)),
            );
        }
        false
    }
}
