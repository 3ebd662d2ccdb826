//! What a position can tell about how it came about. Worked out on demand, to keep moves cheap.

use super::cells::{FAR, NEAR};
use crate::game::crossing::CROSSERS;
use crate::game::hole_set::set_bits;
use crate::game::{BlockedLink, Board, Directions, Hole, HoleSet, Link, OwnLinks};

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
        let mut queue = Vec::with_capacity(self.moves().len());
        queue.extend(
            self.moves().iter().filter(|&&hole| in_endzone(hole, FAR)).map(|&hole| (hole, None)),
        );
        let mut seen = HoleSet::from_iter(queue.iter().map(|&(hole, _)| hole));
        for index in 0.. {
            let &(hole, _) = queue.get(index)?;
            if in_endzone(hole, NEAR) {
                let indices = std::iter::successors(Some(index), |&index| queue[index].1);
                return Some(indices.map(|index| queue[index].0).collect());
            }
            for next in self.linked_to(hole).filter(|&next| seen.insert(next)) {
                queue.push((next, Some(index)));
            }
        }
        None
    }

    /// Gives the number, from 1, of the move that played the later end of a link.
    pub(crate) fn link_times(&self) -> impl Fn(Link) -> u16 + use<> {
        let mut numbers = vec![0; Hole::new(self.width() - 1, self.height() - 1).cell() + 1];
        self.moves().iter().zip(1..).for_each(|(hole, number)| numbers[hole.cell()] = number);
        move |link| {
            let [one, other] = link.ends().map(|end| numbers[end.cell()]);
            u16::max(one, other)
        }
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
        let made_at = self.link_times();
        let mut earlier: [HoleSet; 2] = Default::default();
        let mut blocked = Vec::new();
        for &hole in self.moves() {
            let mover = self.peg(hole).expect("each move has its peg");
            let own = &mut earlier[mover as usize];
            own.put(hole);
            let may_block =
                |start| self.own_links() == OwnLinks::Block || self.peg(start) != Some(mover);
            for direction in Directions(own.around(hole).0 & !self.links_at(hole).0) {
                // Which crossers are there cannot be predicted, so they are gathered with no branch.
                let crossers = &CROSSERS[direction.index()];
                let present = crossers.iter().rfold(0, |bits, crosser| {
                    let start = hole.shifted(crosser.start);
                    bits << 1
                        | u64::from(
                            self.contains(start)
                                && self.links_at(start).contains(crosser.direction),
                        )
                });
                let crossers = set_bits(present).map(|index| crossers[usize::from(index)]);
                let oldest = crossers
                    .filter(|crosser| may_block(hole.shifted(crosser.start)))
                    .map(|crosser| Link::of_crosser(hole, crosser))
                    .min_by_key(|&link| made_at(link));
                let link = Link::between(hole, hole.step(direction));
                blocked.extend(oldest.map(|by| BlockedLink { link, by }));
            }
        }
        blocked
    }
}
