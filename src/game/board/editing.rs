//! Removing and adding links by hand, which the standard rules allow and the contest's do not.
//!
//! It is rare, so it works the endzones out anew and costs an ordinary move nothing. Only records
//! use it.

use thiserror::Error;

use super::cells::{FAR, NEAR};
use super::equality::key;
use crate::game::{Board, Direction, Directions, Hole, IllegalMove, OwnLinks, Player};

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

impl Board {
    /// Makes the removals, places the peg, makes the additions, and then links the peg as usual.
    /// The moves no longer explain the result's links, so it must not be asked to undo one.
    pub(crate) fn after_edited_move(
        &self,
        hole: Hole,
        edits: &[LinkEdit],
    ) -> Result<Self, EditedMoveError> {
        self.preview(hole).map_err(EditedMoveError::Peg)?;
        let mut board = self.clone();
        let mover = board.to_move;
        for is_removal in [true, false] {
            for (index, edit) in
                edits.iter().enumerate().filter(|(_, edit)| edit.is_removal == is_removal)
            {
                board.edit(*edit).map_err(|cause| EditedMoveError::Edit(index, cause))?;
            }
            if is_removal {
                board.put_peg(hole, mover, 0, Directions(0));
            }
        }
        let found = board.surroundings(hole, mover);
        let linked = found.pegs[mover as usize] & !found.blocked & !board.links_at(hole).0;
        board.toggle_links(hole, Directions(linked), mover);
        board.moves.push(hole);
        board.find_endzones_again(mover);
        board.to_move = mover.opponent();
        Ok(board)
    }

    /// Whether a chain is open to a player who may remove and add links. Only the opponent's pegs
    /// and links then stand in the way.
    pub(crate) fn has_route_by_editing(&self, player: Player) -> bool {
        let opponent = player.opponent();
        let mut obstacles = Self::new(self.width(), self.height(), OwnLinks::Cross)
            .expect("the size is this board's");
        for hole in self.pegs(opponent) {
            let placed = obstacles.surroundings(hole, player).pegs[opponent as usize];
            let links = Directions(self.links_at(hole).0 & placed);
            obstacles.put_peg(hole, opponent, 0, links);
        }
        obstacles.has_route(player)
    }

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
        self.toggle_links(from, Directions(direction.bit()), mover);
        Ok(())
    }

    /// Adds some links from a peg, or takes them away if they are there.
    fn toggle_links(&mut self, hole: Hole, links: Directions, owner: Player) {
        let [added, removed] = [!self.links_at(hole).0, self.links_at(hole).0]
            .map(|side| key(hole, None, Directions(links.0 & side)));
        self.key_sum = self.key_sum.wrapping_add(added).wrapping_sub(removed);
        self.cells.toggle_links(hole, links, owner);
    }

    fn find_endzones_again(&mut self, player: Player) {
        let pegs = self.pegs(player).clone();
        pegs.iter().for_each(|hole| self.cells.set_endzones(hole, 0));
        for endzone in [NEAR, FAR] {
            for hole in &pegs {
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
    use crate::game::Game;

    #[test]
    fn removing_a_link_and_adding_it_again_leaves_the_board_and_its_hash_as_they_were() {
        let start = Board::try_from(&Game::new(6, [(0, 2), (5, 0), (2, 3), (5, 6)])).unwrap();
        let [from, to, next] = [(0, 2), (2, 3), (4, 4)].map(Hole::from);
        let edits = [([from, to], true), ([to, from], false)];
        let edits = edits.map(|(ends, is_removal)| LinkEdit { ends, is_removal });
        let [unlinked, relinked] =
            [1, 2].map(|count| start.after_edited_move(next, &edits[..count]).ok().unwrap());
        let mut plain = start;
        plain.play(next).unwrap();
        assert!(relinked == plain && relinked.position_hash() == plain.position_hash());
        assert!(unlinked != plain && unlinked.position_hash() != plain.position_hash());
    }
}
