//! The mistakes that solvers of the shooting range make. Each is one change to the right [`RangeMethod`].

use crate::problems::shooting_range::ShootingRange;
use crate::problems::shooting_range::reference::draws;
use crate::problems::shooting_range::scan::row_value;
use crate::tools::problems::mistake::{Mistake, WrongSolver};

#[derive(Clone, Copy)]
struct RangeMethod {
    read: fn(&mut ShootingRange),
    restarts_each_row: bool,
    /// A counter's term in its row's sum, from the counter, its column and the case.
    term: fn(i128, u64, &ShootingRange) -> i128,
    /// What the sum's type keeps of it.
    store: fn(i128) -> i128,
    /// The pile, from the sum and k.
    reduce: fn(i128, i128) -> i128,
    value: fn(u64, u64) -> u8,
    combine: fn(u8, u8) -> u8,
}

fn signed(digit: i128, column: u64) -> i128 {
    if column.is_multiple_of(2) { digit } else { -digit }
}

/// As [`signed`], but adding the period in place of going below zero.
fn unsigned(counter: i128, column: u64, case: &ShootingRange) -> i128 {
    if column.is_multiple_of(2) { i128::from(case.k) - counter } else { counter + 2 }
}

const RIGHT: RangeMethod = RangeMethod {
    read: |_| {},
    restarts_each_row: false,
    term: |counter, column, case| signed(i128::from(case.k) - counter, column),
    store: |sum| sum,
    reduce: |sum, k| sum.rem_euclid(k + 2),
    value: row_value,
    combine: |total, value| total ^ value,
};

/// A name, a description, and the change that makes the mistake.
type RangeChange = (&'static str, &'static str, fn(&mut RangeMethod));

const ROWS: [RangeChange; 18] = [
    ("k-in-32-bits", "k is read into 32 bits", |m| m.read = |case| case.k = (case.k as u32).into()),
    ("seed-in-32-bits", "a, b and c are read into 32 bits", |m| {
        m.read = |case| case.seed = case.seed.map(|word| (word as u32).into())
    }),
    ("rows-and-columns-exchanged", "n and m are exchanged", |m| {
        m.read = |case| (case.rows, case.columns) = (case.columns, case.rows)
    }),
    ("last-row-ignored", "the last row is left out", |m| m.read = |case| case.rows -= 1),
    ("row-too-short", "there is room for only 100,000 columns", |m| {
        m.read = |case| case.columns = case.columns.min(100_000)
    }),
    ("draws-restart", "each row starts from the same state", |m| m.restarts_each_row = true),
    ("counters-as-digits", "the digits are the counters, not k minus them", |m| {
        m.term = |counter, column, _| signed(counter, column)
    }),
    ("digits-reversed", "the rightmost digit is the least significant", |m| {
        m.term =
            |counter, column, case| signed(i128::from(case.k) - counter, case.columns - 1 - column)
    }),
    ("sum-does-not-alternate", "the digits are simply added", |m| {
        m.term = |counter, _, case| i128::from(case.k) - counter
    }),
    ("sum-overflows-32-bits", "the sum is kept in 32 bits", |m| {
        m.store = |sum| (sum as i32).into()
    }),
    ("sum-overflows-64-bits", "the alternating sum is reduced only at the end of the row", |m| {
        m.store = |sum| (sum as i64).into()
    }),
    (
        "unsigned-sum-overflows",
        "a sum of positive terms is reduced only at the end of the row",
        |m| {
            m.term = unsigned;
            m.store = |sum| (sum as u64).into();
        },
    ),
    ("sum-in-a-double", "the sum is kept in floating point", |m| {
        m.store = |sum| sum as f64 as i128
    }),
    ("negative-remainder", "a negative sum is not brought back into range", |m| {
        m.reduce = |sum, k| (sum % (k + 2)).abs()
    }),
    ("period-k+1", "the period is k + 1, not k + 2", |m| m.reduce = |sum, k| sum.rem_euclid(k + 1)),
    ("no-value-2", "a row of value 2 counts as 0", |m| m.value = |pile, _| (pile % 2) as u8),
    ("value-2-is-1", "a row of value 2 counts as 1", |m| {
        m.value = |pile, k| row_value(pile, k).min(1)
    }),
    ("any-won-row-wins", "the values are combined by OR, not XOR", |m| {
        m.combine = |total, value| total | value
    }),
];

impl RangeMethod {
    fn first_player_wins(&self, mut case: ShootingRange) -> bool {
        (self.read)(&mut case);
        let mut counters = draws(case.k, case.seed);
        let mut total = 0;
        for _ in 0..case.rows {
            if self.restarts_each_row {
                counters = draws(case.k, case.seed);
            }
            let terms = (0..case.columns).zip(&mut counters);
            let sum = terms.fold(0, |sum, (column, counter)| {
                (self.store)(sum + (self.term)(counter.into(), column, &case))
            });
            total = (self.combine)(
                total,
                (self.value)((self.reduce)(sum, case.k.into()) as u64, case.k),
            );
        }
        total != 0
    }
}

/// A type of number that a solver uses whenever k + 2 fits in it.
#[derive(Clone, Copy)]
pub struct NumberType {
    name: &'static str,
    /// It holds every number below 2 to this power.
    pub bits: u32,
    store: fn(i128) -> i128,
}

pub const NUMBER_TYPES: [NumberType; 8] = [
    NumberType { name: "int32", bits: 31, store: |sum| (sum as i32).into() },
    NumberType { name: "uint32", bits: 32, store: |sum| (sum as u32).into() },
    NumberType { name: "int16", bits: 15, store: |sum| (sum as i16).into() },
    NumberType { name: "uint16", bits: 16, store: |sum| (sum as u16).into() },
    NumberType { name: "int8", bits: 7, store: |sum| (sum as i8).into() },
    NumberType { name: "uint8", bits: 8, store: |sum| (sum as u8).into() },
    NumberType { name: "float", bits: 24, store: |sum| sum as f32 as i128 },
    NumberType { name: "double", bits: 53, store: |sum| sum as f64 as i128 },
];

impl NumberType {
    /// The answer of a solver that adds positive terms in this type. With `is_reduced` it takes the
    /// remainder after each.
    pub fn first_player_wins(self, case: &ShootingRange, is_reduced: bool) -> bool {
        let period = i128::from(case.k) + 2;
        let mut counters = draws(case.k, case.seed);
        let value = |_| {
            let sum = (0..case.columns).zip(&mut counters).fold(0, |sum, (column, counter)| {
                let sum = (self.store)(sum + unsigned(counter.into(), column, case));
                if is_reduced { sum.rem_euclid(period) } else { sum }
            });
            row_value(sum.rem_euclid(period) as u64, case.k)
        };
        (0..case.rows).map(value).fold(0, |total, value| total ^ value) != 0
    }

    /// The answer of a solver that keeps a row's alternating sum in this type, and takes the remainder
    /// only at the end of the row.
    pub fn wins_by_alternating_sum(self, case: &ShootingRange) -> bool {
        RangeMethod { store: self.store, ..RIGHT }.first_player_wins(*case)
    }
}

/// A solver that keeps alternating sums in a type whenever k + 2 fits in it.
struct NarrowSum(NumberType);

impl WrongSolver<ShootingRange> for NarrowSum {
    fn answer(&mut self, case: &ShootingRange, right: bool) -> bool {
        let fits = i128::from(case.k) + 2 < 1 << self.0.bits;
        if fits { self.0.wins_by_alternating_sum(case) } else { right }
    }
}

impl WrongSolver<ShootingRange> for NumberType {
    fn answer(&mut self, case: &ShootingRange, right: bool) -> bool {
        // A sum that is reduced after each term stays below twice the period. So it can overflow
        // only if the period is over half the type's limit. From the limit up, the solver uses a
        // wider type. For example, a uint8 can overflow only with a period of 129 to 255.
        let limit = 1 << self.bits;
        let may_overflow = (limit / 2 + 1..limit).contains(&(i128::from(case.k) + 2));
        if may_overflow { self.first_player_wins(case, true) } else { right }
    }
}

pub fn catalogue() -> Vec<Mistake> {
    let mistake = |(name, description, change): RangeChange| {
        let mut method = RIGHT;
        change(&mut method);
        Mistake::new(name, description, move |case: &ShootingRange| method.first_player_wins(*case))
    };
    let slow = [
        Mistake::slow(
            "table-of-period",
            "one period of values is tabulated",
            |case: &ShootingRange| case.k,
        ),
        Mistake::slow(
            "quadratic-row",
            "each power of k + 1 is worked out anew",
            |case: &ShootingRange| (case.rows * case.columns).saturating_mul(case.columns) / 2,
        ),
        Mistake::slow(
            "clears-for-each-row",
            "room for the widest row is cleared for each row",
            |case: &ShootingRange| case.rows * 1_000_000,
        ),
    ];
    let narrow = NUMBER_TYPES.into_iter().map(|word| {
        Mistake::new(
            &format!("{}-if-k-fits", word.name),
            &format!("if k fits in {}, two numbers below k + 2 are added in that type", word.name),
            word,
        )
    });
    let narrow_sums = NUMBER_TYPES.into_iter().map(|word| {
        let description = format!(
            "if k fits in {}, a row's whole alternating sum is kept in that type",
            word.name
        );
        Mistake::new(&format!("{}-sum-if-k-fits", word.name), &description, NarrowSum(word))
    });
    ROWS.into_iter().map(mistake).chain(slow).chain(narrow).chain(narrow_sums).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::rows::Puzzle;

    #[test]
    fn a_period_of_half_a_types_limit_never_overflows_it() {
        for word in NUMBER_TYPES {
            for seed in 1..50 {
                let k = (1 << (word.bits - 1)) - 2;
                let case = ShootingRange { k, rows: 2, columns: 500, seed: [seed, 2, 3] };
                let right = case.first_player_wins();
                assert_eq!(word.first_player_wins(&case, true), right, "{}", word.name);
            }
        }
    }
}
