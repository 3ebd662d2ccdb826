use crate::problems::rows::{Field, Puzzle};
use crate::problems::search;
use crate::problems::subtraction::Subtraction;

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

    fn from_values(values: &[u64]) -> Self {
        let [n1, n2, n3, a, b, c, d] = values.try_into().expect("a value for each field");
        Self { cells: [n1, n2, n3], a, b, c, d }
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
}
