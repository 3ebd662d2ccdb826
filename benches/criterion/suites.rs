use std::ops::RangeInclusive;
use std::sync::LazyLock;

use criterion::Throughput;
use twixt_judge::internals::engine::verdict::Verdict;
use twixt_judge::internals::problems::connect;
use twixt_judge::internals::tools::problems::connect::case::game_cases;
use twixt_judge::{Game, Generator, Shape};

pub struct Suite {
    pub games: Vec<Game>,
    pub verdicts: Vec<Verdict>,
    pub text: Vec<u8>,
}

impl Suite {
    pub fn new(shape: Shape, sizes: RangeInclusive<u8>, count: u64) -> Self {
        let generator = Generator::new(1).shape(shape).sizes(sizes).unwrap();
        let cases: Vec<_> = (0..count).map(|index| generator.game(index)).collect();
        let text = connect::PROBLEM.tools().file.text(&game_cases(cases.clone()));
        let (games, verdicts) =
            cases.into_iter().map(|(game, won)| (game, Verdict::from(won))).unzip();
        Self { games, verdicts, text }
    }

    pub fn moves(&self, copies: usize) -> Throughput {
        Throughput::Elements(self.games.iter().map(|game| (copies * game.moves.len()) as u64).sum())
    }
}

/// Each is about one block of text, and far more than a branch predictor can learn.
pub static FULL: LazyLock<Suite> = LazyLock::new(|| Suite::new(Shape::Longest, 20..=20, 2048));
pub static MIXED: LazyLock<Suite> = LazyLock::new(|| Suite::new(Shape::Mixed, 4..=20, 6144));
pub static TINY: LazyLock<Suite> = LazyLock::new(|| Suite::new(Shape::Mixed, 4..=7, 24_576));
pub static TANGLE: LazyLock<Suite> = LazyLock::new(|| Suite::new(Shape::Tangle, 20..=20, 256));
