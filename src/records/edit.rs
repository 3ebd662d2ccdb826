//! Removing and adding links by hand, which the standard rules allow and the contest's do not.
//!
//! It is rare, so it works the endzones out anew and costs an ordinary move nothing. Only records
//! use it.

use thiserror::Error;

use crate::game::cells::{FAR, NEAR};
use crate::game::{Board, Direction, Directions, Hole, IllegalMove, Player};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkEdit {
    pub ends: [Hole; 2],
    pub is_removal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum IllegalEdit {
    #[error("its ends are not a knight's move apart")]
    NotAKnightsMove,
    #[error("its ends are not both the mover's pegs")]
    NotOwnPegs,
    #[error("there is no such link")]
    NoSuchLink,
    #[error("another link is in the way")]
    Blocked,
}

pub enum EditedMoveError {
    Peg(IllegalMove),
    /// With the index of the edit.
    Edit(usize, IllegalEdit),
}

/// A position whose links may have been edited, so that its moves no longer explain them. Unlike a
/// [`Board`], it cannot undo a move, or say which links were refused.
#[derive(Clone, Debug)]
pub struct EditedBoard(Board);

impl EditedBoard {
    pub fn new(board: Board) -> Self {
        Self(board)
    }

    /// The pegs, the links and the winner.
    pub fn position(&self) -> &Board {
        &self.0
    }

    /// Plays a move that edits nothing.
    pub fn play(&mut self, hole: Hole) -> Result<(), IllegalMove> {
        self.0.play(hole)
    }

    /// Makes the removals, places the peg, makes the additions, and then links the peg as usual.
    /// After an error the board is unchanged.
    pub fn play_edited(&mut self, hole: Hole, edits: &[LinkEdit]) -> Result<(), EditedMoveError> {
        self.0.preview(hole).map_err(EditedMoveError::Peg)?;
        let mut board = self.0.clone();
        let mover = board.to_move;
        for is_removal in [true, false] {
            for (index, edit) in
                edits.iter().enumerate().filter(|(_, edit)| edit.is_removal == is_removal)
            {
                board.edit(*edit).map_err(|cause| EditedMoveError::Edit(index, cause))?;
            }
            if is_removal {
                board.cells.put_peg(hole, mover, 0, Directions(0));
            }
        }
        let found = board.surroundings(hole, mover);
        let linked = found.pegs[mover as usize] & !found.blocked & !board.links_at(hole).0;
        board.cells.toggle_links(hole, Directions(linked), mover);
        board.moves.push(hole);
        board.find_endzones_again(mover);
        board.to_move = mover.opponent();
        self.0 = board;
        Ok(())
    }

    /// As [`Board::can_connect`], for a player who may remove and add links. Only the opponent's
    /// pegs and links then stand in the way.
    pub fn can_connect(&self, player: Player) -> bool {
        use crate::game::{Outcome, OwnLinks};
        let board = &self.0;
        if board.outcome() != Outcome::Open {
            return board.winner() == Some(player);
        }
        let mut obstacles = Board::new(board.width(), board.height(), OwnLinks::Cross)
            .expect("the size is this board's");
        for &hole in board.moves.iter().filter(|&&hole| board.peg(hole) != Some(player)) {
            let placed = obstacles.surroundings(hole, player).pegs[player.opponent() as usize];
            let links = Directions(board.links_at(hole).0 & placed);
            obstacles.cells.put_peg(hole, player.opponent(), 0, links);
        }
        obstacles.has_route(player)
    }
}

impl Board {
    /// The direction of the step between two holes, if they are linked.
    pub(crate) fn link_between(&self, [from, to]: [Hole; 2]) -> Option<Direction> {
        self.contains(from)
            .then(|| self.links_at(from))?
            .find(|&direction| from.step(direction) == to)
    }

    fn edit(
        &mut self,
        LinkEdit { ends: [from, to], is_removal }: LinkEdit,
    ) -> Result<(), IllegalEdit> {
        let mover = self.to_move;
        let direction = { Directions::ALL }
            .find(|&direction| from.step(direction) == to)
            .ok_or(IllegalEdit::NotAKnightsMove)?;
        if [from, to].iter().any(|&end| self.peg(end) != Some(mover)) {
            return Err(IllegalEdit::NotOwnPegs);
        }
        match (is_removal, self.links_at(from).contains(direction)) {
            (true, false) => return Err(IllegalEdit::NoSuchLink),
            // A chain of additions may run through a link that is there already.
            (false, true) => return Ok(()),
            (false, false) if self.surroundings(from, mover).blocked & direction.bit() != 0 => {
                return Err(IllegalEdit::Blocked);
            }
            _ => {}
        }
        self.cells.toggle_links(from, Directions(direction.bit()), mover);
        Ok(())
    }

    fn find_endzones_again(&mut self, player: Player) {
        let pegs = Vec::from_iter(
            self.moves.iter().copied().filter(|&hole| self.peg(hole) == Some(player)),
        );
        pegs.iter().for_each(|&hole| self.cells.set_endzones(hole, 0));
        for endzone in [NEAR, FAR] {
            for &hole in &pegs {
                if self.endzones_at(hole, player) != endzone {
                    continue;
                } else if endzone == FAR && self.cells.endzones(hole) == NEAR {
                    self.winner = Some(player);
                }
                self.cells.set_endzones(hole, endzone);
                self.spread(hole, self.links_to_unconnected(hole));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::reference::segments_cross;
    use crate::engine::rng::StableRng;
    use crate::game::{Outcome, OwnLinks};

    /// A search over plain geometry, through every hole that the opponent has not taken.
    fn has_chain(board: &Board, player: Player) -> bool {
        let point = |hole: Hole| (i32::from(hole.x), i32::from(hole.y));
        let walls = board.links().map(|link| link.ends());
        let walls = Vec::from_iter(walls.filter(|ends| board.peg(ends[0]) != Some(player)));
        let is_open = |&hole: &Hole| {
            board.is_playable(hole, player) && board.peg(hole) != Some(player.opponent())
        };
        let open = Vec::from_iter(board.holes().filter(is_open));
        let is_step = |a: Hole, b: Hole| {
            a.x.abs_diff(b.x) * a.y.abs_diff(b.y) == 2
                && !walls
                    .iter()
                    .any(|&[c, d]| segments_cross(point(a), point(b), point(c), point(d)))
        };
        let mut reached = open.clone();
        reached.retain(|&hole| board.endzones_at(hole, player) == NEAR);
        while let Some(&next) = open.iter().find(|&&hole| {
            !reached.contains(&hole) && reached.iter().any(|&from| is_step(from, hole))
        }) {
            reached.push(next);
        }
        reached.iter().any(|&hole| board.endzones_at(hole, player) == FAR)
    }

    #[test]
    fn a_player_who_edits_can_connect_exactly_if_geometry_finds_a_chain() {
        let rng = &mut StableRng::new(1, 0);
        // How often the answer is no, and how often only editing makes it yes.
        let [mut shut_out, mut saved_by_editing] = [0; 2];
        for _ in 0..300 {
            let [width, height] = [(); 2].map(|()| rng.pick(&[5, 6, 7]));
            let mut edited = EditedBoard::new(Board::new(width, height, OwnLinks::Block).unwrap());
            while let board = edited.position()
                && board.outcome() == Outcome::Open
            {
                for player in [Player::Black, Player::White] {
                    let expected = has_chain(board, player);
                    assert_eq!(edited.can_connect(player), expected, "{player} in {board:?}");
                    shut_out += usize::from(!expected);
                    saved_by_editing += usize::from(expected && !board.can_connect(player));
                }
                let own_links =
                    board.links().filter(|link| board.peg(link.ends()[0]) == Some(board.to_move()));
                let removals = own_links.filter(|_| rng.percent(10));
                let edits = Vec::from_iter(
                    removals.map(|link| LinkEdit { ends: link.ends(), is_removal: true }),
                );
                let hole = rng.pick(&Vec::from_iter(board.legal_moves()));
                assert!(edited.play_edited(hole, &edits).is_ok());
            }
        }
        assert!(shut_out > 500 && saved_by_editing > 50, "{shut_out} {saved_by_editing}");
    }
}
