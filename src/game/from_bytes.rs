//! Legal games from a fuzzer's bytes.

use super::{Board, Game, Hole, Outcome, Player};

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
        for &[a, b] in rest.as_chunks().0.iter().chain((rest.len() < 2).then_some(&[0, 0])) {
            let wanted = match board.to_move() {
                Player::Black => Hole::new(a % (size + 1), 1 + b % (size - 1)),
                Player::White => Hole::new(1 + a % (size - 1), b % (size + 1)),
            };
            if board.play(wanted).is_err() {
                let next =
                    board.legal_moves().find(|&hole| hole > wanted).or(board.legal_moves().next());
                next.into_iter().for_each(|hole| board.play(hole).expect("it is legal"));
            }
            if board.outcome() != Outcome::Open {
                break;
            }
        }
        Self::new(size, board.moves().iter().copied())
    }
}

/// Always a legal game, by [`Game::from_bytes`].
#[cfg(feature = "arbitrary")]
impl<'a> arbitrary::Arbitrary<'a> for Game {
    fn arbitrary(data: &mut arbitrary::Unstructured<'a>) -> arbitrary::Result<Self> {
        <&[u8]>::arbitrary(data).map(Self::from_bytes)
    }

    fn arbitrary_take_rest(data: arbitrary::Unstructured<'a>) -> arbitrary::Result<Self> {
        Ok(Self::from_bytes(data.take_rest()))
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
