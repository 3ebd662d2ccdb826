//! Legal games from a fuzzer's bytes.

use crate::game::{Board, Game, Hole, Outcome, Player, SwapKind};

impl Game {
    /// A legal game from any bytes, for fuzzers.
    ///
    /// The first byte gives N, which is mostly small so that links crowd. Each two bytes after it
    /// give a move, until they run out or the game ends. A move onto a peg takes the next free hole
    /// instead of being dropped, so changing a byte changes one move and leaves the others their
    /// owners. There is always at least one move. The same bytes give the same game in any release.
    ///
    /// ```
    /// let game = twixt_judge::Game::from_bytes(&[9, 0, 1, 1, 4, 0, 1]);
    /// assert_eq!(game.to_string(), "4 3\n0 2 2 4 0 3");
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let (&first, rest) = bytes.split_first().unwrap_or((&0, &[]));
        let size = match first {
            ..=232 => 3 + first.div_ceil(16),
            _ => 19 + 2 * (first - 233),
        };
        let mut board = Board::smallest();
        board.restart_contest(size);
        board.play_bytes(if rest.len() < 2 { &[0, 0] } else { rest });
        Self::new(size, board.moves().iter().copied())
    }
}

impl Board {
    /// A position that legal moves reach from `start`, chosen by any bytes, for fuzzers.
    ///
    /// Each two bytes give a move, as in [`Game::from_bytes`]. With a kind of swap, one byte comes
    /// before them: if it is odd, White swaps where that is legal. The same arguments give the same
    /// board in any release.
    ///
    /// ```
    /// use twixt_judge::{Board, Hole, OwnLinks, SwapKind};
    ///
    /// let start = Board::new(5, 7, OwnLinks::Cross)?;
    /// let board = Board::from_bytes(&start, Some(SwapKind::Mirror), &[1, 0, 1, 3, 3]);
    /// assert!(board.is_swapped());
    /// assert_eq!(board.moves(), [Hole::new(2, 0), Hole::new(3, 4)]);
    /// # Ok::<(), twixt_judge::BoardSizeError>(())
    /// ```
    pub fn from_bytes(start: &Self, swap: Option<SwapKind>, mut bytes: &[u8]) -> Self {
        let mut board = start.clone();
        if let Some(kind) = swap
            && bytes.split_off_first().is_some_and(|byte| byte % 2 == 1)
        {
            if board.moves().is_empty() {
                board.play_bytes(bytes.split_off(..2).unwrap_or_default());
            }
            // Where the swap is illegal, the game goes on without it.
            let _ = board.swap_as(kind);
        }
        board.play_bytes(bytes);
        board
    }

    fn play_bytes(&mut self, bytes: &[u8]) {
        let width = self.width();
        let height = self.height();
        for &[a, b] in bytes.as_chunks().0 {
            if self.outcome() != Outcome::Open {
                return;
            }
            let wanted = match self.to_move() {
                Player::Black => Hole::new(a % width, 1 + b % (height - 2)),
                Player::White => Hole::new(1 + a % (width - 2), b % height),
            };
            let hole = self.legal_move_from(wanted).expect("an open game has a move");
            self.play(hole).expect("it is legal");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_first_byte_gives_a_legal_game_even_when_all_moves_collide() {
        let sizes = Vec::from_iter((0..=255).map(|first| {
            let game = Game::from_bytes(&[&[first][..], &[7; 300]].concat());
            assert!(game.answer().is_some() && Game::from_bytes(&[first]).moves.len() == 1);
            game.size
        }));
        assert!(sizes.is_sorted() && (sizes[0], sizes[255]) == (3, 63));
    }

    /// Fuzzers keep their bytes, so this may never change.
    #[test]
    fn the_same_bytes_give_the_same_game() {
        // Black's x is 201 % 11 and y is 1 + 100 % 9. White's x is 1 + 251 % 9 and y is 74 % 11.
        // The last two moves want the same holes, and so take the next ones.
        let game = Game::from_bytes(&[100, 201, 100, 251, 74, 201, 100, 251, 74]);
        assert_eq!(game, Game::new(10, [(3, 2), (9, 8), (3, 3), (9, 9)]));
        let sizes = [0, 1, 16, 17, 232, 233, 234].map(|first| Game::from_bytes(&[first]).size);
        assert_eq!(sizes, [3, 4, 4, 5, 18, 19, 21]);
    }

    #[test]
    fn changing_a_byte_changes_one_move() {
        let mut bytes = Vec::from_iter([200].into_iter().chain((0..20).map(|index| 5 * index)));
        let before = Game::from_bytes(&bytes);
        bytes[7] += 1;
        let changed = before
            .moves
            .iter()
            .zip(Game::from_bytes(&bytes).moves)
            .filter(|(old, new)| *old != new);
        assert_eq!((before.moves.len(), changed.count()), (10, 1));
    }
}
