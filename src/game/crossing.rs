//! Which links cross which, derived from geometry at compile time.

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
        let (mut found, mut nearby) = (0, 0);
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
    let (line, p, q) = (b.minus(a), p.minus(a), q.minus(a));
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
