use bitvec::array::BitArray;

use crate::game::crossing::{CROSSERS, CROSSERS_PER_LINK};
use crate::game::{CELLS, Direction, Directions, Hole, MAX_SIDE};

/// Links that a generator means to make. It asks about them far more often than it adds one, so
/// what is kept is the answer: for each hole, a bit for each direction that would cross one.
#[derive(Clone)]
pub struct ReservedLinks(Box<BitArray<[u8; CELLS]>>);

/// Both ends of each of [`CROSSERS`]: how many cells on it lies, and the direction to the other end.
const CROSSER_ENDS: [[(u16, u8); 2 * CROSSERS_PER_LINK]; 8] = {
    let mut table = [[(0, 0); _]; 8];
    let mut entry = 0;
    while entry < 8 * 2 * CROSSERS_PER_LINK {
        let crosser = CROSSERS[entry % 8][entry / 16];
        let (end, direction) = match entry / 8 % 2 {
            0 => (crosser.start, crosser.direction),
            _ => (crosser.end(), crosser.direction.reversed()),
        };
        let cells = end.x as i16 * MAX_SIDE as i16 + end.y as i16;
        table[entry % 8][entry / 8] = (cells as u16, direction.bit());
        entry += 1;
    }
    table
};

impl Default for ReservedLinks {
    fn default() -> Self {
        Self(Box::new(BitArray::ZERO))
    }
}

impl ReservedLinks {
    #[inline]
    pub fn insert(&mut self, hole: Hole, direction: Direction) {
        // A crosser that leaves the board wraps round to a link that leaves it too, and is harmless.
        for (cells, bit) in CROSSER_ENDS[direction.index()] {
            self.0.data[(hole.cell() + usize::from(cells)) % CELLS] |= bit;
        }
    }

    /// Starts again, on a board with this N.
    pub fn clear(&mut self, size: u8) {
        self.0.data[..=Hole::new(size, size).cell()].fill(0);
    }

    /// Which of some links from `hole`, all on the board, would cross a planned one.
    #[inline]
    pub fn crossed_by(&self, hole: Hole, links: Directions) -> Directions {
        Directions(self.0.data[hole.cell()] & links.0)
    }
}
