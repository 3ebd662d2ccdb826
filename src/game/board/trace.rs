//! What a position can tell about how it came about. Worked out on demand, to keep moves cheap.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

use super::cells::{FAR, NEAR};
use crate::game::crossing::CROSSERS;
use crate::game::{BlockedLink, Board, Directions, Hole, Link, OwnLinks};

impl Board {
    /// A shortest chain of the winner's pegs, from the endzone at 0 to the other.
    ///
    /// ```
    /// # use twixt_judge::*;
    /// let board = Board::try_from(&Game::new(4, [(0, 2), (2, 4), (4, 2), (3, 2), (2, 1)]))?;
    /// assert_eq!(board.winning_path().unwrap(), [(0, 2), (2, 1), (4, 2)].map(Hole::from));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn winning_path(&self) -> Option<Vec<Hole>> {
        let winner = self.winner()?;
        let in_endzone = |hole, endzone| self.endzones_at(hole, winner) == endzone;
        // Searching from the far side leaves the trail in the order wanted.
        let mut queue: VecDeque<Hole> =
            self.moves().iter().copied().filter(|&hole| in_endzone(hole, FAR)).collect();
        let mut onward: HashMap<_, _> = queue.iter().map(|&hole| (hole, None)).collect();
        while let Some(hole) = queue.pop_front() {
            if in_endzone(hole, NEAR) {
                return Some(std::iter::successors(Some(hole), |hole| onward[hole]).collect());
            }
            for next in self.links_at(hole).map(|direction| hole.step(direction)) {
                if let Entry::Vacant(entry) = onward.entry(next) {
                    entry.insert(Some(hole));
                    queue.push_back(next);
                }
            }
        }
        None
    }

    /// Every link that was refused, in order of play, each with the link that blocked it.
    ///
    /// ```
    /// use twixt_judge::{Board, Hole, OwnLinks};
    ///
    /// let mut board = Board::new(5, 5, OwnLinks::Block)?;
    /// for (x, y) in [(0, 2), (2, 4), (4, 2), (3, 2), (2, 3)] {
    ///     board.play(Hole::new(x, y))?;
    /// }
    /// let blocked = board.blocked_links()[0];
    /// assert_eq!(blocked.link.to_string(), "(2, 3)-(4, 2)");
    /// assert_eq!(blocked.by.to_string(), "(2, 4)-(3, 2)");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn blocked_links(&self) -> Vec<BlockedLink> {
        let played_at: HashMap<Hole, usize> = self.moves().iter().copied().zip(0..).collect();
        let made_at = |link: Link| link.ends().map(|end| played_at[&end]).into_iter().max();
        let mut blocked = Vec::new();
        for (now, &hole) in self.moves().iter().enumerate() {
            let mover = self.peg(hole);
            for direction in Directions(!self.links_at(hole).0) {
                let other = hole.step(direction);
                let link = Link::between(hole, other);
                if self.peg(other) != mover || played_at[&other] > now || !self.is_blocked(link) {
                    continue;
                }
                let oldest = CROSSERS[direction.index()]
                    .into_iter()
                    .filter(|crosser| {
                        let start = hole.shifted(crosser.start);
                        self.peg(start).is_some_and(|owner| {
                            self.links_at(start).contains(crosser.direction)
                                && (self.own_links() == OwnLinks::Block || Some(owner) != mover)
                        })
                    })
                    .map(|crosser| Link::of_crosser(hole, crosser))
                    .min_by_key(|&link| made_at(link));
                blocked.extend(oldest.map(|by| BlockedLink { link, by }));
            }
        }
        blocked
    }
}
