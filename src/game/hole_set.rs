use bitvec::array::BitArray;

use super::{Direction, Directions, Hole, MAX_SIDE};

/// Empty words on both sides let a peg at the edge look for neighbours without a test.
const MARGIN: usize = 2;

/// A set of holes: a word for each x, and in it a bit for each y.
#[derive(Clone)]
pub struct HoleSet(BitArray<[u64; MAX_SIDE as usize + 2 * MARGIN]>);

/// For the side of lower x and that of higher x: the directions that five bits around y stand for.
/// A knight's move is 2 away in y when it is 1 away in x, so two words share one pattern.
pub const DIRECTIONS_OF_PATTERN: [[u8; 32]; 2] = {
    let mut table = [[0; 32]; 2];
    let mut entry = 0;
    while entry < 32 * 8 {
        let pattern = entry / 8;
        let direction = Direction::from_index(entry);
        let offset = direction.offset();
        if pattern >> (offset.y + 2) & 1 == 1 {
            table[(offset.x > 0) as usize][pattern] |= direction.bit();
        }
        entry += 1;
    }
    table
};

impl Default for HoleSet {
    fn default() -> Self {
        Self(BitArray::ZERO)
    }
}

impl HoleSet {
    const fn word(hole: Hole) -> usize {
        (hole.x % MAX_SIDE) as usize + MARGIN
    }

    #[inline]
    pub fn insert(&mut self, hole: Hole) {
        self.0.data[Self::word(hole)] |= 1 << (hole.y % MAX_SIDE);
    }

    #[inline]
    pub fn contains(&self, hole: Hole) -> bool {
        self.0.data[Self::word(hole)] >> (hole.y % MAX_SIDE) & 1 == 1
    }

    /// The directions in which a member lies a knight's move from `hole`.
    #[inline]
    pub fn around(&self, hole: Hole) -> Directions {
        let x = Self::word(hole);
        let y = u32::from(hole.y % MAX_SIDE);
        // Rotation brings y - 2 to bit 0. This drops what it brought round from the far edge.
        let reachable = ((u128::from(u64::MAX) << 2) >> y) as u64;
        let window = |word: usize| self.0.data[word].rotate_right(y.wrapping_sub(2)) & reachable;
        let pattern = |near, far| (window(near) & 0b10001 | window(far) & 0b01010) as usize;
        let [lower, higher] = &DIRECTIONS_OF_PATTERN;
        Directions(lower[pattern(x - 1, x - 2)] | higher[pattern(x + 1, x + 2)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_member_is_around_only_the_holes_a_knights_move_away() {
        let lines = [0, 1, 2, 3, 30, 60, 61, 62, 63];
        let holes = || lines.into_iter().flat_map(|x| lines.map(|y| Hole::new(x, y)));
        for member in holes() {
            let mut set = HoleSet::default();
            set.insert(member);
            for hole in holes() {
                let towards = Directions::ALL.filter(|&direction| hole.step(direction) == member);
                assert!(set.around(hole).eq(towards), "{member} from {hole}");
                assert_eq!(set.contains(hole), hole == member);
            }
        }
    }
}
