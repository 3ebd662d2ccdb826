//! Three battles.

mod tools;

use self::tools::{generate, mistakes, test_set};
use super::rows::{Field, Puzzle};
use super::search;
use super::subtraction::Subtraction;
use crate::problems::kit::mistake::Mistake;

/// Three separate races of a token along a row of cells. The first player must win them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreeBattles {
    pub cells: [u64; 3],
    /// The steps allowed are {a}, {1, b} and {c, d}.
    pub a: u64,
    pub b: u64,
    pub c: u64,
    pub d: u64,
}

impl ThreeBattles {
    /// Each battle's game, and its pile: the cells still ahead of the token.
    #[inline]
    pub fn battles(&self) -> [(Subtraction, u64); 3] {
        [
            (Subtraction::new(self.a, self.a), self.cells[0] - 1),
            (Subtraction::new(1, self.b), self.cells[1] - 1),
            (Subtraction::new(self.c, self.d), self.cells[2] - 1),
        ]
    }
}

const fn field(name: &'static str, least: u64, most: u64) -> Field {
    Field { name, contest: least..=most, most: u64::MAX }
}

impl Puzzle for ThreeBattles {
    const FIELDS: &[Field] = &[
        field("n1", 1, 1_000_000_000),
        field("n2", 1, 1_000_000_000),
        field("n3", 1, 1000),
        field("a", 2, 1_000_000_000),
        field("b", 2, 1_000_000_000),
        field("c", 1, 1000),
        field("d", 1, 1000),
    ];
    const CONTEST_CASES: usize = 10;
    const UNIT: &str = "battles";

    fn from_values(values: &[u64]) -> Self {
        let [n1, n2, n3, a, b, c, d] = values.try_into().expect("a value for each field");
        Self { cells: [n1, n2, n3], a, b, c, d }
    }

    fn values(&self) -> Vec<u64> {
        [&self.cells[..], &[self.a, self.b, self.c, self.d]].concat()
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
        3
    }

    #[inline]
    fn first_player_wins(&self) -> bool {
        self.battles().into_iter().fold(true, |all, (game, pile)| all & (game.grundy(pile) != 0))
    }

    fn search(&self) -> Option<bool> {
        let first = search::race(self.cells[0], &[self.a])?;
        let second = search::race(self.cells[1], &[1, self.b])?;
        let third = search::race(self.cells[2], &[self.c, self.d])?;
        Some(first && second && third)
    }

    fn explain(&self) -> String {
        let values = self.battles().map(|(game, pile)| game.grundy(pile));
        let conclusion = match self.battles().map(|(game, pile)| game.step_to(pile, 0)) {
            [Some(first), Some(second), Some(third)] => {
                format!("winning first steps {first}, {second}, {third}")
            }
            steps => format!(
                "battle {} is lost",
                1 + steps.iter().take_while(|step| step.is_some()).count()
            ),
        };
        format!("Grundy values {}, {}, {}; {conclusion}", values[0], values[1], values[2])
    }
}
