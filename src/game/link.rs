use std::fmt;

use super::crossing::Crosser;
use super::{Direction, Hole, Offset};

/// A link between two holes a knight's move apart. It has no direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Link([Hole; 2]);

impl Link {
    /// The link between two holes, in either order, if they are a knight's move apart.
    ///
    /// ```
    /// use twixt_judge::{Hole, Link};
    ///
    /// let link = Link::new(Hole::new(2, 1), Hole::new(0, 2)).unwrap();
    /// assert_eq!(link.ends(), [Hole::new(0, 2), Hole::new(2, 1)]);
    /// assert_eq!(Link::new(Hole::new(0, 2), Hole::new(1, 1)), None);
    /// ```
    pub fn new(one: Hole, other: Hole) -> Option<Self> {
        let distances = (one.x.abs_diff(other.x), one.y.abs_diff(other.y));
        matches!(distances, (1, 2) | (2, 1)).then(|| Self::between(one, other))
    }

    pub(crate) fn between(a: Hole, b: Hole) -> Self {
        Self([a.min(b), a.max(b)])
    }

    /// `from` must have the lower x.
    #[inline]
    pub(crate) const fn forward(from: Hole, to: Hole) -> Self {
        Self([from, to])
    }

    pub(crate) fn leaving(hole: Hole, direction: Direction) -> Self {
        Self::between(hole, hole.step(direction))
    }

    /// The link that `crosser` stands for, seen from `hole`.
    pub(crate) fn of_crosser(hole: Hole, crosser: Crosser) -> Self {
        Self::leaving(hole.shifted(crosser.start), crosser.direction)
    }

    /// The direction from the first of its ends to the second.
    #[inline]
    pub(crate) fn direction(self) -> Direction {
        let [from, to] = self.0;
        let step = |from: u8, to: u8| to.wrapping_sub(from) as i8;
        Direction::of(Offset::new(step(from.x, to.x), step(from.y, to.y)))
    }

    /// Its two holes, the one with the lower x first.
    pub const fn ends(self) -> [Hole; 2] {
        self.0
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.0[0], self.0[1])
    }
}

/// A link that was not made because another lay across its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct BlockedLink {
    /// The link that was refused.
    pub link: Link,
    /// The oldest link that blocked it.
    pub by: Link,
}
