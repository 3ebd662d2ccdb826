//! What the tools for setters need of a problem, beyond judging it.

use std::io::Write;
use std::ops::Range;

use super::validate::{self, StrictReader};
use crate::game::{Board, CONTEST_MOVES, CONTEST_SIZES, Game};
use crate::pipeline::{Problem, Threads};
use crate::problems::connect::generate::{Generator, GeneratorScratch, Shape, StableRng};
use crate::problems::connect::reader::Connect;
use crate::problems::connect::{simplify, strong};
use crate::problems::rows::generate::Drawn;
use crate::problems::rows::reader::Impartial;

/// Cases with their answers.
pub type Answers<P> = Vec<(<P as Problem>::Case, bool)>;

pub trait Contest: Problem<Case: Clone + Send + Sync> {
    /// The most cases in a contest file.
    const MAX_CASES: usize;
    /// What follows the last case.
    const CLOSING: &str;
    /// A seed and options, from which cases are generated.
    type Recipe: Sync;

    /// What precedes the first of `count` cases.
    fn opening(count: u64) -> String;
    fn write_case(case: &Self::Case, text: &mut Vec<u8>);
    fn generate(recipe: &Self::Recipe, indices: Range<u64>) -> Answers<Self>;
    /// The file for one round of a stress test. The earliest are the likeliest to expose a fault.
    fn stress_file(seed: u64, round: u64, threads: &Threads) -> Answers<Self>;
    /// The answer, if the case is within the contest's limits.
    fn contest_answer(case: &Self::Case) -> Option<bool>;
    /// Reads a file as the contest lays it out, complaining of all that is wrong.
    fn validate(file: &mut StrictReader<'_>) -> Option<()>;

    /// What shrinking reduces.
    fn weight(case: &Self::Case) -> u128;
    /// Variations of a case that may be lighter, boldest first.
    fn simpler(case: &Self::Case) -> Vec<Self::Case>;
    /// Light cases that may well trip a solver that fails on this one.
    fn probes(case: &Self::Case) -> Vec<Self::Case>;

    /// A whole file.
    fn file<'a>(cases: impl ExactSizeIterator<Item = &'a Self::Case>) -> Vec<u8>
    where
        Self::Case: 'a,
    {
        let mut text = Self::opening(cases.len() as u64).into_bytes();
        cases.for_each(|case| Self::write_case(case, &mut text));
        text.extend(Self::CLOSING.as_bytes());
        text
    }
}

const PAIRS_PER_LINE: usize = 10;
const STRONG_ROUNDS: u64 = 2;

/// A coordinate and a space, padded to one store, and the true length.
const COORDINATES: [([u8; 4], usize); 64] = {
    let mut table = [([0; 4], 0); 64];
    let mut value = 0;
    while value < 64 {
        let (tens, units) = (b'0' + value / 10, b'0' + value % 10);
        table[value as usize] =
            if value < 10 { ([units, b' ', 0, 0], 2) } else { ([tens, units, b' ', 0], 3) };
        value += 1;
    }
    table
};

impl Contest for Connect {
    const MAX_CASES: usize = 20;
    const CLOSING: &str = "0 0\n";
    type Recipe = Generator;

    fn opening(_count: u64) -> String {
        String::new()
    }

    fn write_case(game: &Game, text: &mut Vec<u8>) {
        writeln!(text, "{} {}", game.size, game.moves.len()).expect("writing to memory");
        for pairs in game.moves.chunks(PAIRS_PER_LINE) {
            let (mut line, mut end) = ([0; 6 * PAIRS_PER_LINE + 4], 0);
            for coordinate in pairs.iter().flat_map(|hole| [hole.x, hole.y]) {
                let (digits, length) = &COORDINATES[usize::from(coordinate)];
                line[end..end + 4].copy_from_slice(digits);
                end += length;
            }
            line[end - 1] = b'\n';
            text.extend_from_slice(&line[..end]);
        }
    }

    fn generate(generator: &Generator, indices: Range<u64>) -> Answers<Self> {
        let mut bench = GeneratorScratch::default();
        indices.map(|index| generator.game_on(&mut bench, index)).collect()
    }

    fn stress_file(seed: u64, round: u64, threads: &Threads) -> Answers<Self> {
        use Shape::*;
        if round < STRONG_ROUNDS {
            return strong::strong_suite(seed.wrapping_add(round), threads);
        }
        const SHAPES: [Shape; 10] =
            [Mixed, Winding, Longest, Mixed, Tangle, NearMiss, Mixed, Random, Winding, Mixed];
        let shape = SHAPES[(round % 10) as usize];
        // Some files are short, and a tangle is slow to make.
        let cases = if shape == Tangle { 1 + round / 10 % 3 } else { Self::MAX_CASES as u64 };
        let first = round * Self::MAX_CASES as u64;
        Self::generate(&Generator::new(seed).shape(shape), first..first + cases)
    }

    fn contest_answer(game: &Game) -> Option<bool> {
        let moves = game.moves.len();
        (CONTEST_SIZES.contains(&game.size) && CONTEST_MOVES.contains(&moves) && moves % 2 == 1)
            .then_some(())?;
        let mut board = Board::smallest();
        board.restart_contest(game.size);
        game.moves.iter().try_for_each(|&hole| board.play(hole)).ok()?;
        Some(board.winner().is_some())
    }

    fn validate(file: &mut StrictReader<'_>) -> Option<()> {
        validate::connect(file)
    }

    fn weight(game: &Game) -> u128 {
        game.moves.len() as u128 + u128::from(game.size)
    }

    fn simpler(game: &Game) -> Vec<Game> {
        simplify::variations(game)
    }

    fn probes(game: &Game) -> Vec<Game> {
        simplify::witnesses(game)
    }
}

impl<G: Drawn> Contest for Impartial<G> {
    const MAX_CASES: usize = G::CONTEST_CASES;
    const CLOSING: &str = "";
    type Recipe = u64;

    fn opening(count: u64) -> String {
        format!("{count}\n")
    }

    fn write_case(case: &G, text: &mut Vec<u8>) {
        let values: Vec<String> = case.values().iter().map(u64::to_string).collect();
        text.extend(values.join(" ").bytes().chain([b'\n']));
    }

    fn generate(&seed: &u64, indices: Range<u64>) -> Answers<Self> {
        indices
            .map(|index| G::generate(seed, index))
            .map(|case| (case, case.first_player_wins()))
            .collect()
    }

    fn stress_file(seed: u64, round: u64, _threads: &Threads) -> Answers<Self> {
        let cases = Self::MAX_CASES as u64;
        Self::generate(&seed, round * cases..(round + 1) * cases)
    }

    fn contest_answer(case: &G) -> Option<bool> {
        G::contest_objections(&case.values()).is_empty().then(|| case.first_player_wins())
    }

    fn validate(file: &mut StrictReader<'_>) -> Option<()> {
        validate::impartial::<G>(file)
    }

    fn weight(case: &G) -> u128 {
        case.values().into_iter().map(u128::from).sum()
    }

    fn simpler(case: &G) -> Vec<G> {
        let values = case.values();
        let with = |field: usize, value: u64| {
            let mut values = values.clone();
            values[field] = value;
            G::from_values(&values)
        };
        let smaller = |value: u64| {
            [
                1,
                2,
                3,
                4,
                value >> 16,
                value >> 4,
                value / 2,
                value / 2 + 1,
                value.saturating_sub(2),
                value - 1,
            ]
        };
        (0..values.len())
            .flat_map(|field| smaller(values[field]).map(|value| with(field, value)))
            .collect()
    }

    fn probes(_case: &G) -> Vec<G> {
        let small = |index| {
            let rng = &mut StableRng::new(0, index);
            let values: Vec<u64> = G::FIELDS
                .iter()
                .map(|field| field.contest.start() + rng.between(0, index.min(40) / 4))
                .collect();
            G::from_values(&values)
        };
        (0..200).map(small).collect()
    }
}
