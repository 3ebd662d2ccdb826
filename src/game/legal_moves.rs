//! The holes that the player to move may take.

use super::{Board, Hole, MAX_SIDE, Player};

impl Board {
    /// The holes that the player to move may take, in sorted order. There are none once the game is
    /// over. The iterator does not borrow the board, so moves can be played and undone meanwhile.
    ///
    /// ```
    /// use twixt_judge::{Board, OwnLinks};
    ///
    /// let mut board = Board::new(4, 4, OwnLinks::Block)?;
    /// let mut two_move_games = 0;
    /// for hole in board.legal_moves() {
    ///     board.play(hole)?;
    ///     two_move_games += board.legal_moves().len();
    ///     board.undo();
    /// }
    /// assert_eq!(two_move_games, 60);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn legal_moves(&self) -> impl ExactSizeIterator<Item = Hole> + Clone + use<> {
        let width = usize::from(self.width());
        let whole_row = u64::MAX >> (64 - self.height());
        let mut free = [0; _];
        match self.to_move() {
            _ if self.winner().is_some() => {}
            Player::Black => free[..width].fill(whole_row >> 1 & !1),
            Player::White => free[1..width - 1].fill(whole_row),
        }
        self.moves().iter().for_each(|hole| free[usize::from(hole.x)] &= !(1 << hole.y));
        LegalMoves {
            left: free[..width].iter().map(|row| row.count_ones() as usize).sum(),
            free,
            x: 0,
        }
    }
}

#[derive(Clone)]
struct LegalMoves {
    /// A word for each x, and in it a bit for each y.
    free: [u64; MAX_SIDE as usize],
    x: usize,
    left: usize,
}

impl Iterator for LegalMoves {
    type Item = Hole;

    #[inline]
    fn next(&mut self) -> Option<Hole> {
        self.left = self.left.checked_sub(1)?;
        while self.free[self.x] == 0 {
            self.x += 1;
        }
        let row = self.free[self.x];
        self.free[self.x] &= row - 1;
        Some(Hole::new(self.x as u8, row.trailing_zeros() as u8))
    }

    /// A random move is picked with this, so whole rows are passed over by their counts.
    fn nth(&mut self, mut skipped: usize) -> Option<Hole> {
        while self.left > 0
            && let count = self.free[self.x].count_ones() as usize
            && count <= skipped
        {
            skipped -= count;
            self.left -= count;
            self.x += 1;
        }
        (0..skipped).try_for_each(|_| self.next().map(drop))?;
        self.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for LegalMoves {}
