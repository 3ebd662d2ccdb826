//! A position of a record in which a player has edited links.

use crate::game::board::editing::{EditedMoveError, LinkEdit};
use crate::game::{Board, Hole, IllegalMove, Outcome, Player};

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

    /// After an error the board is unchanged.
    pub fn play_edited(&mut self, hole: Hole, edits: &[LinkEdit]) -> Result<(), EditedMoveError> {
        self.0 = self.0.after_edited_move(hole, edits)?;
        Ok(())
    }

    /// As [`Board::can_connect`], for a player who may remove and add links.
    pub fn can_connect(&self, player: Player) -> bool {
        match self.0.outcome() {
            Outcome::Open => self.0.has_route_by_editing(player),
            _ => self.0.winner() == Some(player),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::reference::segments_cross;
    use crate::engine::rng::StableRng;
    use crate::game::OwnLinks;
    use crate::game::board::cells::{FAR, NEAR};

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
