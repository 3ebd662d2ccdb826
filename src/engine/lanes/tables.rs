//! The crossing table, rearranged at compile time for the lane engine.

use crate::game::crossing::{CROSSERS, CROSSERS_PER_LINK, Crosser};
use crate::game::{Direction, Offset};

/// Repeats a block with a constant index, so that table entries become instruction operands.
macro_rules! unroll {
    ($index:ident in 0..4 => $body:block) => { unroll!(@ $index $body 0 1 2 3) };
    ($index:ident in 0..8 => $body:block) => { unroll!(@ $index $body 0 1 2 3 4 5 6 7) };
    ($index:ident in 0..9 => $body:block) => { unroll!(@ $index $body 0 1 2 3 4 5 6 7 8) };
    ($index:ident in 0..14 => $body:block) => {
        unroll!(@ $index $body 0 1 2 3 4 5 6 7 8 9 10 11 12 13)
    };
    ($index:ident in 0..18 => $body:block) => {
        unroll!(@ $index $body 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17)
    };
    (@ $index:ident $body:block $($value:literal)*) => {
        $({ const $index: usize = $value; $body })*
    };
}
pub(super) use unroll;

/// A hole's four forward links have nine crossers each, and each crossing has two links.
pub const CROSSINGS_PER_HOLE: usize = 4 * CROSSERS_PER_LINK / 2;
pub const GAPS_PER_HOLE: usize = 14;

/// Two links that cross. The crossing belongs to the hole that the first starts from, which sorts
/// before the second's.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub first: Direction,
    pub second: Crosser,
}

impl Crossing {
    /// Each end of the first link with each end of the second.
    pub const fn ends(self, index: usize) -> (Offset, Offset) {
        let first = [Offset::ZERO, self.first.offset()];
        let second = [self.second.start, self.second.end()];
        (first[index % 2], second[index / 2])
    }
}

pub const CROSSINGS: [Crossing; CROSSINGS_PER_HOLE] = {
    let unset = Crossing { first: Direction::from_index(0), second: CROSSERS[0][0] };
    let mut table = [unset; CROSSINGS_PER_HOLE];
    let mut found = 0;
    let mut entry = 0;
    while entry < 4 * CROSSERS_PER_LINK {
        let first = Direction::from_index(entry / CROSSERS_PER_LINK);
        let second = CROSSERS[first.index()][entry % CROSSERS_PER_LINK];
        if second.start.is_forward() {
            table[found] = Crossing { first, second };
            found += 1;
        }
        entry += 1;
    }
    assert!(found == CROSSINGS_PER_HOLE);
    table
};

/// The forward offsets that occur between the ends of two crossing links. Comparing the times of
/// holes this far apart is enough to order all crossings, and cheaper than comparing links.
pub const GAPS: [Offset; GAPS_PER_HOLE] = {
    let mut table = [Offset::ZERO; GAPS_PER_HOLE];
    let mut found = 0;
    let mut entry = 0;
    while entry < 4 * CROSSINGS_PER_HOLE {
        let (a, b) = CROSSINGS[entry / 4].ends(entry % 4);
        let gap = if b.minus(a).is_forward() { b.minus(a) } else { a.minus(b) };
        if position(&table, gap) == GAPS_PER_HOLE {
            table[found] = gap;
            found += 1;
        }
        entry += 1;
    }
    assert!(found == GAPS_PER_HOLE);
    table
};

const fn position(offsets: &[Offset], wanted: Offset) -> usize {
    let mut index = 0;
    while index < offsets.len() && !offsets[index].equals(wanted) {
        index += 1;
    }
    index
}

/// Where the answer to "did this come before that?" is kept. Each pair is stored one way round.
#[derive(Clone, Copy)]
pub struct Lookup {
    pub hole: Offset,
    pub slot: usize,
    pub inverted: bool,
}

/// Whether the peg at `a` came before the one at `b`: a slot of [`GAPS`].
pub const fn peg_order((a, b): (Offset, Offset)) -> Lookup {
    if b.minus(a).is_forward() {
        Lookup { hole: Offset::new(a.x, b.y), slot: position(&GAPS, b.minus(a)), inverted: true }
    } else {
        Lookup { hole: Offset::new(b.x, a.y), slot: position(&GAPS, a.minus(b)), inverted: false }
    }
}

/// Whether `crosser` was attempted before the link that it crosses: a slot of [`CROSSINGS`].
pub const fn link_order(link: Direction, crosser: Crosser) -> Lookup {
    let inverted = crosser.start.is_forward();
    let (hole, first, second) = if inverted {
        (Offset::ZERO, link, crosser)
    } else {
        let start = Offset::ZERO.minus(crosser.start);
        (crosser.start, crosser.direction, Crosser { start, direction: link })
    };
    let mut slot = 0;
    while CROSSINGS[slot].first.index() != first.index()
        || CROSSINGS[slot].second.direction.index() != second.direction.index()
        || !CROSSINGS[slot].second.start.equals(second.start)
    {
        slot += 1;
    }
    Lookup { hole, slot, inverted }
}
