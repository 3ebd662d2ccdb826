use std::fmt;

use super::{Direction, MAX_SIDE, Offset};

/// A point that may take a peg. Coordinates count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Hole {
    /// The coordinate along which Black connects.
    pub x: u8,
    /// The coordinate along which White connects.
    pub y: u8,
}

/// The number of distinct values of [`Hole::cell`].
pub(crate) const CELLS: usize = MAX_SIDE as usize * MAX_SIDE as usize;

impl Hole {
    /// The hole at `(x, y)`.
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// Below zero a coordinate wraps, which puts it off every board.
    pub(crate) const fn shifted(self, by: Offset) -> Self {
        Self::new(self.x.wrapping_add_signed(by.x), self.y.wrapping_add_signed(by.y))
    }

    pub(crate) const fn step(self, direction: Direction) -> Self {
        self.shifted(direction.offset())
    }

    pub(crate) const fn transposed(self) -> Self {
        Self::new(self.y, self.x)
    }

    /// An index for per-hole tables. The remainder spares them a bounds check.
    pub(crate) const fn cell(self) -> usize {
        (self.x as usize * MAX_SIDE as usize + self.y as usize) % CELLS
    }
}

impl From<(u8, u8)> for Hole {
    fn from((x, y): (u8, u8)) -> Self {
        Self::new(x, y)
    }
}

impl fmt::Display for Hole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}
