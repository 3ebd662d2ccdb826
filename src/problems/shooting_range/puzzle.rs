use super::reference;
use super::scan::{self, Scan, row_value};
use crate::engine::simd::SimdLevel;
use crate::problems::rows::{BadField, Field, FieldFault, Puzzle, TOGETHER};
use crate::problems::search::MAX_POSITIONS;

const MAX_CELLS: u64 = 1_000_000_000;
pub const CONTEST_CELLS: u64 = 1_000_000;
pub const CONTEST_VALUE: u64 = 1_000_000_000_000_000_000;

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
    /// Each row's number modulo k + 2, the period of its game.
    pub fn piles(&self) -> Scan {
        Scan::new(self.k, self.rows, self.columns, self.seed)
    }

    /// The Grundy value of each row.
    pub fn row_values(&self) -> impl Iterator<Item = u8> {
        self.piles().map(|pile| row_value(pile, self.k))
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

    fn from_values(values: &[u64]) -> Self {
        let [k, rows, columns, a, b, c] = values.try_into().expect("a value for each field");
        Self { k, rows, columns, seed: [a, b, c] }
    }

    fn joint_limit(values: &[u64], in_contest: bool) -> Option<BadField> {
        let &[_, rows, columns, ..] = values else { return None };
        let cells = u128::from(rows) * u128::from(columns);
        let most = if in_contest { CONTEST_CELLS } else { MAX_CELLS };
        (cells > most.into())
            .then_some(BadField { index: 2, fault: FieldFault::TooManyCells { cells, most } })
    }

    fn cost(&self) -> u64 {
        self.rows * self.columns
    }

    fn first_player_wins(&self) -> bool {
        self.row_values().fold(0, |total, value| total ^ value) != 0
    }

    fn first_player_wins_each(cases: [Self; TOGETHER], simd: SimdLevel) -> [bool; TOGETHER] {
        scan::xor_of_rows(cases.map(|case| case.piles()), simd).map(|total| total != 0)
    }

    fn search(&self) -> Option<bool> {
        let cells = u32::try_from(self.cost()).ok()?;
        (self.k + 1).checked_pow(cells).filter(|&positions| positions <= MAX_POSITIONS)?;
        let counters: Vec<u64> = reference::draws(self.k, self.seed).take(cells as usize).collect();
        Some(reference::shoot(self.k, self.columns as usize, &counters))
    }
}
