//! What a program that searches positions asks of a board.

use std::hash::{Hash, Hasher};

use super::cells::FAR;
use super::{Board, Direction, Directions, Hole, MAX_SIDE, PegSet, Player};

/// How a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player to move has a legal hole.
    Open,
    /// A player's links join their endzones.
    Won {
        /// Who won.
        winner: Player,
        /// The number of the winning peg, from 1: the length of [`Board::moves`] after it.
        at: usize,
    },
    /// Nobody has won, and the player to move has no legal hole.
    Drawn {
        /// The number of the last peg.
        at: usize,
    },
}

/// For each player, the directions from the one that gains most ground to the one that loses most.
const BEST_FIRST: [[usize; 8]; 2] = [[1, 2, 0, 3, 4, 7, 5, 6], [0, 7, 1, 6, 2, 5, 3, 4]];

impl Board {
    /// Whether the game is open, won or drawn.
    #[inline]
    pub fn outcome(&self) -> Outcome {
        let at = self.moves().len();
        // Until the middle of the board is full, both players have a hole.
        let middle = usize::from(self.width() - 2) * usize::from(self.height() - 2);
        match self.winner() {
            Some(winner) => Outcome::Won { winner, at },
            None if at >= middle && self.legal_moves().len() == 0 => Outcome::Drawn { at },
            None => Outcome::Open,
        }
    }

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
        let (mut free, (width, height)) =
            ([0; _], (usize::from(self.width()), u32::from(self.height())));
        let whole_row = u64::MAX >> (64 - height);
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

    /// Whether `player` has won, or might yet.
    ///
    /// False is a promise: no legal moves from here, by both players together, make `player` win.
    /// True means only that a chain of the player's pegs and empty holes joins the endzones, in
    /// which each step is a link or crosses none that blocks it. That chain may cross itself, or
    /// need more moves than are left.
    pub fn can_connect(&self, player: Player) -> bool {
        match self.outcome() {
            Outcome::Open => self.has_clear_route(player) || self.has_route(player),
            _ => self.winner() == Some(player),
        }
    }

    /// Whether some chain only goes forward, and has no peg in the 2 by 3 holes that any step spans.
    /// Nothing crosses such a step, since every crosser has an end there. Most real positions have
    /// such a chain, and a word of bits follows all its possible starts at once.
    fn has_clear_route(&self, player: Player) -> bool {
        let turned = |hole: Hole| if player == Player::Black { hole } else { hole.transposed() };
        let size = turned(Hole::new(self.width(), self.height()));
        let mut free = [u64::MAX >> (65 - size.y) & !1; MAX_SIDE as usize + 1];
        for hole in self.moves().iter().copied().map(turned) {
            free[usize::from(hole.x)] &= !(1 << hole.y);
        }
        // The holes reached at this x, and so far at the next.
        let (mut here, mut next) = (u64::MAX, 0);
        for rows in free[..=size.x.into()].windows(3) {
            let (two, three) = (rows[0] & rows[1], rows[0] & rows[1] & rows[2]);
            // Bit y says that the holes from y up are free, for a step of 1 in x and for one of 2.
            let (short, long) = (two & two >> 1 & two >> 2, three & three >> 1);
            here = std::mem::replace(&mut next, (here & long) << 1 | here >> 1 & long)
                | (here & short) << 2
                | here >> 2 & short;
        }
        here != 0
    }

    /// A search that goes deep and heads for the far side, since there is nearly always a way.
    fn has_route(&self, player: Player) -> bool {
        let open_directions = |hole| {
            let found = self.surroundings(hole, player);
            // Two pegs that did not link when the second was played never will.
            let refused = if self.peg(hole).is_some() { found.pegs[player as usize] } else { 0 };
            !(found.blocked | found.pegs[player.opponent() as usize] | refused)
                | self.links_at(hole).0
        };
        let (lines, start): (_, fn(u8) -> Hole) = match player {
            Player::Black => (self.height(), |y| Hole::new(0, y)),
            Player::White => (self.width(), |x| Hole::new(x, 0)),
        };
        let (mut seen, mut stack) = (PegSet::default(), Vec::with_capacity(32));
        (1..lines - 1).map(start).any(|start| {
            stack.push((start, open_directions(start)));
            while let Some(&(hole, open)) = stack.last() {
                let is_new = |&direction: &Direction| {
                    let next = hole.step(direction);
                    Directions(open).contains(direction)
                        && self.is_playable(next, player)
                        && !seen.contains(next)
                };
                match BEST_FIRST[player as usize]
                    .into_iter()
                    .map(Direction::from_index)
                    .find(is_new)
                    .map(|to| hole.step(to))
                {
                    Some(next) if self.endzones_at(next, player) == FAR => return true,
                    Some(next) => {
                        seen.insert(next);
                        stack.push((next, open_directions(next)));
                    }
                    None => _ = stack.pop(),
                }
            }
            false
        })
    }

    /// A hash of all that `==` compares, links included, for tables of positions. It costs about a
    /// nanosecond a peg. Its value may change between releases, so do not store it.
    pub fn position_hash(&self) -> u64 {
        let key = |bytes: [u8; 4], part: u64| {
            crate::rng::scramble(u64::from(u32::from_le_bytes(bytes)) | part << 32)
        };
        let first_owner = usize::from(self.is_swapped());
        let pegs =
            self.moves().iter().zip(first_owner..).map(|(&hole, turn)| {
                key([hole.x, hole.y, self.links_at(hole).0, turn as u8 % 2], 1)
            });
        pegs.fold(
            key([self.width(), self.height(), self.own_links() as u8, self.to_move() as u8], 2),
            |hash, peg| hash ^ peg,
        )
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        let setting = |board: &Self| {
            (board.width(), board.height(), board.own_links(), board.to_move(), board.moves().len())
        };
        let contents = |board: &Self, hole| (board.peg(hole), board.links_at(hole));
        setting(self) == setting(other)
            && self.moves().iter().all(|&hole| contents(self, hole) == contents(other, hole))
    }
}

impl Eq for Board {}

impl Hash for Board {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.position_hash());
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
            (skipped, self.left, self.x) = (skipped - count, self.left - count, self.x + 1);
        }
        (0..skipped).try_for_each(|_| self.next().map(drop))?;
        self.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for LegalMoves {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::OwnLinks;
    use crate::rng::StableRng;

    #[test]
    fn a_clear_route_is_always_a_route() {
        let (rng, mut seen) = (&mut StableRng::new(1, 0), [0; 3]);
        for _ in 0..600 {
            let [width, height] = [(); 2].map(|()| rng.pick(&[3, 4, 5, 6, 7, 9, 64]));
            let mut board = Board::new(width, height, OwnLinks::Block).unwrap();
            while board.outcome() == Outcome::Open && board.moves().len() < 60 {
                for player in [Player::Black, Player::White] {
                    let [is_clear, is_open] =
                        [board.has_clear_route(player), board.has_route(player)];
                    assert!(is_open || !is_clear, "{player} in {board:?}");
                    seen[usize::from(is_open) + usize::from(is_clear)] += 1;
                }
                board.play(rng.pick(&Vec::from_iter(board.legal_moves()))).unwrap();
            }
        }
        assert!(seen.iter().all(|&count| count > 1000), "{seen:?}");
    }
}
