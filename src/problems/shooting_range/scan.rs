//! Filling a shooting range and summing its rows, with no division for a cell.
//!
//! Each draw waits for the one before it, so one case cannot go faster than that chain. Cases side
//! by side in a vector can.

use std::convert::identity;
use std::hint::select_unpredictable;
use std::num::Wrapping;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch, u64x4};

use crate::engine::simd::SimdLevel;
use crate::problems::rows::TOGETHER;

/// The Grundy value in the game {1, k + 1} of a pile within one period.
#[inline]
pub fn row_value(pile: u64, k: u64) -> u8 {
    if pile % 2 == 1 { 1 } else { 2 * u8::from(pile > k) }
}

/// One draw, on wrapping numbers or vectors of them. `$of` makes a constant, and `$shift` an amount.
macro_rules! draw {
    ($state:expr, $of:expr, $shift:expr) => {{
        let [mut a, mut b, mut c] = $state;
        a = ((a << 19) + b + c) << 26;
        c += a + $of(81);
        b -= $of(1);
        a = (a ^ c) << 7 >> $shift((b ^ c ^ $of(1145)) & $of(14));
        c *= a;
        b += c;
        [(a | b) ^ (b & c), b, c]
    }};
}

/// Gives each row's number modulo k + 2.
#[derive(Clone, Copy)]
pub struct Scan {
    state: [u64; 3],
    /// k + 1, and 2⁶⁴ divided by it, for Barrett's reduction.
    base: u64,
    reciprocal: u64,
    /// The row's counters so far with alternating signs, the latest positive, modulo k + 2.
    sum: u64,
    columns: u64,
    cells_left_in_row: u64,
    rows_left: u64,
}

impl Scan {
    pub fn new(k: u64, rows: u64, columns: u64, seed: [u64; 3]) -> Self {
        let base = k + 1;
        let reciprocal = u64::MAX / (k + 1);
        Self {
            state: seed,
            base,
            reciprocal,
            sum: 0,
            columns,
            cells_left_in_row: columns,
            rows_left: rows,
        }
    }

    #[inline(always)]
    fn step(&mut self) {
        self.state = draw!(self.state.map(Wrapping), Wrapping, |by: Wrapping<u64>| by.0 as usize)
            .map(|word| word.0);
        let drawn = self.state[0];
        // The quotient is right, or one too small.
        let rest =
            drawn - ((u128::from(drawn) * u128::from(self.reciprocal)) >> 64) as u64 * self.base;
        let counter = rest.min(rest.wrapping_sub(self.base));
        let (sum, is_negative) = counter.overflowing_sub(self.sum);
        self.sum = select_unpredictable(is_negative, sum.wrapping_add(self.base + 1), sum);
    }

    /// The row's digits are k minus its counters, and k + 1 is -1 modulo k + 2.
    #[inline(always)]
    fn end_row(&mut self, sum: u64) -> u64 {
        self.cells_left_in_row = self.columns;
        self.rows_left -= 1;
        if self.columns.is_multiple_of(2) {
            sum
        } else {
            (self.base - 1).checked_sub(sum).unwrap_or(self.base)
        }
    }
}

impl Iterator for Scan {
    type Item = u64;

    #[inline]
    fn next(&mut self) -> Option<u64> {
        if self.rows_left == 0 {
            return None;
        }
        (0..self.cells_left_in_row).for_each(|_| self.step());
        let sum = std::mem::take(&mut self.sum);
        Some(self.end_row(sum))
    }
}

/// For each case, the XOR of its rows' Grundy values.
pub fn xor_of_rows(mut scans: [Scan; TOGETHER], simd: SimdLevel) -> [u8; TOGETHER] {
    let mut totals = [0; TOGETHER];
    dispatch!(simd.level, simd => scan_together(simd, &mut scans, &mut totals));
    std::array::from_fn(|lane| {
        scans[lane].fold(totals[lane], |total, pile| total ^ row_value(pile, scans[lane].base - 1))
    })
}

/// Advances all the scans until one of them is finished.
#[inline(always)]
fn scan_together<S: Simd>(simd: S, scans: &mut [Scan; TOGETHER], totals: &mut [u8; TOGETHER]) {
    let gather = |field: fn(&Scan) -> u64| u64x4::load_array(simd, scans.each_ref().map(field));
    let mut lanes = ScanLanes {
        state: [
            gather(|scan| scan.state[0]),
            gather(|scan| scan.state[1]),
            gather(|scan| scan.state[2]),
        ],
        base: gather(|scan| scan.base),
        reciprocal: gather(|scan| scan.reciprocal),
        sum: gather(|scan| scan.sum),
    };
    while scans.iter().all(|scan| scan.rows_left > 0) {
        let cells = scans.iter().fold(u64::MAX, |least, scan| least.min(scan.cells_left_in_row));
        lanes.advance(simd, cells);
        for (lane, scan) in scans.iter_mut().enumerate() {
            scan.cells_left_in_row -= cells;
            if scan.cells_left_in_row == 0 {
                let pile = scan.end_row(std::mem::take(&mut lanes.sum[lane]));
                totals[lane] ^= row_value(pile, scan.base - 1);
            }
        }
    }
    for (lane, scan) in scans.iter_mut().enumerate() {
        scan.state = lanes.state.map(|words| words[lane]);
        scan.sum = lanes.sum[lane];
    }
}

/// The arithmetic of a [`Scan`] for each lane.
struct ScanLanes<S: Simd> {
    state: [u64x4<S>; 3],
    base: u64x4<S>,
    reciprocal: u64x4<S>,
    sum: u64x4<S>,
}

impl<S: Simd> ScanLanes<S> {
    /// Inlined beside the code that reads single lanes, its vectors would be taken apart every step.
    #[inline(never)]
    fn advance(&mut self, simd: S, cells: u64) {
        simd.vectorize(
            #[inline(always)]
            || {
                let Self { mut state, base, reciprocal, mut sum } = *self;
                for _ in 0..cells {
                    state = draw!(state, identity::<u64>, identity::<u64x4<S>>);
                    // The quotient is at most three too small.
                    let rest = state[0] - rough_high_product(state[0], reciprocal) * base;
                    let counter = add_if_negative(rest.min(rest - (base << 1)) - base, base);
                    sum = add_if_negative(counter - sum, base + 1);
                }
                self.state = state;
                self.sum = sum;
            },
        );
    }
}

/// The high half of a 128-bit product, less up to two carries.
#[inline(always)]
fn rough_high_product<S: Simd>(a: u64x4<S>, b: u64x4<S>) -> u64x4<S> {
    const LOW: u64 = 0xFFFF_FFFF;
    (a >> 32) * (b >> 32) + (((a >> 32) * (b & LOW)) >> 32) + (((a & LOW) * (b >> 32)) >> 32)
}

/// k + 2 is at most 2⁶³, so the top bit of a difference of two smaller numbers is its sign.
#[inline(always)]
fn add_if_negative<S: Simd>(value: u64x4<S>, amount: u64x4<S>) -> u64x4<S> {
    value.cast_signed().simd_lt(0).select(value + amount, value)
}
