//! Stage 2: everything that depends on the times, reduced to a bit per game.

use std::ops::RangeInclusive;

use fearless_simd::Simd;

use super::Bits;
use super::grid::{Grid, Ring, near};
use super::scatter::{FIRST_HOLE_CELL, MOVE_COUNT_CELL, SIZE_CELL, Times};
use super::tables::{
    CROSSINGS, CROSSINGS_PER_HOLE, GAPS, GAPS_PER_HOLE, Lookup, peg_order, unroll,
};
use crate::game::{Direction, Offset};

const MAX_BITS: usize = 12;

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
    times: Ring<[V; MAX_BITS]>,
    /// For each of [`GAPS`], whether this hole's peg came before that one's.
    peg_order: Ring<[V; GAPS_PER_HOLE]>,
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
            times: Ring::new([zero; MAX_BITS]),
            peg_order: Ring::new([zero; GAPS_PER_HOLE]),
        }
    }

    pub fn side(&self) -> usize {
        self.pegs.side()
    }

    /// Returns the games with a peg off the board, on another peg or in the opponent's endzone.
    pub fn run<S: Simd>(&mut self, simd: S, times: &mut Times) -> V
    where
        V: Bits<S>,
    {
        let side = times.side();
        self.sizes = times.sizes.clone();
        self.pegs.resize_with_blank_margin(side);
        self.not_last.resize(side);
        self.attempted.resize(side);
        self.link_order.resize(side);
        // Comparing times is most of the work, and its cost is proportional to their length.
        match times.most_moves {
            0..64 => self.run_with::<S, 6>(simd, times),
            64..256 => self.run_with::<S, 8>(simd, times),
            256..1024 => self.run_with::<S, 10>(simd, times),
            _ => self.run_with::<S, MAX_BITS>(simd, times),
        }
    }

    #[inline(never)]
    fn run_with<S: Simd, const BITS: usize>(&mut self, simd: S, times: &mut Times) -> V
    where
        V: Bits<S>,
    {
        simd.vectorize(
            #[inline(always)]
            || {
                self.sort_sizes(simd, times.take(simd, SIZE_CELL));
                let move_count = times.take::<S, V, BITS>(simd, MOVE_COUNT_CELL);
                let mut peg_count = [V::splat(simd, 0); BITS];
                // Downwards, since each step looks only at its own row and higher ones.
                for x in (0..self.side()).rev() {
                    self.read_row(simd, times, x, &move_count, &mut peg_count);
                    self.order_pegs::<S, BITS>(x);
                    self.order_links(x);
                }
                // A peg that was off the board or overwritten is missing from the count.
                differs(&peg_count, &move_count) | self.pegs_in_opponents_endzone(simd)
            },
        )
    }

    #[inline(always)]
    fn sort_sizes<S: Simd>(&mut self, simd: S, sizes: [V; 6])
    where
        V: Bits<S>,
    {
        for size in self.sizes.clone() {
            let mut wanted = sizes;
            for (bit, plane) in wanted.iter_mut().enumerate() {
                *plane = V::splat(simd, ((size >> bit & 1) as u8).wrapping_neg());
            }
            self.of_size[size] = !differs(&sizes, &wanted);
        }
    }

    #[inline(always)]
    fn read_row<S: Simd, const BITS: usize>(
        &mut self,
        simd: S,
        times: &mut Times,
        x: usize,
        move_count: &[V; BITS],
        peg_count: &mut [V; BITS],
    ) where
        V: Bits<S>,
    {
        let side = self.side();
        let (pegs, not_last) = (self.pegs.row_mut(x), self.not_last.row_mut(x));
        for (y, kept) in self.times.row_mut(x, side).iter_mut().enumerate() {
            let time = times.take::<S, V, BITS>(simd, FIRST_HOLE_CELL + x * side + y);
            kept[..BITS].copy_from_slice(&time);
            let mut taken = time[0];
            for &plane in &time[1..] {
                taken |= plane;
            }
            // Times count from 1, so Black's are odd.
            pegs[y] = Pegs { black: time[0], white: taken & !time[0] };
            not_last[y] = differs(&time, move_count);
            let mut carry = taken;
            for plane in &mut *peg_count {
                (*plane, carry) = (*plane ^ carry, *plane & carry);
            }
        }
    }

    #[inline(always)]
    fn order_pegs<S: Simd, const BITS: usize>(&mut self, x: usize)
    where
        V: Bits<S>,
    {
        let (side, times) = (self.side(), self.times.rows_from(x));
        for (y, order) in self.peg_order.row_mut(x, side).iter_mut().enumerate() {
            let own = *times.near(y, Offset::ZERO);
            unroll!(GAP in 0..14 => {
                order[GAP] = is_less::<S, V, BITS>(&own, times.near(y, GAPS[GAP]));
            });
        }
    }

    #[inline(always)]
    fn order_links<S: Simd>(&mut self, x: usize)
    where
        V: Bits<S>,
    {
        let (pegs, peg_orders) = (self.pegs.band(x), self.peg_order.rows_from(x));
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
                // A link is attempted when its later peg arrives, so the first link is the earlier
                // if both its pegs came before one of the second's.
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

#[inline(always)]
fn differs<S: Simd, V: Bits<S>, const BITS: usize>(a: &[V; BITS], b: &[V; BITS]) -> V {
    let mut differs = a[0] ^ b[0];
    for bit in 1..BITS {
        differs |= a[bit] ^ b[bit];
    }
    differs
}

/// `a < b` in every lane, as the borrow out of a subtraction.
#[inline(always)]
fn is_less<S: Simd, V: Bits<S>, const BITS: usize>(a: &[V; MAX_BITS], b: &[V; MAX_BITS]) -> V {
    let mut borrow = !a[0] & b[0];
    for bit in 1..BITS {
        borrow = !a[bit] & b[bit] | borrow & !(a[bit] & !b[bit]);
    }
    borrow
}
