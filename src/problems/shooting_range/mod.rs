//! Shooting range.

pub mod reference;
mod scan;
mod tools;

use self::scan::{Scan, row_value};
use self::tools::{generate, mistakes, test_set};
use super::rows::{BadField, Field, FieldFault, Puzzle, TOGETHER};
use super::search::MAX_POSITIONS;
use super::subtraction::Subtraction;
use crate::problems::kit::mistake::Mistake;
use crate::simd::SimdLevel;

const MAX_CELLS: u64 = 1_000_000_000;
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
        Scan::new(self)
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

impl Puzzle for ShootingRange {
    const FIELDS: &[Field] = &[
        Field { name: "k", contest: 1..=CONTEST_VALUE, most: (1 << 63) - 2 },
        Field { name: "n", contest: 1..=CONTEST_CELLS, most: MAX_CELLS },
        Field { name: "m", contest: 1..=CONTEST_CELLS, most: MAX_CELLS },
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

    fn joint_limit(values: &[u64], in_contest: bool) -> Option<BadField> {
        let &[_, rows, columns, ..] = values else { return None };
        let (cells, most) = (
            u128::from(rows) * u128::from(columns),
            if in_contest { CONTEST_CELLS } else { MAX_CELLS },
        );
        (cells > most.into())
            .then_some(BadField { index: 2, fault: FieldFault::TooManyCells { cells, most } })
    }

    fn draw(seed: u64, index: u64) -> Self {
        generate::case(seed, index)
    }

    fn test_set(seed: u64) -> impl Iterator<Item = (&'static str, Vec<Self>)> {
        test_set::files(seed)
    }

    fn mistakes(_catalogue: u8) -> Vec<Mistake<Self>> {
        mistakes::catalogue()
    }

    fn cost(&self) -> u64 {
        self.rows * self.columns
    }

    fn first_player_wins(&self) -> bool {
        self.row_values().fold(0, |total, value| total ^ value) != 0
    }

    fn first_player_wins_each(cases: [Self; TOGETHER], simd: SimdLevel) -> [bool; TOGETHER] {
        scan::xor_of_rows(cases, simd).map(|total| total != 0)
    }

    fn search(&self) -> Option<bool> {
        let cells = u32::try_from(self.cost()).ok()?;
        (self.k + 1).checked_pow(cells).filter(|&positions| positions <= MAX_POSITIONS)?;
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
