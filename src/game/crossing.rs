//! The mask test: is a new link blocked?
//!
//! ```text
//! . . . .
//! . q B .    A new peg at A = (0, 0) wants to link to B = (1, 2).
//! . p s .    The link spans a box of six holes, and every link
//! . A r .    that crosses it has an end in p, q, r or s.
//! . . . .
//! ```
//!
//! Nine links can cross it. Under each picture is the hole of the box that the crosser leaves, and
//! the number of its [`Direction`] from there:
//!
//! ```text
//! . . . .    . . . .    . . . .    . . . .    . . . .    . . . .    . . . .    . . . .    . o . .
//! . . B o    . . B .    . . B .    . q B .    . q B .    . . B .    . . B .    o . B .    . . B .
//! . p . .    . p . .    . p . .    . . . o    . . . .    o . . .    . . s .    . . s .    . . s .
//! . A . .    . A . o    . A . .    . A . .    . A r .    . A r .    o A . .    . A . .    . A . .
//! . . . .    . . . .    . . o .    . . . .    . . . .    . . . .    . . . .    . . . .    . . . .
//! p, 1       p, 2       p, 3       q, 2       q, 3       r, 6       s, 5       s, 6       s, 7
//! ```
//!
//! A board keeps a byte for each hole, with a bit for each direction in which a link leaves it.
//! So the nine crossers are nine bits, in four masks:
//!
//! ```text
//! direction    76543210
//! p = (0, 1)   00001110
//! q = (0, 2)   00001100
//! r = (1, 0)   01000000
//! s = (1, 1)   11100000
//!
//! blocked = links[p] & mask[p] | links[q] & mask[q] | links[r] & mask[r] | links[s] & mask[s]
//! ```
//!
//! [`CROSSERS`] has the nine crossers for each of the eight directions, and [`MASKS`] the four masks.
//! The compiler derives both from geometry. `Board::is_blocked` is this test, as it stands here.
//!
//! `Board::play` needs it for all eight directions. Those 32 masks fall on only twelve holes, so
//! `cells.rs` merges them into a table for each hole, from its byte of links to the directions that
//! they block. A move then costs twelve lookups.

use super::{Direction, Offset};

/// Every link is crossed by this many possible links.
pub const CROSSERS_PER_LINK: usize = 9;

/// A link that crosses another, placed relative to the peg that the other starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crosser {
    pub start: Offset,
    /// One of [`Directions::FORWARD`](super::Directions::FORWARD).
    pub direction: Direction,
}

impl Crosser {
    pub const fn end(self) -> Offset {
        self.start.plus(self.direction.offset())
    }
}

/// For each direction from a peg, the links that would cross a link in that direction.
pub const CROSSERS: [[Crosser; CROSSERS_PER_LINK]; 8] = {
    let unset = Crosser { start: Offset::ZERO, direction: Direction::from_index(0) };
    let mut table = [[unset; CROSSERS_PER_LINK]; 8];
    let mut index = 0;
    while index < 8 {
        let tip = Direction::from_index(index).offset();
        let mut found = 0;
        let mut nearby = 0;
        while nearby < 9 * 9 * 4 {
            let crosser = Crosser {
                start: Offset::new((nearby / 36) as i8 - 4, (nearby / 4 % 9) as i8 - 4),
                direction: Direction::from_index(nearby % 4),
            };
            if separates(Offset::ZERO, tip, crosser.start, crosser.end())
                && separates(crosser.start, crosser.end(), Offset::ZERO, tip)
            {
                table[index][found] = crosser;
                found += 1;
            }
            nearby += 1;
        }
        assert!(found == CROSSERS_PER_LINK);
        index += 1;
    }
    table
};

/// Whether `p` and `q` lie strictly on opposite sides of the line through `a` and `b`.
const fn separates(a: Offset, b: Offset, p: Offset, q: Offset) -> bool {
    let line = b.minus(a);
    let p = p.minus(a);
    let q = q.minus(a);
    (line.x * p.y - line.y * p.x).signum() * (line.x * q.y - line.y * q.x).signum() < 0
}

/// The crossers that leave one hole beside a link.
#[derive(Clone, Copy, Debug)]
pub struct Mask {
    pub hole: Offset,
    pub directions: u8,
}

/// [`CROSSERS`] as masks. A link spans a box of six holes, and every crosser has an end in one of
/// the four that the link itself does not use. All four are therefore on the board.
pub const MASKS: [[Mask; 4]; 8] = {
    let mut table = [[Mask { hole: Offset::ZERO, directions: 0 }; 4]; 8];
    let mut entry = 0;
    while entry < 8 * CROSSERS_PER_LINK {
        let index = entry / CROSSERS_PER_LINK;
        let crosser = CROSSERS[index][entry % CROSSERS_PER_LINK];
        let tip = Direction::from_index(index).offset();
        let (hole, direction) = if is_in_box(crosser.start, tip) {
            (crosser.start, crosser.direction)
        } else {
            (crosser.end(), crosser.direction.reversed())
        };
        assert!(is_in_box(hole, tip));
        let mut slot = 0;
        while table[index][slot].directions != 0 && !table[index][slot].hole.equals(hole) {
            slot += 1;
        }
        table[index][slot].hole = hole;
        table[index][slot].directions |= direction.bit();
        entry += 1;
    }
    table
};

const fn is_in_box(hole: Offset, corner: Offset) -> bool {
    hole.x * (hole.x - corner.x) <= 0 && hole.y * (hole.y - corner.y) <= 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_masks_at_the_top_of_this_file_are_the_real_ones() {
        for Mask { hole, directions } in MASKS[0] {
            let row = format!("= ({}, {})   {directions:08b}\n", hole.x, hole.y);
            assert!(include_str!("crossing.rs").contains(&row), "{row}");
        }
    }
}
