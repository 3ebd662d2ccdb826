//! How move lists end, from a common starting position.
//!
//! Whether a hole is free does not depend on links. The legal part of a list, and whether it fills
//! the board, are therefore found here, and an engine has only to find the win.

use super::{EngineRunner, Opening, PackedGames, Win};
use crate::game::{Board, Hole, IllegalGame, Outcome, Player};

impl Opening {
    pub fn outcomes(
        &self,
        runner: &mut EngineRunner,
        lists: &[impl AsRef<[Hole]>],
    ) -> Vec<Result<Outcome, IllegalGame>> {
        let mut packed = PackedGames::default();
        let takers_at_start = self.takers();
        let mut takers = takers_at_start.clone();
        let legal_parts = Vec::from_iter(lists.iter().map(|list| {
            takers.copy_from_slice(&takers_at_start);
            let (legal, is_full) = self.legal_part(list.as_ref(), &mut takers);
            self.pack(&list.as_ref()[..legal], &mut packed);
            (legal, is_full)
        }));
        let wins = runner.find_wins(packed.batch(), self.query);
        let outcome = |((list, (legal, is_full)), win): ((&[Hole], _), Option<Win>)| match win {
            Some(win) => {
                Ok(Outcome::Won { winner: self.winner(win), at: win.at.unwrap_or(0).into() })
            }
            None if is_full => Ok(Outcome::Drawn { at: self.moves.len() + legal }),
            None if legal == list.len() => Ok(Outcome::Open),
            None => outcomes_by_undoing(self.board.clone(), &[list]).remove(0),
        };
        lists.iter().map(AsRef::as_ref).zip(legal_parts).zip(wins).map(outcome).collect()
    }

    /// For each hole in sorted order, a bit for each player who may take it. One byte to test and
    /// clear for each move is quicker than two bitboards.
    fn takers(&self) -> Vec<u8> {
        let [black, white] =
            [Player::Black, Player::White].map(|player| self.board.holes_open_to(player));
        let takers = |hole| u8::from(black.contains(hole)) | u8::from(white.contains(hole)) << 1;
        self.board.holes().map(takers).collect()
    }

    /// How many moves take a hole that is open to their player, and whether the next player then
    /// has none. It takes those holes out of `takers`.
    fn legal_part(&self, list: &[Hole], takers: &mut [u8]) -> (usize, bool) {
        let height = self.board.height();
        let mut mover = 1 << self.board.to_move() as u8;
        let mut legal = 0;
        for hole in list {
            let index = usize::from(hole.x) * usize::from(height) + usize::from(hole.y);
            match takers.get_mut(index) {
                Some(bits) if hole.y < height && *bits & mover != 0 => *bits = 0,
                _ => break,
            }
            mover ^= 0b11;
            legal += 1;
        }
        // Both players have a hole until the middle of the board is full.
        let middle = usize::from(self.board.width() - 2) * usize::from(height - 2);
        let is_full =
            self.moves.len() + legal >= middle && takers.iter().all(|bits| bits & mover == 0);
        (legal, is_full)
    }
}

/// The same outcomes, move by move on one board, which is quicker for lists that are short beside the position.
pub fn outcomes_by_undoing(
    mut board: Board,
    lists: &[impl AsRef<[Hole]>],
) -> Vec<Result<Outcome, IllegalGame>> {
    let pegs = board.moves().len();
    let outcome = |list: &[Hole]| {
        let mut outcome = Ok(Outcome::Open);
        for &hole in list {
            let number = board.moves().len() + 1;
            outcome = board
                .play(hole)
                .map(|()| board.outcome())
                .map_err(|cause| IllegalGame::Move { number, hole, cause });
            if outcome != Ok(Outcome::Open) {
                break;
            }
        }
        while board.moves().len() > pegs {
            board.undo();
        }
        outcome
    };
    lists.iter().map(AsRef::as_ref).map(outcome).collect()
}
