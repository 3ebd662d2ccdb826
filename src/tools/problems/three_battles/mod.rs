//! What only the tools need of three battles: its generator, its known mistakes and its test set.

mod generate;
mod mistakes;
mod test_set;

use crate::problems::three_battles::ThreeBattles;
use crate::tools::problems::mistake::Mistake;
use crate::tools::problems::rows::PuzzleTools;
use crate::tools::problems::{ContestFile, PackageTexts, package_texts};

impl PuzzleTools for ThreeBattles {
    const CONTEST_CASES: usize = 10;
    const UNIT: &str = "battles";
    const MISTAKES: fn() -> Vec<Mistake> = mistakes::catalogue;
    const PACKAGE: PackageTexts = package_texts!("Three Battles", "+1学姐玩跳棋");

    fn values(&self) -> Vec<u64> {
        [&self.cells[..], &[self.a, self.b, self.c, self.d]].concat()
    }

    fn draw(seed: u64, index: u64) -> Self {
        generate::case(seed, index)
    }

    fn test_set(seed: u64) -> impl Iterator<Item = ContestFile<Self>> {
        test_set::files(seed)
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
