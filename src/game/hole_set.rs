//! The bitboard.

use std::borrow::Borrow;
use std::fmt;
use std::iter::FusedIterator;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Sub, SubAssign};

use bitvec::array::BitArray;

use super::{Direction, Directions, Hole, MAX_SIDE};

/// A word for each x, and in it a bit for each y.
pub(crate) type RowMasks = [u64; MAX_SIDE as usize];

/// A set of holes as a bitboard: one bit for each hole of the largest board.
///
/// `&`, `|`, `^` and `-` give the intersection, union, symmetric difference and difference, of sets
/// or of references to them.
///
/// ```
/// use twixt_judge::{Board, Game, Hole, HoleSet, Player};
///
/// let board = Board::try_from(&Game::new(4, [(0, 2), (2, 4), (2, 2)]))?;
/// let taken = board.pegs(Player::Black) | board.pegs(Player::White);
/// let middle_row = HoleSet::from_iter((0..5).map(|y| Hole::new(2, y)));
/// assert_eq!((&middle_row & &taken).len(), 2);
/// assert_eq!(&middle_row - taken, middle_row & board.legal_holes());
/// # Ok::<(), twixt_judge::IllegalGame>(())
/// ```
#[derive(Clone, Default, Eq)]
pub struct HoleSet(BitArray<RowMasks>);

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

impl HoleSet {
    /// An empty set.
    #[inline]
    pub const fn new() -> Self {
        Self(BitArray::ZERO)
    }

    /// Adds `hole`, and returns whether it was new.
    ///
    /// # Panics
    ///
    /// If the hole is on no board, with x or y past 63. Leaving it out would hide an engine's bug from
    /// a test that compares sets.
    #[inline]
    pub fn insert(&mut self, hole: Hole) -> bool {
        assert!(hole.x.max(hole.y) < MAX_SIDE, "{hole} is on no board");
        let is_new = !self.contains(hole);
        self.put(hole);
        is_new
    }

    /// Removes `hole`, and returns whether it was there.
    #[inline]
    pub fn remove(&mut self, hole: Hole) -> bool {
        self.contains(hole).then(|| self.take_out(hole)).is_some()
    }

    /// Whether every hole of this set is in `other`.
    pub fn is_subset(&self, other: &Self) -> bool {
        (self - other).is_empty()
    }

    /// Whether the two sets share no hole.
    pub fn is_disjoint(&self, other: &Self) -> bool {
        (self & other).is_empty()
    }

    /// Whether `hole` is in the set.
    #[inline]
    pub fn contains(&self, hole: Hole) -> bool {
        hole.y < MAX_SIDE && self.row(hole.x) >> hole.y & 1 == 1
    }

    /// The number of holes in the set.
    pub fn len(&self) -> usize {
        count(self.rows())
    }

    /// Whether the set has no hole.
    pub fn is_empty(&self) -> bool {
        *self.rows() == [0; _]
    }

    /// The holes in sorted order. The iterator has its own copy of the set.
    pub fn iter(&self) -> Holes {
        self.clone().into_iter()
    }

    /// `bitvec`'s own operators work on slices at any alignment, which is many times slower than
    /// working on its words. RESULTS.md has the figures.
    #[inline(always)]
    pub(crate) fn rows(&self) -> &RowMasks {
        &self.0.data
    }

    #[inline(always)]
    pub(crate) fn rows_mut(&mut self) -> &mut RowMasks {
        &mut self.0.data
    }

    /// A row past the largest board is empty.
    #[inline(always)]
    fn row(&self, x: u8) -> u64 {
        self.rows().get(usize::from(x)).copied().unwrap_or(0)
    }

    /// As [`Self::insert`] for a hole that is known to be on some board.
    #[inline(always)]
    pub(crate) fn put(&mut self, hole: Hole) {
        self.rows_mut()[usize::from(hole.x % MAX_SIDE)] |= 1 << (hole.y % MAX_SIDE);
    }

    #[inline(always)]
    pub(crate) fn take_out(&mut self, hole: Hole) {
        self.rows_mut()[usize::from(hole.x % MAX_SIDE)] &= !(1 << (hole.y % MAX_SIDE));
    }

    /// The directions in which a member lies a knight's move from `hole`.
    #[inline]
    pub(crate) fn around(&self, hole: Hole) -> Directions {
        let y = u32::from(hole.y % MAX_SIDE);
        // Rotation brings y - 2 to bit 0. This drops what it brought round from the far edge.
        let reachable = ((u128::from(u64::MAX) << 2) >> y) as u64;
        let window = |step: i8| {
            self.row(hole.x.wrapping_add_signed(step)).rotate_right(y.wrapping_sub(2)) & reachable
        };
        let pattern = |near, far| (window(near) & 0b10001 | window(far) & 0b01010) as usize;
        let [lower, higher] = &DIRECTIONS_OF_PATTERN;
        Directions(lower[pattern(-1, -2)] | higher[pattern(1, 2)])
    }

    /// The same holes with x and y exchanged.
    ///
    /// A square is transposed by exchanging its two off-diagonal quarters, and then transposing all
    /// four quarters. Each pass does the first of those for every square of one size at once.
    pub(crate) fn transposed(mut self) -> Self {
        let rows = self.rows_mut();
        for half in [32, 16, 8, 4, 2, 1] {
            let low_halves = u64::MAX / ((1 << half) + 1);
            for square in rows.chunks_exact_mut(2 * half) {
                let (first_rows, last_rows) = square.split_at_mut(half);
                for (first, last) in first_rows.iter_mut().zip(last_rows) {
                    let differing = (*first >> half ^ *last) & low_halves;
                    *first ^= differing << half;
                    *last ^= differing;
                }
            }
        }
        self
    }
}

#[inline]
fn count(rows: &[u64]) -> usize {
    rows.iter().map(|row| row.count_ones() as usize).sum()
}

/// The positions of a word's ones, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = std::num::NonZero::new(word)?.trailing_zeros();
        word &= word - 1;
        Some(lowest as u8)
    })
}

macro_rules! set_operator {
    ($Operator:ident::$method:ident, $Assign:ident::$assign:ident, $on_words:expr) => {
        impl<Other: Borrow<HoleSet>> $Assign<Other> for HoleSet {
            fn $assign(&mut self, other: Other) {
                let on_words: fn(u64, u64) -> u64 = $on_words;
                for (own, &other) in self.rows_mut().iter_mut().zip(other.borrow().rows()) {
                    *own = on_words(*own, other);
                }
            }
        }

        impl<Other: Borrow<HoleSet>> $Operator<Other> for HoleSet {
            type Output = HoleSet;

            fn $method(mut self, other: Other) -> HoleSet {
                self.$assign(other);
                self
            }
        }

        impl<Other: Borrow<HoleSet>> $Operator<Other> for &HoleSet {
            type Output = HoleSet;

            fn $method(self, other: Other) -> HoleSet {
                self.clone().$method(other)
            }
        }
    };
}

set_operator!(BitAnd::bitand, BitAndAssign::bitand_assign, |own, other| own & other);
set_operator!(BitOr::bitor, BitOrAssign::bitor_assign, |own, other| own | other);
set_operator!(BitXor::bitxor, BitXorAssign::bitxor_assign, |own, other| own ^ other);
set_operator!(Sub::sub, SubAssign::sub_assign, |own, other| own & !other);

impl PartialEq for HoleSet {
    fn eq(&self, other: &Self) -> bool {
        self.rows() == other.rows()
    }
}

impl std::hash::Hash for HoleSet {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.rows().hash(state);
    }
}

impl fmt::Debug for HoleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}

/// It panics as [`HoleSet::insert`] does.
impl Extend<Hole> for HoleSet {
    fn extend<I: IntoIterator<Item = Hole>>(&mut self, holes: I) {
        holes.into_iter().for_each(|hole| _ = self.insert(hole));
    }
}

/// It panics as [`HoleSet::insert`] does.
impl FromIterator<Hole> for HoleSet {
    fn from_iter<I: IntoIterator<Item = Hole>>(holes: I) -> Self {
        let mut set = Self::new();
        set.extend(holes);
        set
    }
}

impl IntoIterator for HoleSet {
    type Item = Hole;
    type IntoIter = Holes;

    fn into_iter(self) -> Holes {
        Holes::of_first_rows(self, MAX_SIDE)
    }
}

impl IntoIterator for &HoleSet {
    type Item = Hole;
    type IntoIter = Holes;

    fn into_iter(self) -> Holes {
        self.iter()
    }
}

/// The holes of a [`HoleSet`], in sorted order.
#[derive(Clone, Debug)]
pub struct Holes {
    /// Its rows before `x` no longer count.
    set: HoleSet,
    x: usize,
    left: usize,
}

impl Holes {
    /// Counting only the rows that a board has is quicker than counting all.
    #[inline(always)]
    pub(crate) fn of_first_rows(set: HoleSet, rows: u8) -> Self {
        Self { left: count(&set.rows()[..rows.into()]), set, x: 0 }
    }
}

impl Iterator for Holes {
    type Item = Hole;

    #[inline]
    fn next(&mut self) -> Option<Hole> {
        self.left = self.left.checked_sub(1)?;
        let rows = self.set.rows_mut();
        while rows[self.x] == 0 {
            self.x += 1;
        }
        let row = rows[self.x];
        rows[self.x] &= row - 1;
        Some(Hole::new(self.x as u8, row.trailing_zeros() as u8))
    }

    /// A random move is picked with this, so whole rows are passed over by their counts.
    #[inline]
    fn nth(&mut self, mut skipped: usize) -> Option<Hole> {
        self.left = self.left.saturating_sub(skipped);
        if self.left == 0 {
            return None;
        }
        let rows = self.set.rows_mut();
        while let Some(rest) = skipped.checked_sub(rows[self.x].count_ones() as usize) {
            skipped = rest;
            self.x += 1;
        }
        rows[self.x] = (0..skipped).fold(rows[self.x], |row, _| row & (row - 1));
        self.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Holes {}

impl FusedIterator for Holes {}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::engine::rng::StableRng;

    #[test]
    fn a_member_is_around_only_the_holes_a_knights_move_away() {
        let lines = [0, 1, 2, 3, 30, 60, 61, 62, 63];
        let holes = || lines.into_iter().flat_map(|x| lines.map(|y| Hole::new(x, y)));
        for member in holes() {
            let set = HoleSet::from_iter([member]);
            for hole in holes() {
                let towards = Directions::ALL.filter(|&direction| hole.step(direction) == member);
                assert!(set.around(hole).eq(towards), "{member} from {hole}");
            }
        }
    }

    #[test]
    fn sets_behave_as_sorted_sets_do() {
        let rng = &mut StableRng::new(1, 0);
        for size in [0, 1, 40, 900, 30_000] {
            let [one, other] = [(); 2].map(|()| {
                let hole = |_| Hole::new(rng.below(64) as u8, rng.below(64) as u8);
                BTreeSet::from_iter((0..size).map(hole))
            });
            let [a, b] = [&one, &other].map(|set| HoleSet::from_iter(set.iter().copied()));
            assert!(
                (&a & &b).iter().eq(&one & &other)
                    && (&a | &b).iter().eq(&one | &other)
                    && (&a ^ &b).iter().eq(&one ^ &other)
                    && (&a - &b).iter().eq(&one - &other)
            );
            assert_eq!((a.len(), a.is_empty(), a == b), (one.len(), one.is_empty(), one == other));
            for hole in (0..=u16::MAX).map(u16::to_le_bytes).map(|[x, y]| Hole::new(x, y)) {
                assert_eq!(a.contains(hole), one.contains(&hole));
            }
            assert_eq!(a.transposed(), one.iter().map(|hole| hole.transposed()).collect());
        }
    }

    #[test]
    #[should_panic = "(3, 64) is on no board"]
    fn a_hole_off_every_board_is_not_taken_for_another() {
        let _ = HoleSet::from_iter([Hole::new(3, 64)]);
    }
}
