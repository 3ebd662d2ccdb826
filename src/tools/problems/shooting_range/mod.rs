//! What only the tools need of shooting range: its generator, its known mistakes and its test set.

mod generate;
mod mistakes;
mod test_set;

use crate::problems::shooting_range::ShootingRange;
use crate::problems::shooting_range::scan::row_value;
use crate::problems::subtraction::Subtraction;
use crate::tools::problems::mistake::Mistake;
use crate::tools::problems::rows::PuzzleTools;
use crate::tools::problems::{ContestFile, PackageTexts, package_texts};

const ROWS_EXPLAINED: usize = 16;

impl ShootingRange {
    fn row_game(&self) -> Subtraction {
        Subtraction::new(1, self.k + 1)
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

impl PuzzleTools for ShootingRange {
    const CONTEST_CASES: usize = 20;
    const UNIT: &str = "cells";
    const MISTAKES: fn() -> Vec<Mistake> = mistakes::catalogue;
    const PACKAGE: PackageTexts = package_texts!("Shooting Range", "Luogu P5820");

    fn values(&self) -> Vec<u64> {
        [[self.k, self.rows, self.columns], self.seed].concat()
    }

    fn draw(seed: u64, index: u64) -> Self {
        generate::case(seed, index)
    }

    fn test_set(seed: u64) -> impl Iterator<Item = ContestFile<Self>> {
        test_set::files(seed)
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
