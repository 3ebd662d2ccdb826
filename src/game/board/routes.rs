//! Whether a player can still connect.

use super::cells::FAR;
use crate::game::{Board, Direction, Directions, Hole, HoleSet, Outcome, Player};

/// For each player, the directions from the one that gains most ground to the one that loses most.
const BEST_FIRST: [[usize; 8]; 2] = [[1, 2, 0, 3, 4, 7, 5, 6], [0, 7, 1, 6, 2, 5, 3, 4]];

impl Board {
    /// Whether `player` has won, or might yet.
    ///
    /// False is a promise: no legal moves from here, by both players together, make `player` win.
    /// True means only that a chain of the player's pegs and empty holes joins the endzones, in
    /// which each step is a link or crosses none that blocks it. That chain may cross itself, or
    /// need more moves than are left.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// // White fills the line x = 2, which every chain of Black's would need.
    /// let game = Game::new(4, [(0, 1), (2, 1), (0, 2), (2, 2), (0, 3), (2, 3)]);
    /// assert!(!Board::try_from(&game)?.can_connect(Player::Black));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn can_connect(&self, player: Player) -> bool {
        match self.outcome() {
            Outcome::Open => self.has_clear_route(player) || self.has_route(player),
            _ => self.winner() == Some(player),
        }
    }

    /// Whether some chain only goes forward, and has no peg in the 2 by 3 holes that any step spans.
    /// Nothing crosses such a step, since every crosser has an end there. Most real positions have
    /// such a chain, and a word of bits, one for each y, follows all its possible starts at once.
    ///
    /// Here Black has two holes to a line, y = 1 and y = 2, so only steps of 2 in x fit. A peg `o`
    /// at x = 3 lies in the box of both steps from x = 2, and the search ends there:
    ///
    /// ```text
    /// x            0    1    2    3    4
    /// y = 2        .    .    .    o    .
    /// y = 1        .    .    .    .    .
    /// free        11   11   11   01   11
    /// reached     11   00   11   00   00
    /// ```
    fn has_clear_route(&self, player: Player) -> bool {
        let (free, lines) = match player {
            Player::Black => (self.holes_open_to(player), self.width()),
            Player::White => (self.holes_open_to(player).transposed(), self.height()),
        };
        let free = &free.rows()[..lines.into()];
        let mut reached = u64::MAX;
        let mut reached_on_next_line = 0;
        for (line, pair) in free.windows(2).enumerate() {
            let free_on_two = pair[0] & pair[1];
            let free_on_three = free_on_two & free.get(line + 2).unwrap_or(&0);
            // Bit y says that the box whose lowest holes are at y is empty.
            let tall_boxes = free_on_two & free_on_two >> 1 & free_on_two >> 2;
            let wide_boxes = free_on_three & free_on_three >> 1;
            let one_line_on = (reached & tall_boxes) << 2 | reached >> 2 & tall_boxes;
            let two_lines_on = (reached & wide_boxes) << 1 | reached >> 1 & wide_boxes;
            reached = reached_on_next_line | one_line_on;
            reached_on_next_line = two_lines_on;
        }
        reached != 0
    }

    /// Whether any chain at all is open. The search is depth-first and heads for the far side, since
    /// there is nearly always a way.
    pub(crate) fn has_route(&self, player: Player) -> bool {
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
        let mut seen = HoleSet::default();
        let mut stack = Vec::with_capacity(32);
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
                        seen.put(next);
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
    use crate::engine::rng::StableRng;
    use crate::game::OwnLinks;

    #[test]
    fn a_clear_route_is_always_a_route() {
        let rng = &mut StableRng::new(1, 0);
        let mut seen = [0; 3];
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
