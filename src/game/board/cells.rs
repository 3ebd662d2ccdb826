//! What a board knows about each hole, packed so that a move needs no loop over its neighbours.
//!
//! A hole has a bitset of eight bytes:
//!
//! ```text
//! byte    0      1      2     3       4         5        6       7
//!       Black  White  near   far   blocking  blocking  links   open
//!       \---- one bit each ----/    Black     White
//! ```
//!
//! The three bytes of links have a bit for each direction. The four flags are a byte apart so that
//! those of the eight neighbours can be added up as numbers, each shifted by its direction. The sum
//! has a byte of directions for each flag: where Black's pegs are, where White's are, and so on.
//!
//! An empty hole's cell already has all that a move needs to know of the board's shape. `open` has
//! a bit for each player who may take it, and a hole in an endzone has that endzone's flag.

use bitvec::array::BitArray;

use crate::game::crossing::MASKS;
use crate::game::{Direction, Directions, Hole, MAX_SIDE, Offset, OwnLinks, Player};

/// Empty cells round the board let a peg at the edge look for neighbours without a test.
const MARGIN: usize = 2;
/// From one x to the next. It is the same on every board, so that each neighbour of a hole is a
/// constant displacement away.
const STRIDE: usize = MAX_SIDE as usize + MARGIN;
/// From the first of the 5 by 5 cells around a hole to the last.
const WINDOW: usize = 4 * STRIDE + 5;
const CENTRE: usize = in_window(Offset::ZERO);
const BLOCKING_BYTE: usize = 4;
const LINKS_BYTE: usize = 6;
const OPEN_BYTE: usize = 7;
const HAS_BYTES: &str = "a cell has eight bytes";

/// The owner's endzones that a peg is linked to, as bytes 2 and 3 of its cell have them.
pub type Endzones = u16;
/// The near endzone is the one at 0.
pub const NEAR: Endzones = 0x0001;
pub const FAR: Endzones = 0x0100;

#[inline(always)]
pub const fn endzones_if(is_near: bool, is_far: bool) -> Endzones {
    (is_near as Endzones * NEAR) | (is_far as Endzones * FAR)
}

/// The twelve holes from which a link can cross one that leaves the origin. They are grouped by
/// which of a link's four masks they have, so no two of a group block the same direction.
#[rustfmt::skip]
const NEARBY: [(i8, i8); 12] = [
    (1, 0), (-1, 0),
    (0, 1), (0, -1),
    (1, 1), (1, -1), (-1, 1), (-1, -1),
    (2, 0), (-2, 0), (0, 2), (0, -2),
];

const fn nearby(index: usize) -> Offset {
    Offset::new(NEARBY[index].0, NEARBY[index].1)
}

/// [`MASKS`] for all eight directions at once. For each of [`NEARBY`] and each set of links that
/// leave it, the directions that they block.
static BLOCKED_BY: [[u8; 256]; 12] = {
    let mut table = [[0; 256]; 12];
    let mut entry = 0;
    while entry < 8 * 4 * 256 {
        let direction = Direction::from_index(entry / 1024);
        let links = entry % 256;
        let mask = MASKS[direction.index()][entry / 256 % 4];
        let mut index = 0;
        while !nearby(index).equals(mask.hole) {
            index += 1;
        }
        if links as u8 & mask.directions != 0 {
            table[index][links] |= direction.bit();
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

const fn empty_cell(open_to: u8, endzones: Endzones) -> Cell {
    let [near, far] = endzones.to_le_bytes();
    Cell { data: [0, 0, near, far, 0, 0, 0, open_to], ..Cell::ZERO }
}

#[derive(Clone, Default)]
pub struct Cells {
    cells: Vec<Cell>,
    /// The holes along x and along y.
    sides: [u8; 2],
    /// Multiplying by a player's entry copies a byte to those of the three bytes of links that the
    /// player's links belong in.
    link_bytes: [u32; 2],
}

impl Cells {
    /// Whether every byte is the same. Comparing the bitsets themselves would go bit by bit.
    #[cfg(test)]
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.cells.iter().map(|cell| cell.data).eq(other.cells.iter().map(|cell| cell.data))
    }

    /// Empties the cells, of which only `pegs` are in use, and gives them a size and a rule.
    pub fn restart(&mut self, pegs: &[Hole], sides: [u8; 2], rule: OwnLinks) {
        self.link_bytes = match rule {
            OwnLinks::Block => [0x01_0101; 2],
            OwnLinks::Cross => [0x01_0100, 0x01_0001],
        };
        let [width, height] = sides.map(usize::from);
        // Clearing one peg costs about as much as this many cells in a row.
        if sides == self.sides && 12 * pegs.len() < width * height {
            return pegs.iter().for_each(|&hole| self.clear(hole));
        }
        let old_height = usize::from(std::mem::replace(&mut self.sides, sides)[1]);
        self.cells.resize((width + 2 * MARGIN) * STRIDE + MARGIN, Cell::ZERO);
        let rows = self.cells[MARGIN * STRIDE + MARGIN..].chunks_exact_mut(STRIDE);
        for (x, row) in rows.enumerate() {
            let used = if x < width { height } else { 0 };
            if used < old_height {
                row[used..old_height].fill(Cell::ZERO);
            }
            if let [first, between @ .., last] = &mut row[..used] {
                let in_column = |y: usize| Self::empty(sides, Hole::new(x as u8, y as u8));
                *first = in_column(0);
                between.fill(in_column(1));
                *last = in_column(height - 1);
            }
        }
    }

    /// The cell of an empty hole on a board with these sides.
    #[inline(always)]
    fn empty([width, height]: [u8; 2], Hole { x, y }: Hole) -> Cell {
        let is_near = (x == 0) | (y == 0);
        let is_far = (x == width - 1) | (y == height - 1);
        let open_to_black = (y != 0) & (y != height - 1);
        let open_to_white = (x != 0) & (x != width - 1);
        let open_to = u8::from(open_to_black) | u8::from(open_to_white) << 1;
        empty_cell(open_to, endzones_if(is_near, is_far))
    }

    /// The index of the first of the 5 by 5 cells around `hole`.
    #[inline(always)]
    fn corner(&self, hole: Hole) -> usize {
        usize::from(hole.x) * STRIDE + usize::from(hole.y)
    }

    #[inline(always)]
    fn window(&self, hole: Hole) -> &[Cell] {
        let corner = self.corner(hole);
        &self.cells[corner..corner + WINDOW]
    }

    #[inline(always)]
    fn window_mut(&mut self, hole: Hole) -> &mut [Cell] {
        let corner = self.corner(hole);
        &mut self.cells[corner..corner + WINDOW]
    }

    #[inline(always)]
    fn bytes(&self, hole: Hole) -> &[u8; 8] {
        &self.window(hole)[CENTRE].data
    }

    #[inline(always)]
    fn bytes_mut(&mut self, hole: Hole) -> &mut [u8; 8] {
        &mut self.window_mut(hole)[CENTRE].data
    }

    /// Whether `hole` is on the board, empty, and not in the endzones of `player`'s opponent.
    #[inline(always)]
    pub fn is_open(&self, hole: Hole, player: Player) -> bool {
        let corner = self.corner(hole);
        // With the whole window in bounds here, a move needs no other check of its bounds.
        hole.y < MAX_SIDE
            && corner + WINDOW <= self.cells.len()
            && self.window(hole)[CENTRE].data[OPEN_BYTE] >> player as u8 & 1 == 1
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
        // A later load of all four flags would stall on a store of only two.
        let flags = self.bytes_mut(hole).first_chunk_mut().expect(HAS_BYTES);
        *flags = (u32::from_le_bytes(*flags) & 0xFFFF | u32::from(endzones) << 16).to_le_bytes();
    }

    /// Puts a peg and its links in an empty hole.
    #[inline(always)]
    pub fn put_peg(&mut self, hole: Hole, owner: Player, endzones: Endzones, links: Directions) {
        let flags = 1 << (8 * owner as u32) | u32::from(endzones) << 16;
        let ends = u32::from(links.0) * self.link_bytes[owner as usize];
        let window = self.window_mut(hole);
        window[CENTRE].data = (u64::from(ends) << 32 | u64::from(flags)).to_le_bytes();
        toggle_far_ends(window, ends);
    }

    /// The other ends of its links must be cleared too.
    #[inline]
    pub fn clear(&mut self, hole: Hole) {
        *self.bytes_mut(hole) = Self::empty(self.sides, hole).data;
    }

    /// Adds some links from `hole`, or takes them away if they are there.
    #[inline(always)]
    pub fn toggle_links(&mut self, hole: Hole, directions: Directions, owner: Player) {
        let ends = u32::from(directions.0) * self.link_bytes[owner as usize];
        let window = self.window_mut(hole);
        toggle(&mut window[CENTRE], ends);
        toggle_far_ends(window, ends);
    }

    /// The mask test, for one link of `owner`'s whose ends are both on the board.
    #[inline]
    pub fn is_blocked(&self, hole: Hole, direction: Direction, owner: Player) -> bool {
        let window = self.window(hole);
        let crossers = MASKS[direction.index()].map(|mask| {
            let links = window[in_window(mask.hole)].data[BLOCKING_BYTE + owner as usize];
            links & mask.directions
        });
        crossers != [0; 4]
    }

    /// [`Self::is_blocked`] for all eight directions, with the pegs that lie in them.
    #[inline(always)]
    pub fn surroundings(&self, hole: Hole, mover: Player) -> Surroundings {
        let window = self.window(hole);
        let at = |offset: Offset| &window[in_window(offset)].data;

        let mut flags = 0;
        for direction in 0..8 {
            let neighbour = at(Direction::from_index(7 - direction).offset());
            flags = 2 * flags + u32::from_le_bytes(*neighbour.first_chunk().expect(HAS_BYTES));
        }
        let by = |index: usize| {
            BLOCKED_BY[index][usize::from(at(nearby(index))[BLOCKING_BYTE + mover as usize])]
        };
        // Adding within each group stops the compiler from chaining all twelve, each behind the last.
        let blocked = (by(0) + by(1))
            | (by(2) + by(3))
            | (by(4) + by(5) + by(6) + by(7))
            | (by(8) + by(9) + by(10) + by(11));
        let [black, white, near, far] = flags.to_le_bytes();
        Surroundings { pegs: [black, white], connected: [near, far], blocked }
    }
}

#[inline(always)]
fn toggle(cell: &mut Cell, ends: u32) {
    let links = cell.data.last_chunk_mut().expect(HAS_BYTES);
    *links = (u32::from_le_bytes(*links) ^ ends).to_le_bytes();
}

/// `ends` has the three bytes of links that change in the middle of `window`. Touching all eight
/// neighbours costs less than a loop whose length cannot be predicted.
#[inline(always)]
fn toggle_far_ends(window: &mut [Cell], ends: u32) {
    for index in 0..8 {
        let direction = Direction::from_index(index);
        // A direction's reverse is four bits away.
        let reversed = if index < 4 { ends << 4 } else { ends >> 4 };
        let own_bits = 0x01_0101 << direction.reversed().index();
        toggle(&mut window[in_window(direction.offset())], reversed & own_bits);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_holes_of_a_group_block_the_same_direction() {
        for group in [0..2, 2..4, 4..8, 8..12] {
            let blocked = Vec::from_iter(BLOCKED_BY[group].iter().map(|table| table[0xFF]));
            assert_eq!(blocked.iter().map(|directions| directions.count_ones()).sum::<u32>(), 8);
            assert_eq!(blocked.iter().fold(0, |all, directions| all | directions), 0xFF);
        }
    }
}
