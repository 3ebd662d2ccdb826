//! What a board knows about each hole, packed so that a move needs no loop over its neighbours.
//!
//! A hole has a bitset of eight bytes:
//!
//! ```text
//! byte    0      1      2     3       4         5        6       7
//!       Black  White  near   far   blocking  blocking  links  unused
//!       \---- one bit each ----/    Black     White
//! ```
//!
//! The three bytes of links have a bit for each direction. The four flags are a byte apart so that
//! those of the eight neighbours can be added up as numbers, each shifted by its direction. The sum
//! has a byte of directions for each flag: where Black's pegs are, where White's are, and so on.

use bitvec::array::BitArray;

use super::crossing::MASKS;
use super::{Direction, Directions, Hole, MAX_SIDE, Offset, OwnLinks, Player};

/// Empty cells round the board let a peg at the edge look for neighbours without a test.
const MARGIN: usize = 2;
/// From one x to the next. It is the same on every board, so that each neighbour of a hole is a
/// constant displacement away.
const STRIDE: usize = MAX_SIDE as usize + MARGIN;
/// From the first of the 5 by 5 cells around a hole to the last.
const WINDOW: usize = 4 * STRIDE + 5;
const BLOCKING_BYTE: usize = 4;
const LINKS_BYTE: usize = 6;
const HAS_BYTES: &str = "a cell has eight bytes";

/// The owner's endzones that a peg is linked to, as bytes 2 and 3 of its cell have them.
pub type Endzones = u16;
/// The near endzone is the one at 0.
pub const NEAR: Endzones = 0x0001;
pub const FAR: Endzones = 0x0100;

/// The twelve holes from which a link can cross one that leaves the origin.
const NEARBY: [Offset; 12] = {
    let mut holes = [Offset::ZERO; 12];
    let mut found = 0;
    let mut index = 0;
    while index < 25 {
        let hole = Offset::new(index / 5 - 2, index % 5 - 2);
        if matches!(hole.x.abs() + hole.y.abs(), 1 | 2) {
            (holes[found], found) = (hole, found + 1);
        }
        index += 1;
    }
    holes
};

/// [`MASKS`] for all eight directions at once. For each of [`NEARBY`] and each set of links that
/// leave it, the directions that they block.
static BLOCKED_BY: [[u8; 256]; 12] = {
    let mut table = [[0; 256]; 12];
    let mut entry = 0;
    while entry < 8 * 4 * 256 {
        let direction = Direction::from_index(entry / 1024);
        let links = entry % 256;
        let mask = MASKS[direction.index()][entry / 256 % 4];
        let mut nearby = 0;
        while !NEARBY[nearby].equals(mask.hole) {
            nearby += 1;
        }
        if links as u8 & mask.directions != 0 {
            table[nearby][links] |= direction.bit();
        }
        entry += 1;
    }
    table
};

/// The index of a cell in the window round the origin.
#[inline(always)]
const fn in_window(offset: Offset) -> usize {
    (offset.x + 2) as usize * STRIDE + (offset.y + 2) as usize
}

/// What a new peg would find.
#[derive(Clone, Copy)]
pub struct Surroundings {
    /// The pegs a knight's move away, for each player.
    pub pegs: [u8; 2],
    /// Which of those are linked to their near endzone, and which to their far one.
    pub connected: [u8; 2],
    pub blocked: u8,
}

type Cell = BitArray<[u8; 8]>;

#[derive(Clone, Default)]
pub struct Cells {
    cells: Vec<Cell>,
    /// All ones if a player's own links block, and otherwise 0.
    own_links_block: u8,
}

impl Cells {
    /// The cells must be empty.
    pub fn resize(&mut self, width: u8, rule: OwnLinks) {
        self.own_links_block = if rule == OwnLinks::Block { u8::MAX } else { 0 };
        self.cells.resize((usize::from(width) + 2 * MARGIN) * STRIDE + MARGIN, Cell::ZERO);
    }

    #[inline(always)]
    fn index(&self, hole: Hole) -> usize {
        (usize::from(hole.x) + MARGIN) * STRIDE + usize::from(hole.y) + MARGIN
    }

    /// The index of the first of the 5 by 5 cells around `hole`.
    #[inline(always)]
    fn corner(&self, hole: Hole) -> usize {
        usize::from(hole.x) * STRIDE + usize::from(hole.y)
    }

    #[inline(always)]
    fn bytes(&self, hole: Hole) -> &[u8; 8] {
        &self.cells[self.index(hole)].data
    }

    #[inline(always)]
    fn bytes_mut(&mut self, hole: Hole) -> &mut [u8; 8] {
        let index = self.index(hole);
        &mut self.cells[index].data
    }

    #[inline(always)]
    pub fn is_empty(&self, hole: Hole) -> bool {
        self.bytes(hole)[..2] == [0, 0]
    }

    #[inline]
    pub fn peg(&self, hole: Hole) -> Option<Player> {
        [Player::Black, Player::White]
            .into_iter()
            .find(|&owner| self.bytes(hole)[owner as usize] != 0)
    }

    #[inline(always)]
    pub fn links(&self, hole: Hole) -> Directions {
        Directions(self.bytes(hole)[LINKS_BYTE])
    }

    #[inline(always)]
    pub fn endzones(&self, hole: Hole) -> Endzones {
        u16::from_le_bytes([self.bytes(hole)[2], self.bytes(hole)[3]])
    }

    #[inline(always)]
    pub fn set_endzones(&mut self, hole: Hole, endzones: Endzones) {
        self.bytes_mut(hole)[2..4].copy_from_slice(&endzones.to_le_bytes());
    }

    #[inline(always)]
    pub fn put_peg(&mut self, hole: Hole, owner: Player, endzones: Endzones) {
        let flags = 1 << (8 * owner as u32) | u32::from(endzones) << 16;
        self.bytes_mut(hole)[..4].copy_from_slice(&flags.to_le_bytes());
    }

    /// The other ends of its links must be cleared too.
    #[inline]
    pub fn clear(&mut self, hole: Hole) {
        *self.bytes_mut(hole) = [0; 8];
    }

    /// `pegs` are all the holes that are not empty.
    pub fn clear_all(&mut self, pegs: &[Hole]) {
        // One peg costs about as much as this many cells in a row.
        if 16 * pegs.len() > self.cells.len() {
            self.cells.fill(Cell::ZERO);
        } else {
            pegs.iter().for_each(|&hole| self.clear(hole));
        }
    }

    /// Adds some links from `hole`, or takes them away if they are there.
    #[inline(always)]
    pub fn toggle_links(&mut self, hole: Hole, directions: Directions, owner: Player) {
        let corner = self.corner(hole);
        let window = &mut self.cells[corner..corner + WINDOW];
        // Multiplying by this copies a byte to the three bytes of links.
        let copies = 0x01_0101 ^ u32::from(!self.own_links_block & 1) << (8 * owner as u32);
        let [ends, other_ends] =
            [directions.0, directions.0.rotate_left(4)].map(|ends| u32::from(ends) * copies);
        // Touching all eight neighbours costs less than a loop whose length cannot be predicted.
        let mut toggle = |offset: Offset, ends: u32| {
            let links = window[in_window(offset)].data.last_chunk_mut().expect(HAS_BYTES);
            *links = (u32::from_le_bytes(*links) ^ ends).to_le_bytes();
        };
        toggle(Offset::ZERO, ends);
        for direction in 0..8 {
            let direction = Direction::from_index(direction);
            toggle(direction.offset(), other_ends & 0x01_0101 << direction.reversed().index());
        }
    }

    #[inline(always)]
    pub fn surroundings(&self, hole: Hole, mover: Player) -> Surroundings {
        let corner = self.corner(hole);
        let window = &self.cells[corner..corner + WINDOW];
        let at = |offset: Offset| &window[in_window(offset)].data;

        let mut flags = 0;
        let mut blocked = 0;
        for direction in 0..8 {
            let neighbour = at(Direction::from_index(7 - direction).offset());
            flags = 2 * flags + u32::from_le_bytes(*neighbour.first_chunk().expect(HAS_BYTES));
        }
        for nearby in 0..12 {
            blocked |=
                BLOCKED_BY[nearby][usize::from(at(NEARBY[nearby])[BLOCKING_BYTE + mover as usize])];
        }
        let [black, white, near, far] = flags.to_le_bytes();
        Surroundings { pegs: [black, white], connected: [near, far], blocked }
    }
}
