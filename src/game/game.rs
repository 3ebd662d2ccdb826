use super::{Board, CONTEST_MOVES, CONTEST_SIZES, Hole, IllegalGame, OwnLinks, SIZES};

/// A game under the contest's rules: one dataset of a suite.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Game {
    /// The contest's N: coordinates run from 0 to `size` inclusive.
    pub size: u8,
    /// The moves in order, Black's first.
    pub moves: Vec<Hole>,
}

impl Game {
    /// A game from its size and moves. Nothing is checked until it is judged.
    pub fn new(size: u8, moves: impl IntoIterator<Item = impl Into<Hole>>) -> Self {
        Self { size, moves: moves.into_iter().map(Into::into).collect() }
    }

    /// Whether the last move wins, if the game is legal.
    pub(crate) fn answer(&self) -> Option<bool> {
        Board::try_from(self)
            .ok()
            .filter(|_| !self.moves.is_empty())
            .map(|board| board.winner().is_some())
    }

    /// Whether N and M are within the contest's limits.
    pub(crate) fn is_within_contest(&self) -> bool {
        let moves = self.moves.len();
        CONTEST_SIZES.contains(&self.size) && CONTEST_MOVES.contains(&moves) && moves % 2 == 1
    }
}

/// The position after the last move. A game with no moves gives an empty board.
impl TryFrom<&Game> for Board {
    type Error = IllegalGame;

    fn try_from(game: &Game) -> Result<Self, IllegalGame> {
        if !SIZES.contains(&game.size) {
            return Err(IllegalGame::Size(game.size));
        }
        let mut board = Self::smallest();
        board.restart_contest(game.size);
        for (&hole, number) in game.moves.iter().zip(1..) {
            board.play(hole).map_err(|cause| IllegalGame::Move { number, hole, cause })?;
        }
        Ok(board)
    }
}

/// A [`Board`] that no [`Game`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a game needs a square board of at least 4 holes a side, links that block and no swap")]
#[non_exhaustive]
pub struct NotAContestGame;

/// The moves so far.
impl TryFrom<&Board> for Game {
    type Error = NotAContestGame;

    fn try_from(board: &Board) -> Result<Self, NotAContestGame> {
        let size = board.width() - 1;
        let is_usual = board.own_links() == OwnLinks::Block && !board.is_swapped();
        let fits = is_usual && board.width() == board.height() && SIZES.contains(&size);
        fits.then(|| Self::new(size, board.moves().iter().copied())).ok_or(NotAContestGame)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::playable_holes;

    #[test]
    fn only_a_square_board_whose_links_block_is_a_game() {
        let is_game = |(width, height, rule)| {
            Game::try_from(&Board::new(width, height, rule).unwrap()).is_ok()
        };
        let block = OwnLinks::Block;
        let cross = OwnLinks::Cross;
        assert!([(4, 4, block), (64, 64, block)].into_iter().all(is_game));
        assert!(![(3, 3, block), (4, 5, block), (4, 4, cross)].into_iter().any(is_game));
    }

    #[test]
    fn the_contest_limits_each_of_n_and_m() {
        let is_within = |(size, moves)| Game::new(size, vec![(1, 1); moves]).is_within_contest();
        assert!([(4, 5), (20, 249)].into_iter().all(is_within));
        assert!(![(3, 5), (21, 5), (4, 3), (4, 6), (20, 251)].into_iter().any(is_within));
        assert_eq!([3, 4, 63].map(playable_holes), [12, 21, 4092]);
    }
}
