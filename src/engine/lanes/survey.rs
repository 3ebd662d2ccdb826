//! Stage 2: everything that depends on the times, reduced to a bit for each hole.
//!
//! In: the times. Out: planes that say where the pegs are, which links they attempt, and which of
//! every two crossing links was attempted first.
//!
//! ```text
//! for each row, from the highest x down, and for all its holes at once:
//!     black, white = the time is odd, or even and not 0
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
//! apart. So the times are compared 14 times a row, and the crossings cost only logic.
//!
//! Times of one byte are compared as they are, which `bytes.rs` explains. Wider ones, and all times
//! under AVX-512, are first sliced into a plane for each bit.

use fearless_simd::Simd;

use super::bytes::{SIGN_BITS, compares_bytes, push_greater};
use super::layout::Layout;
use super::planes::{MAX_BITS, Plane, Sliced, carry_greater};
use super::rows::{Ring, Rows};
use super::scatter::{LAST, Times};
use super::tables::{
    CROSSINGS, CROSSINGS_PER_HOLE, GAPS, GAPS_PER_HOLE, Lookup, peg_order, unroll,
};
use crate::game::{Direction, Offset};

pub struct Survey<V> {
    pub pegs: Rows<V>,
    pub black: Rows<V>,
    pub white: Rows<V>,
    /// Every peg but each game's last.
    pub earlier_pegs: Rows<V>,
    /// The forward links that have a peg of one colour at both ends.
    pub attempted: Rows<[V; 4]>,
    /// For each of [`CROSSINGS`], whether its first link was attempted before its second.
    /// Arbitrary unless both were.
    pub link_order: Rows<[V; CROSSINGS_PER_HOLE]>,
    /// For each of [`GAPS`], whether a peg came after the one that far on. The answer is in the
    /// row of the first peg and the column of the second.
    peg_order: Ring<[V; GAPS_PER_HOLE]>,
    /// Each row's times, as planes or as eight vectors of bytes.
    recent_times: Ring<Sliced<V>>,
}

/// What the times of one row say about its own holes.
struct RowOfPegs<V> {
    pegs: V,
    is_odd: V,
    is_last: V,
}

impl<V: Copy> Survey<V> {
    pub fn new(zero: V) -> Self {
        Self {
            pegs: Rows::new(zero),
            black: Rows::new(zero),
            white: Rows::new(zero),
            earlier_pegs: Rows::new(zero),
            attempted: Rows::new([zero; 4]),
            link_order: Rows::new([zero; CROSSINGS_PER_HOLE]),
            peg_order: Ring::new([zero; GAPS_PER_HOLE]),
            recent_times: Ring::new([zero; MAX_BITS]),
        }
    }

    #[inline(never)]
    pub fn run<S: Simd>(&mut self, simd: S, layout: &Layout<V>, times: &Times)
    where
        V: Plane<S>,
    {
        let side = layout.side();
        for rows in [&mut self.pegs, &mut self.black, &mut self.white, &mut self.earlier_pegs] {
            rows.resize(side);
        }
        self.attempted.resize(side);
        self.link_order.resize(side);
        simd.vectorize(
            #[inline(always)]
            || {
                let first_columns = V::splat(simd, layout.first_columns);
                // Downwards, since each step looks only at its own row and higher ones.
                for x in (0..side).rev() {
                    let RowOfPegs { pegs, is_odd, is_last } =
                        if compares_bytes::<S, V>() && !times.is_wide() {
                            self.order_pegs_by_bytes(simd, times.bytes(simd, x), x)
                        } else {
                            times.slice(simd, x, self.recent_times.row_mut(x));
                            self.order_pegs_by_planes(simd, times.bits, x)
                        };
                    self.pegs[x] = pegs;
                    self.earlier_pegs[x] = pegs & !is_last;
                    // Times count from 1, so Black's are odd.
                    self.black[x] = pegs & is_odd;
                    self.white[x] = pegs & !is_odd;
                    // No forward link starts in the last row.
                    if x < side - 1 {
                        self.order_links(x);
                        self.find_attempts(x, first_columns);
                    }
                }
            },
        )
    }

    /// Finds the pegs of a row, and compares their times with those nearby.
    #[inline(always)]
    fn order_pegs_by_bytes<S: Simd>(&mut self, simd: S, mut own: [V; 8], x: usize) -> RowOfPegs<V>
    where
        V: Plane<S>,
    {
        let zero = V::splat(simd, 0);
        let in_every_byte = |time: u8| u64::from_ne_bytes([time; 8]);
        let empty = V::splat(simd, SIGN_BITS);
        let latest_but_last = V::splat(simd, in_every_byte(LAST as u8 - 1) ^ SIGN_BITS);
        let mut row = RowOfPegs { pegs: zero, is_odd: zero, is_last: zero };
        unroll!(VECTOR in 0..8 => {
            row.is_odd |= (own[VECTOR] & in_every_byte(1)) << VECTOR as u32;
            own[VECTOR] ^= SIGN_BITS;
            row.pegs = push_greater(simd, row.pegs, own[VECTOR], empty);
            row.is_last = push_greater(simd, row.is_last, own[VECTOR], latest_but_last);
        });
        self.recent_times.row_mut(x)[..8].copy_from_slice(&own);

        let times = self.recent_times.rows_from(x);
        let is_later = self.peg_order.row_mut(x);
        unroll!(GAP in 0..14 => {
            const OTHER: Offset = GAPS[GAP];
            // If the compiler knew that two gaps share a row, it would copy that row to the stack.
            let others = if OTHER.x == 0 { &own[..] } else { &std::hint::black_box(times[OTHER.x as usize])[..] };
            let mut so_far = zero;
            unroll!(VECTOR in 0..8 => {
                // A column just past the eighth vector is in the first, one byte on.
                const COLUMN: i8 = VECTOR as i8 - OTHER.y;
                let first = own[COLUMN.rem_euclid(8) as usize].look(8 * COLUMN.div_euclid(8));
                so_far = push_greater(simd, so_far, first, others[VECTOR]);
            });
            is_later[GAP] = so_far;
        });
        row
    }

    /// As [`Self::order_pegs_by_bytes`], for a row that has been sliced.
    #[inline(always)]
    fn order_pegs_by_planes<S: Simd>(&mut self, simd: S, bits: usize, x: usize) -> RowOfPegs<V>
    where
        V: Plane<S>,
    {
        let times = self.recent_times.rows_from(x);
        let is_later = self.peg_order.row_mut(x);
        // AVX-512 has registers for all the gaps at once, and other vectors for half of them.
        if V::LEN == 8 {
            compare_times::<S, V, -3, 3>(simd, times, bits, is_later);
        } else {
            compare_times::<S, V, -3, 0>(simd, times, bits, is_later);
            compare_times::<S, V, 1, 3>(simd, times, bits, is_later);
        }
        let mut pegs = times[0][0];
        let mut is_last = V::splat(simd, u64::MAX);
        for &plane in &times[0][1..bits] {
            pegs |= plane;
            is_last &= plane;
        }
        RowOfPegs { pegs, is_odd: times[0][0], is_last }
    }

    #[inline(always)]
    fn order_links<S: Simd>(&mut self, x: usize)
    where
        V: Plane<S>,
    {
        let peg_orders = self.peg_order.rows_from(x);
        let order = &mut self.link_order[x];
        unroll!(CROSSING in 0..18 => {
            let mut before = [order[0]; 4];
            unroll!(ENDS in 0..4 => {
                const AT: Lookup = peg_order(CROSSINGS[CROSSING].ends(ENDS));
                let stored = peg_orders[AT.hole.x as usize][AT.slot].look(AT.hole.y);
                before[ENDS] = if AT.inverted { !stored } else { stored };
            });
            order[CROSSING] = before[0] & before[1] | before[2] & before[3];
        });
    }

    #[inline(always)]
    fn find_attempts<S: Simd>(&mut self, x: usize, first_columns: V)
    where
        V: Plane<S>,
    {
        let black = self.black.band(x);
        let white = self.white.band(x);
        let attempted = &mut self.attempted[x];
        unroll!(LINK in 0..4 => {
            const END: Offset = Direction::from_index(LINK).offset();
            let is_black = *black.row(0) & black.row(END.x).look(END.y);
            let is_white = *white.row(0) & white.row(END.x).look(END.y);
            // The next lane's pegs are another game's. This is all that keeps the games apart.
            let leaves_lane = match END.y {
                1.. => first_columns.look(1) | first_columns.look(END.y),
                _ => first_columns | first_columns.look(END.y + 1),
            };
            attempted[LINK] = (is_black | is_white) & !leaves_lane;
        });
    }
}

/// Sets `is_later` for those of [`GAPS`] whose y is from `LOWEST` to `HIGHEST`. `times` starts at
/// the row in hand. Many gaps have the same y, and share one shift of that row's plane.
#[inline(always)]
fn compare_times<S: Simd, V: Plane<S>, const LOWEST: i8, const HIGHEST: i8>(
    simd: S,
    times: [&Sliced<V>; 4],
    bits: usize,
    is_later: &mut [V; GAPS_PER_HOLE],
) {
    // The compiler leaves out the work on the gaps that are not stored at the end.
    let mut so_far = [V::splat(simd, 0); GAPS_PER_HOLE];
    unroll!(GAP in 0..14 => {
        const OTHER: Offset = GAPS[GAP];
        so_far[GAP] = times[0][0].look(-OTHER.y) & !times[OTHER.x as usize][0];
    });
    for (bit, own) in times[0][..bits].iter().enumerate().skip(1) {
        unroll!(GAP in 0..14 => {
            const OTHER: Offset = GAPS[GAP];
            let other = times[OTHER.x as usize][bit];
            so_far[GAP] = carry_greater(simd, so_far[GAP], own.look(-OTHER.y), other);
        });
    }
    unroll!(GAP in 0..14 => {
        if (LOWEST..=HIGHEST).contains(&GAPS[GAP].y) {
            is_later[GAP] = so_far[GAP];
        }
    });
}
