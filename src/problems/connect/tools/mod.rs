//! Twixt as a [`Problem`].

pub mod mistaken_solver;
pub mod mistakes;
pub mod strong;
mod test_set;
mod validate;
mod witnesses;

use std::ops::Range;

use crate::problems::connect::generate::{Generator, Shape};
use crate::problems::connect::reader::GameReader;

use crate::diagnostic::Label;
use crate::draw::Scene;
use crate::game::{Game, IllegalGame, simplify};
use crate::pipeline::Threads;
use crate::problems::kit::mistake::Mistake;
use crate::problems::kit::problem::{Answers, Fault, Problem, TestSet};
use crate::problems::kit::validate::StrictReader;

const REFUSALS_EXPLAINED: usize = 5;

impl Problem for Game {
    type Reader = GameReader;
    const MAX_CASES: usize = crate::game::CONTEST_DATASETS;

    fn opening_and_closing(_count: u64) -> [String; 2] {
        [String::new(), "0 0\n".to_owned()]
    }

    fn write(&self, text: &mut Vec<u8>) {
        self.write_text(text);
    }

    fn validate(file: &mut StrictReader<'_>) -> Option<()> {
        validate::suite(file)
    }

    fn answer(&self) -> Option<bool> {
        Game::answer(self)
    }

    fn is_within_contest(&self) -> bool {
        Game::is_within_contest(self)
    }

    fn fault(&self) -> Fault {
        match crate::Board::try_from(self).err() {
            Some(IllegalGame::Move { number, cause, .. }) => {
                Fault { number: Some(number), error: cause.to_string() }
            }
            other => Fault {
                number: None,
                error: other.map(|fault| fault.to_string()).unwrap_or_default(),
            },
        }
    }

    fn generate(seed: u64, indices: Range<u64>) -> Answers<Self> {
        Generator::new(seed).games(indices)
    }

    fn explanation(&self, name: Option<Label>) -> String {
        Scene::of_game(self, &name.map(|name| name.to_string()).unwrap_or_default())
            .to_terminal(REFUSALS_EXPLAINED)
    }

    fn weight(&self) -> u128 {
        simplify::weight(self)
    }

    fn simpler(&self) -> Vec<Self> {
        use simplify::Limits;
        simplify::variations(
            self,
            if self.is_within_contest() { Limits::Contest } else { Limits::None },
        )
    }

    fn probes(&self) -> Vec<Self> {
        witnesses::witnesses(self)
    }

    fn test_set(seed: u64, threads: &Threads) -> TestSet<'_, Self> {
        test_set::files(seed, threads)
    }

    fn stress_file(seed: u64, round: u64) -> Answers<Self> {
        use Shape::*;
        const SHAPES: [Shape; 10] =
            [Mixed, Winding, Longest, Mixed, Tangle, NearMiss, Mixed, Random, Winding, Mixed];
        let shape = SHAPES[(round % 10) as usize];
        // Some files are short, and a tangle is slow to make.
        let cases = if shape == Tangle { 1 + round / 10 % 3 } else { Self::MAX_CASES as u64 };
        let first = round * Self::MAX_CASES as u64;
        Generator::new(seed).shape(shape).games(first..first + cases)
    }

    fn mistakes(catalogue: u8) -> Vec<Mistake<Self>> {
        mistakes::catalogue(catalogue)
    }
}
