//! Whether a player can still connect.

use super::cells::FAR;
use super::{Board, Direction, Directions, Hole, MAX_SIDE, Outcome, PegSet, Player};

/// For each player, the directions from the one that gains most ground to the one that loses most.
const BEST_FIRST: [[usize; 8]; 2] = [[1, 2, 0, 3, 4, 7, 5, 6], [0, 7, 1, 6, 2, 5, 3, 4]];

impl Board {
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
    pub(super) fn has_route(&self, player: Player) -> bool {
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
}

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
