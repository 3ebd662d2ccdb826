use bitvec::array::BitArray;

use super::crossing::MASKS;
use super::hole::CELLS;
use super::{Direction, Hole, MAX_SIDE, OwnLinks, Player};

/// Links that a generator plans: for each hole, eight direction bits for Black and then eight for White.
/// A link is recorded at both of its ends.
#[derive(Clone)]
pub struct LinkSet(Box<BitArray<[u16; CELLS]>>);

/// [`MASKS`] in the layout of the set: a cell offset, and the directions for both players.
const CELL_MASKS: [[(u16, u16); 4]; 8] = {
    let mut table = [[(0, 0); 4]; 8];
    let mut entry = 0;
    while entry < 32 {
        let mask = MASKS[entry / 4][entry % 4];
        let offset = mask.hole.x as i16 * MAX_SIDE as i16 + mask.hole.y as i16;
        table[entry / 4][entry % 4] = (offset as u16, mask.directions as u16 * 0x0101);
        entry += 1;
    }
    table
};

const fn shift(player: Player) -> u32 {
    8 * player as u32
}

impl Default for LinkSet {
    fn default() -> Self {
        Self(Box::new(BitArray::ZERO))
    }
}

impl LinkSet {
    #[inline]
    pub fn insert(&mut self, hole: Hole, direction: Direction, owner: Player) {
        self.0.data[hole.cell()] |= u16::from(direction.bit()) << shift(owner);
        let other_end = hole.step(direction);
        self.0.data[other_end.cell()] |= u16::from(direction.reversed().bit()) << shift(owner);
    }

    /// Forgets the ends of links at `hole`.
    pub fn clear_hole(&mut self, hole: Hole) {
        self.0.data[hole.cell()] = 0;
    }

    /// The mask test: whether a link in the set stops `mover` linking from `hole` in `direction`.
    #[inline]
    pub fn blocks(&self, hole: Hole, direction: Direction, mover: Player, rule: OwnLinks) -> bool {
        let crossing = CELL_MASKS[direction.index()].iter().fold(0, |found, &(offset, mask)| {
            found | self.0.data[(hole.cell() + usize::from(offset)) % CELLS] & mask
        });
        match rule {
            OwnLinks::Block => crossing != 0,
            OwnLinks::Cross => crossing & 0xFF << shift(mover.opponent()) != 0,
        }
    }
}
