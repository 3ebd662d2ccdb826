use std::hint::select_unpredictable;

use super::subtraction::Subtraction;
use super::{Field, Objection, Puzzle, reference};

const MOST_CELLS: u64 = 1_000_000_000;
const CONTEST_CELLS: u64 = 1_000_000;
const CONTEST_VALUE: u64 = 1_000_000_000_000_000_000;
const ROWS_EXPLAINED: usize = 16;

/// Rows of counters from 0 to k, which carry to the right. Each row is a number in base k + 1, and
/// plays as the subtraction game {1, k + 1} on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShootingRange {
    pub k: u64,
    pub rows: u64,
    pub columns: u64,
    /// The state from which the counters are drawn.
    pub seed: [u64; 3],
}

impl ShootingRange {
    fn row_game(&self) -> Subtraction {
        Subtraction::new(1, self.k + 1)
    }

    /// Each row's number modulo k + 2, the period of its game.
    fn piles(&self) -> impl Iterator<Item = u64> {
        let mut scan = Scan::new(self);
        (0..self.rows).map(move |_| {
            advance([&mut scan], self.columns);
            scan.end_row()
        })
    }

    /// The Grundy value of each row.
    pub fn row_values(&self) -> impl Iterator<Item = u8> {
        self.piles().map(|pile| row_value(pile, self.k))
    }

    /// The row and column, from 0, of a counter to which the first player can add 1 and win.
    pub fn winning_move(&self) -> Option<(u64, u64)> {
        let total = self.row_values().fold(0, |total, value| total ^ value);
        (0..).zip(self.piles()).find_map(|(row, pile)| {
            let value = row_value(pile, self.k);
            let step =
                (value ^ total < value).then(|| self.row_game().step_to(pile, value ^ total))??;
            Some((row, u64::from(step > 1)))
        })
    }
}

/// [`Subtraction::grundy`] for {1, k + 1} and a pile within one period, which needs no division.
#[inline]
fn row_value(pile: u64, k: u64) -> u8 {
    if pile % 2 == 1 { 1 } else { 2 * u8::from(pile > k) }
}

/// A pass over the cells of one case.
#[derive(Clone, Copy)]
struct Scan {
    state: [u64; 3],
    /// k + 1, and 2⁶⁴ divided by it.
    base: u64,
    reciprocal: u64,
    /// The row's counters so far with alternating signs, the latest positive, modulo k + 2.
    sum: u64,
    has_odd_columns: bool,
}

impl Scan {
    fn new(case: &ShootingRange) -> Self {
        let base = case.k + 1;
        Self {
            state: case.seed,
            base,
            reciprocal: u64::MAX / base,
            sum: 0,
            has_odd_columns: case.columns % 2 == 1,
        }
    }

    #[inline(always)]
    fn step(&mut self) {
        let [mut a, mut b, mut c] = self.state;
        a = (a << 19).wrapping_add(b).wrapping_add(c) << 26;
        c = c.wrapping_add(a).wrapping_add(81);
        b = b.wrapping_sub(1);
        a = (a ^ c) << 7 >> ((b ^ c ^ 1145) & 14);
        c = c.wrapping_mul(a);
        b = b.wrapping_add(c);
        a = (a | b) ^ (b & c);
        self.state = [a, b, c];

        // Barrett's reduction: the quotient is right or one too small.
        let quotient = ((u128::from(a) * u128::from(self.reciprocal)) >> 64) as u64;
        let rest = a - quotient * self.base;
        let counter = rest.min(rest.wrapping_sub(self.base));
        let (sum, is_negative) = counter.overflowing_sub(self.sum);
        self.sum = select_unpredictable(is_negative, sum.wrapping_add(self.base + 1), sum);
    }

    /// The row's digits are k minus its counters, and k + 1 is -1 modulo k + 2.
    #[inline]
    fn end_row(&mut self) -> u64 {
        let (sum, k) = (std::mem::take(&mut self.sum), self.base - 1);
        match k.checked_sub(sum) {
            _ if !self.has_odd_columns => sum,
            Some(pile) => pile,
            None => k + 1,
        }
    }
}

/// A draw waits for the one before it, so two scans in one loop overlap.
#[inline(always)]
fn advance<const N: usize>(scans: [&mut Scan; N], cells: u64) {
    let mut local = scans.each_ref().map(|scan| **scan);
    for _ in 0..cells {
        local.iter_mut().for_each(Scan::step);
    }
    scans.into_iter().zip(local).for_each(|(scan, advanced)| *scan = advanced);
}

/// A [`Scan`] that knows where it is in the grid.
struct Progress {
    scan: Scan,
    columns: u64,
    cells_left_in_row: u64,
    rows_left: u64,
    total: u8,
}

impl Progress {
    fn new(case: &ShootingRange) -> Self {
        let ShootingRange { rows, columns, .. } = *case;
        Self {
            scan: Scan::new(case),
            columns,
            cells_left_in_row: columns,
            rows_left: rows,
            total: 0,
        }
    }

    #[inline]
    fn passed(&mut self, cells: u64) {
        self.cells_left_in_row -= cells;
        if self.cells_left_in_row == 0 {
            self.total ^= row_value(self.scan.end_row(), self.scan.base - 1);
            (self.cells_left_in_row, self.rows_left) = (self.columns, self.rows_left - 1);
        }
    }

    fn finish(mut self) -> bool {
        while self.rows_left > 0 {
            advance([&mut self.scan], self.cells_left_in_row);
            self.passed(self.cells_left_in_row);
        }
        self.total != 0
    }
}

impl Puzzle for ShootingRange {
    const FIELDS: &[Field] = &[
        Field { name: "k", contest: 1..=CONTEST_VALUE, most: (1 << 63) - 2 },
        Field { name: "n", contest: 1..=CONTEST_CELLS, most: MOST_CELLS },
        Field { name: "m", contest: 1..=CONTEST_CELLS, most: MOST_CELLS },
        Field { name: "a", contest: 1..=CONTEST_VALUE, most: u64::MAX },
        Field { name: "b", contest: 1..=CONTEST_VALUE, most: u64::MAX },
        Field { name: "c", contest: 1..=CONTEST_VALUE, most: u64::MAX },
    ];
    const CONTEST_CASES: usize = 20;
    const UNIT: &str = "cells";

    fn from_values(values: &[u64]) -> Self {
        let [k, rows, columns, a, b, c] = values.try_into().expect("a value for each field");
        Self { k, rows, columns, seed: [a, b, c] }
    }

    fn values(&self) -> Vec<u64> {
        [[self.k, self.rows, self.columns], self.seed].concat()
    }

    fn joint_objection(values: &[u64], in_contest: bool) -> Option<Objection> {
        let &[_, rows, columns, ..] = values else { return None };
        let (cells, most) = (
            u128::from(rows) * u128::from(columns),
            if in_contest { CONTEST_CELLS } else { MOST_CELLS },
        );
        (cells > most.into())
            .then(|| (2, format!("n * m = {cells}, but the grid may have at most {most} cells")))
    }

    fn cost(&self) -> u64 {
        self.rows * self.columns
    }

    fn first_player_wins(&self) -> bool {
        Progress::new(self).finish()
    }

    fn first_player_wins_each(pair: [Self; 2]) -> [bool; 2] {
        let [mut first, mut second] = pair.each_ref().map(Progress::new);
        while first.rows_left > 0 && second.rows_left > 0 {
            let cells = first.cells_left_in_row.min(second.cells_left_in_row);
            advance([&mut first.scan, &mut second.scan], cells);
            first.passed(cells);
            second.passed(cells);
        }
        [first.finish(), second.finish()]
    }

    fn search(&self) -> Option<bool> {
        let cells = u32::try_from(self.cost()).ok()?;
        (self.k + 1)
            .checked_pow(cells)
            .filter(|&positions| positions <= reference::MOST_POSITIONS)?;
        let counters: Vec<u64> = reference::draws(self.k, self.seed).take(cells as usize).collect();
        Some(reference::shoot(self.k, self.columns as usize, &counters))
    }

    fn explain(&self) -> String {
        let mut counts = [0u64; 3];
        self.row_values().for_each(|value| counts[usize::from(value)] += 1);
        let listed: Vec<_> =
            self.row_values().take(ROWS_EXPLAINED).map(|value| value.to_string()).collect();
        let mut text = format!("Grundy values of the rows {}", listed.join(", "));
        if self.rows > ROWS_EXPLAINED as u64 {
            text += &format!(", ... ({} of 0, {} of 1, {} of 2)", counts[0], counts[1], counts[2]);
        }
        text += &format!("; XOR {}", counts[1] % 2 + counts[2] % 2 * 2);
        if let Some((row, column)) = self.winning_move() {
            text += &format!("; winning first move row {}, column {}", row + 1, column + 1);
        }
        text
    }
}
