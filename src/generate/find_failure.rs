//! Differential fuzzing in one call: random games until a check fails, and then shrinking.

use crate::engine::rng::StableRng;
use crate::game::{Board, Hole, Link, Player, SwapKind};

impl Board {
    /// A position with few moves for which `fails` is true, or `None` if `games` random games from
    /// this one show none.
    ///
    /// Half of the games are played to their end, and half stop earlier. In some, one player builds a
    /// chain across, so that both win even on the largest board. With a kind of `swap`, some
    /// begin with it. This board's own moves are kept. The result depends only on the arguments and
    /// on the answers of `fails`.
    ///
    /// ```
    /// use twixt_judge::{Board, OwnLinks, Player};
    ///
    /// // In the engine under test, Black never wins.
    /// let my_winner = |board: &Board| board.winner().filter(|&player| player == Player::White);
    /// let start = Board::new(24, 24, OwnLinks::Block)?;
    /// let failure = start.find_failure(None, 1000, 1, |board| my_winner(board) != board.winner());
    /// assert_eq!(failure.unwrap().winner(), Some(Player::Black));
    /// # Ok::<(), twixt_judge::BoardSizeError>(())
    /// ```
    pub fn find_failure(
        &self,
        swap: Option<SwapKind>,
        games: u64,
        seed: u64,
        mut fails: impl FnMut(&Self) -> bool,
    ) -> Option<Self> {
        let game = |index| self.random_game(swap, index, &mut StableRng::new(seed, index));
        let failure = (0..games).map(game).find(&mut fails)?;
        Some(failure.shrink(self.moves().len(), fails))
    }

    fn random_game(&self, swap: Option<SwapKind>, index: u64, rng: &mut StableRng) -> Self {
        let holes = self.holes().count();
        // A product of three fractions makes short games common, and they show bugs in the opening.
        let moves = match index % 2 {
            0 => (0..3).fold(holes, |most, _| rng.below(most + 1)),
            _ => holes,
        };
        let bytes = Vec::from_iter((0..=2 * moves).map(|_| rng.word() as u8));
        let mut board = Self::from_bytes(self, swap, &bytes[..bytes.len().min(3)]);
        // Uniformly random moves seldom win on a large board, so every fourth game heads for a win.
        if index % 4 == 3 {
            board.play_towards_a_win(rng);
        }
        Self::from_bytes(&board, None, bytes.get(3..).unwrap_or_default())
    }

    /// One player lays a chain across for as long as it can go forward. The other moves at random.
    fn play_towards_a_win(&mut self, rng: &mut StableRng) {
        let player = rng.pick(&[Player::Black, Player::White]);
        let progress = |hole: Hole| if player == Player::Black { hole.x } else { hole.y };
        let mut tip = None;
        loop {
            let is_chained = self.to_move() == player;
            let is_wanted = |&hole: &Hole| match tip {
                _ if !is_chained => true,
                None => progress(hole) == 0,
                Some(tip) => {
                    progress(hole) > progress(tip)
                        && Link::new(tip, hole).is_some_and(|link| !self.is_blocked(link))
                }
            };
            let choices = Vec::from_iter(self.legal_moves().filter(is_wanted));
            if choices.is_empty() {
                return;
            }
            let hole = rng.pick(&choices);
            self.play(hole).expect("it is legal");
            tip = if is_chained { Some(hole) } else { tip };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Outcome, OwnLinks};

    #[test]
    fn every_ending_is_reached_on_small_boards_and_large() {
        for (side, seed) in
            [6, 24, 64].into_iter().flat_map(|side| (0..3).map(move |seed| (side, seed)))
        {
            let start = Board::new(side, side, OwnLinks::Block).unwrap();
            let mut endings = std::collections::HashSet::new();
            let none = start.find_failure(Some(SwapKind::Mirror), 60, seed, |board| {
                endings.insert((board.winner(), board.outcome() == Outcome::Open));
                false
            });
            assert!(none.is_none() && endings.len() == 4, "{side}, seed {seed}: {endings:?}");
        }
    }

    #[test]
    fn a_failure_is_shrunk_keeps_the_start_and_may_need_the_swap() {
        let mut start = Board::new(8, 8, OwnLinks::Block).unwrap();
        assert_eq!(start.find_failure(None, 200, 1, Board::is_swapped), None);
        let swapped = start.find_failure(Some(SwapKind::Rotate), 200, 1, Board::is_swapped);
        assert_eq!(swapped.unwrap().history().count(), 2);
        start.play(Hole::new(3, 3)).unwrap();
        let linked = start.find_failure(None, 200, 1, |board| board.links().count() > 0).unwrap();
        assert!(linked.moves()[0] == Hole::new(3, 3) && linked.moves().len() <= 4);
    }
}
