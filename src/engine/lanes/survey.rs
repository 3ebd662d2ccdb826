//! Stage 2: everything that depends on the times, reduced to a bit for each game.
//!
//! In: the times. Out: planes that say where the pegs are, which links they attempt, and which of
//! every two crossing links was attempted first.
//!
//! ```text
//! for each hole, from the highest x down:
//!     slice its time into a plane for each bit
//!     black, white = its time is odd, or even and not 0
//!     for each of 14 holes nearby:    before[hole, other] = time[hole] < time[other]
//!     for each of 18 crossings:       first[crossing] = logic on four of those planes
//!     for each of 4 forward links:    attempted[link] = both ends have one colour
//! ```
//!
//! A link is attempted when its later peg arrives. So one link comes before another exactly if both
//! its pegs come before one of the other's:
//!
//! ```text
//! . . 2 . .     White's 2-4 against Black's 3-5:
//! . . 5 . .       (2 < 3 and 4 < 3) or (2 < 5 and 4 < 5), which is true.
//! 1 . . 4 3
//! ```
//!
//! Each hole has 18 crossings, but their 72 pairs of pegs are only 14 different displacements
//! apart. So the times are compared 14 times a hole, and the crossings cost only logic.

use std::ops::RangeInclusive;

use fearless_simd::Simd;

use super::Bits;
use super::grid::{Grid, Ring, near};
use super::planes::{MAX_BITS, Sliced, carry_greater, plane};
use super::scatter::{BIAS, Groups, MOVE_COUNT_CELL, SIZE_CELL, Times};
use super::tables::{
    CROSSINGS, CROSSINGS_PER_HOLE, GAPS, GAPS_PER_HOLE, Lookup, peg_order, unroll,
};
use crate::game::{Direction, Offset};

#[derive(Clone, Copy)]
pub struct Pegs<V> {
    pub black: V,
    pub white: V,
}

pub struct Survey<V> {
    pub pegs: Grid<Pegs<V>>,
    /// Set unless the hole has the game's last peg.
    pub not_last: Grid<V>,
    /// The forward links that have a peg of one colour at both ends.
    pub attempted: Grid<[V; 4]>,
    /// For each of [`CROSSINGS`], whether its first link was attempted before its second.
    /// Arbitrary unless both were.
    pub link_order: Grid<[V; CROSSINGS_PER_HOLE]>,
    /// For each N in `sizes`, the games of that size.
    pub of_size: [V; 64],
    pub sizes: RangeInclusive<usize>,
    /// For each of [`GAPS`], whether this hole's peg came after that one's. That way round, x86 can
    /// compare straight from memory.
    peg_order: Ring<[V; GAPS_PER_HOLE]>,
    sliced_times: Ring<Sliced<V>>,
}

impl<V: Copy> Survey<V> {
    pub fn new(zero: V) -> Self {
        Self {
            pegs: Grid::new(Pegs { black: zero, white: zero }),
            not_last: Grid::new(zero),
            attempted: Grid::new([zero; 4]),
            link_order: Grid::new([zero; CROSSINGS_PER_HOLE]),
            of_size: [zero; 64],
            sizes: 0..=0,
            peg_order: Ring::new([zero; GAPS_PER_HOLE]),
            sliced_times: Ring::new([zero; MAX_BITS]),
        }
    }

    pub fn side(&self) -> usize {
        self.pegs.side()
    }

    /// Returns the games with a peg off the board, on another peg or in the opponent's endzone.
    #[inline(never)]
    pub fn run<S: Simd>(&mut self, simd: S, times: &Times) -> V
    where
        V: Bits<S>,
    {
        let side = times.side();
        self.sizes = times.sizes.clone();
        self.pegs.resize_with_blank_margin(side);
        self.not_last.resize(side);
        self.attempted.resize_with_blank_margin(side);
        self.link_order.resize(side);
        simd.vectorize(
            #[inline(always)]
            || {
                let mut sizes = [V::splat(simd, 0); MAX_BITS];
                times.slice(simd, SIZE_CELL, &mut sizes);
                for size in self.sizes.clone() {
                    self.of_size[size] = V::splat(simd, u8::MAX);
                    for (bit, &plane) in sizes[..8].iter().enumerate() {
                        self.of_size[size] &= if size >> bit & 1 == 1 { plane } else { !plane };
                    }
                }
                let mut moves = [V::splat(simd, 0); MAX_BITS];
                times.slice(simd, MOVE_COUNT_CELL, &mut moves);
                let mut peg_count = [V::splat(simd, 0); MAX_BITS];
                // Downwards, since each step looks only at its own row and higher ones.
                for x in (0..side).rev() {
                    self.read_row(simd, times, x, &moves, &mut peg_count);
                    // Without AVX-512, a step of a sliced comparison takes four instructions, and
                    // comparing single bytes is quicker.
                    if V::LEN == 64 || times.is_wide() {
                        self.order_pegs_by_bits(simd, times.bits(), x);
                    } else {
                        self.order_pegs_by_bytes(simd, times, x);
                    }
                    self.order_links(x);
                }
                // A peg that was off the board or overwritten is missing from the count.
                let mut misplaced = self.pegs_in_opponents_endzone(simd);
                for bit in 0..MAX_BITS {
                    misplaced |= peg_count[bit] ^ moves[bit];
                }
                misplaced
            },
        )
    }

    /// Slices the times of a row, finds its pegs and adds them to `peg_count`.
    #[inline(always)]
    fn read_row<S: Simd>(
        &mut self,
        simd: S,
        times: &Times,
        x: usize,
        moves: &Sliced<V>,
        peg_count: &mut Sliced<V>,
    ) where
        V: Bits<S>,
    {
        let side = self.side();
        let pegs = self.pegs.row_mut(x);
        let not_last = self.not_last.row_mut(x);
        let is_wide = times.is_wide();
        let mut row_count = *peg_count;
        for (y, time) in self.sliced_times.row_mut(x, side).iter_mut().enumerate() {
            times.slice(simd, times.cell_of(x, y), time);
            let mut taken = V::splat(simd, 0);
            let mut differs = V::splat(simd, 0);
            unroll!(BIT in 0..12 => {
                if BIT < 8 || is_wide {
                    taken |= time[BIT];
                    differs |= time[BIT] ^ moves[BIT];
                }
            });
            not_last[y] = differs;
            // Times count from 1, so Black's are odd.
            let black = time[0];
            pegs[y] = Pegs { black, white: taken & !black };
            // This is binary addition, with a plane for each digit.
            let mut carry = taken;
            for digit in &mut row_count {
                (*digit, carry) = (*digit ^ carry, *digit & carry);
            }
        }
        *peg_count = row_count;
    }

    #[inline(always)]
    fn order_pegs_by_bits<S: Simd>(&mut self, simd: S, bits: usize, x: usize)
    where
        V: Bits<S>,
    {
        let side = self.side();
        let times = self.sliced_times.rows_from(x);
        for (y, order) in self.peg_order.row_mut(x, side).iter_mut().enumerate() {
            let mut is_later = [V::splat(simd, 0); GAPS_PER_HOLE];
            for bit in 0..bits.min(MAX_BITS) {
                let own = times.near(y, Offset::ZERO)[bit];
                unroll!(GAP in 0..14 => {
                    is_later[GAP] = carry_greater(simd, is_later[GAP], own, times.near(y, GAPS[GAP])[bit]);
                });
            }
            *order = is_later;
        }
    }

    #[inline(always)]
    fn order_pegs_by_bytes<S: Simd>(&mut self, simd: S, times: &Times, x: usize)
    where
        V: Bits<S>,
    {
        let side = self.side();
        let rows = times.rows_from(x);
        for (y, order) in self.peg_order.row_mut(x, side).iter_mut().enumerate() {
            let own: Groups<V> = rows.near(simd, y, Offset::ZERO);
            unroll!(GAP in 0..14 => {
                let other: Groups<V> = rows.near(simd, y, GAPS[GAP]);
                order[GAP] = plane(simd, #[inline(always)] |group| (other[group] ^ BIAS).simd_lt(own[group] ^ BIAS));
            });
        }
    }

    #[inline(always)]
    fn order_links<S: Simd>(&mut self, x: usize)
    where
        V: Bits<S>,
    {
        let pegs = self.pegs.band(x);
        let peg_orders = self.peg_order.rows_from(x);
        let attempted = self.attempted.row_mut(x);
        for (y, order) in self.link_order.row_mut(x).iter_mut().enumerate() {
            let own = *near(pegs, y, Offset::ZERO);
            unroll!(CROSSING in 0..18 => {
                let mut before = [own.black; 4];
                unroll!(ENDS in 0..4 => {
                    const AT: Lookup = peg_order(CROSSINGS[CROSSING].ends(ENDS));
                    let stored = peg_orders.near(y, AT.hole)[AT.slot];
                    before[ENDS] = if AT.inverted { !stored } else { stored };
                });
                order[CROSSING] = before[0] & before[1] | before[2] & before[3];
            });
            unroll!(LINK in 0..4 => {
                let other = near(pegs, y, const { Direction::from_index(LINK).offset() });
                attempted[y][LINK] = own.black & other.black | own.white & other.white;
            });
        }
    }

    #[inline(always)]
    fn pegs_in_opponents_endzone<S: Simd>(&self, simd: S) -> V
    where
        V: Bits<S>,
    {
        let mut found = V::splat(simd, 0);
        for along in 0..self.side() {
            found |= self.pegs.row(0)[along].white | self.pegs.row(along)[0].black;
            for size in self.sizes.clone() {
                let on_far_lines =
                    self.pegs.row(size)[along].white | self.pegs.row(along)[size].black;
                found |= on_far_lines & self.of_size[size];
            }
        }
        found
    }
}
