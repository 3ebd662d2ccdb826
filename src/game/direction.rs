/// The displacement from one hole to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offset {
    pub x: i8,
    pub y: i8,
}

impl Offset {
    pub const ZERO: Self = Self::new(0, 0);

    pub const fn new(x: i8, y: i8) -> Self {
        Self { x, y }
    }

    pub const fn plus(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }

    pub const fn minus(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }

    /// `==` for constant evaluation.
    pub const fn equals(self, other: Self) -> bool {
        self.x == other.x && self.y == other.y
    }

    /// Whether this leads to a hole that sorts later.
    pub const fn is_forward(self) -> bool {
        self.x > 0 || self.x == 0 && self.y > 0
    }
}

/// One of the eight knight's moves. The first four increase x; the last four are their reverses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Direction(u8);

impl Direction {
    const OFFSETS: [Offset; 8] = [
        Offset::new(1, 2),
        Offset::new(2, 1),
        Offset::new(2, -1),
        Offset::new(1, -2),
        Offset::new(-1, -2),
        Offset::new(-2, -1),
        Offset::new(-2, 1),
        Offset::new(-1, 2),
    ];

    pub const fn from_index(index: usize) -> Self {
        Self(index as u8 % 8)
    }

    /// The direction with this offset, which must be a knight's move.
    #[inline]
    pub fn of(Offset { x, y }: Offset) -> Self {
        const BY_OFFSET: [[u8; 5]; 5] = {
            let mut table = [[0; 5]; 5];
            let mut index = 0;
            while index < 8 {
                let offset = Direction::OFFSETS[index];
                table[(offset.x + 2) as usize][(offset.y + 2) as usize] = index as u8;
                index += 1;
            }
            table
        };
        Self(BY_OFFSET[(x + 2) as usize][(y + 2) as usize])
    }

    pub const fn index(self) -> usize {
        self.0 as usize % 8
    }

    pub const fn offset(self) -> Offset {
        Self::OFFSETS[self.index()]
    }

    pub const fn reversed(self) -> Self {
        Self(self.0 ^ 4)
    }

    pub const fn bit(self) -> u8 {
        1 << self.index()
    }
}

/// A set of directions, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Directions(pub u8);

impl Directions {
    pub const ALL: Self = Self(0xFF);
    /// Every link runs in one of these from exactly one of its ends.
    pub const FORWARD: Self = Self(0x0F);

    /// The directions that pass a test. All eight are tried, so that nothing has to be predicted.
    #[inline(always)]
    pub fn passing(test: impl Fn(Direction) -> bool) -> Self {
        let bit = |index| u8::from(test(Direction::from_index(index))) << index;
        Self((0..8).map(bit).sum())
    }

    pub const fn contains(self, direction: Direction) -> bool {
        self.0 & direction.bit() != 0
    }
}

impl Iterator for Directions {
    type Item = Direction;

    #[inline]
    fn next(&mut self) -> Option<Direction> {
        let lowest = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(Direction(lowest as u8))
    }

    #[inline]
    fn count(self) -> usize {
        self.0.count_ones() as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_counts_as_many_directions_as_it_yields() {
        for set in (0..=u8::MAX).map(Directions) {
            assert_eq!(set.count(), set.fold(0, |count, _| count + 1));
        }
    }
}
