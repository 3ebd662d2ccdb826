//! The tests for a contest. Changing anything here changes them, and so needs a new catalogue.

use super::mistakes::{NUMBER_TYPES, NumberType};
use crate::engine::rng::StableRng;
use crate::problems::rows::Puzzle;
use crate::problems::shooting_range::puzzle::{CONTEST_CELLS, CONTEST_VALUE};
use crate::problems::shooting_range::{ShootingRange, reference};
use crate::tools::problems::ContestFile;
use crate::tools::problems::coverage::{Coverage, FactKind, Facts};
use crate::tools::problems::rows::PuzzleTools;

const SAMPLE: [[u64; 6]; 2] = [[1, 1, 1, 1, 1, 1], [1, 1, 1, 2, 2, 2]];
/// Choosing one case may fill about this many cells.
const CELLS_PER_CHOICE: u64 = 20_000;

/// A row's pile is at or beside an end of the period, and the other rows cancel out.
const PILE: FactKind = FactKind(0, 8);
/// The same, for each length of row.
const PILE_BY_COLUMNS: FactKind = FactKind(1, 3);
/// The values of the first two rows, and the XOR of the others.
const PAIR: FactKind = FactKind(2, 8);
/// How many rows have each value: none, an odd number or an even number.
const COUNTS: FactKind = FactKind(3, 8);
/// The first or the last row has this value.
const END_ROW: FactKind = FactKind(4, 2);

#[derive(Clone, Copy, PartialEq)]
enum Base {
    Small,
    Any,
    Even,
    Huge,
    /// Only with an odd k does an overflow change the parity of a pile.
    HugeAndOdd,
}

/// The name, the number of files, the purpose, k, and the rows and columns.
type RangeFile = (&'static str, usize, &'static str, Base, fn(&mut StableRng) -> [u64; 2]);

const FILES: [RangeFile; 13] = [
    ("small", 2, "Cases small enough to search.", Base::Small, |rng| {
        [rng.between(1, 3), rng.between(1, 4)]
    }),
    ("group-m-up-to-5", 2, "At most five columns.", Base::Any, |rng| {
        [rng.between(1, 6), rng.between(1, 5)]
    }),
    ("group-n-1", 4, "One row.", Base::Any, |rng| [1, rng.between(1, 9)]),
    ("group-n-2", 3, "Two rows.", Base::Any, |rng| [2, rng.between(1, 9)]),
    ("group-even-k", 2, "An even k.", Base::Even, |rng| [rng.between(1, 6), rng.between(1, 12)]),
    ("grundy-values", 2, "Rows of every Grundy value together.", Base::Any, |rng| {
        [rng.between(3, 9), rng.between(1, 12)]
    }),
    ("huge-k", 2, "The largest values of k.", Base::Huge, |rng| {
        [rng.between(1, 4), rng.between(2, 40)]
    }),
    ("overflowing-sums", 2, "Sums that overflow 64 bits.", Base::HugeAndOdd, |rng| {
        [rng.between(1, 3), rng.between(2000, 6000)]
    }),
    ("group-n-1-widest", 1, "The longest row.", Base::HugeAndOdd, |rng| {
        [1, CONTEST_CELLS - rng.between(0, 1)]
    }),
    ("group-n-2-widest", 1, "The longest two rows.", Base::Any, |rng| {
        [2, CONTEST_CELLS / 2 - rng.between(0, 1)]
    }),
    ("group-m-up-to-5-tallest", 1, "The most rows.", Base::Any, |rng| {
        let columns = rng.pick(&[1, 1, 2, 3, 4, 5]);
        [CONTEST_CELLS / columns, columns]
    }),
    ("group-even-k-largest", 1, "The most cells, with an even k.", Base::Even, largest),
    ("largest", 1, "The most cells.", Base::Any, largest),
];

/// [`word_sizes`] and [`narrow_sums`] take the places of these files. Those are still drawn, since
/// all of [`FILES`] share one stream of random numbers.
const WORD_SIZES_AT: usize = 7;
const NARROW_SUMS_AT: usize = 10;

fn largest(rng: &mut StableRng) -> [u64; 2] {
    let rows = rng.pick(&[3, 10, 99, 1000, 1000, 10_000, 100_000]);
    [rows, CONTEST_CELLS / rows]
}

pub fn files(seed: u64) -> impl Iterator<Item = ContestFile<ShootingRange>> {
    let mut rng = StableRng::new(seed, 0);
    let mut coverage = Coverage::default();
    let files = FILES.into_iter().flat_map(|file| std::iter::repeat_n(file, file.1));
    let chosen = files.map(move |(name, _, purpose, base, grid)| {
        let mut case = |_| {
            let cells = grid(&mut rng).iter().product::<u64>();
            if cells > CELLS_PER_CHOICE {
                return Some(candidate(&mut rng, base, grid));
            }
            let count = (CELLS_PER_CHOICE / cells).clamp(20, 1000);
            let is_won = rng.percent(60);
            let candidates = (0..count).map(|_| candidate(&mut rng, base, grid));
            coverage.choose(candidates, |case, facts| {
                if case.first_player_wins() == is_won {
                    find_facts(case, facts);
                }
            })
        };
        let cases = (0..ShootingRange::CONTEST_CASES).filter_map(&mut case).collect();
        ContestFile { name: name.into(), purpose, cases }
    });
    let chosen = chosen.enumerate().map(move |(index, file)| match index {
        WORD_SIZES_AT => word_sizes(&mut StableRng::new(seed, 1)),
        NARROW_SUMS_AT => narrow_sums(&mut StableRng::new(seed, 2)),
        _ => file,
    });
    let cases = SAMPLE.iter().map(|values| ShootingRange::from_values(values)).collect();
    let sample = ContestFile { name: "sample".into(), purpose: "The statement's sample.", cases };
    [sample].into_iter().chain(chosen)
}

/// For each type of number, cases with k a little under its limit, in which every overflow of that
/// type changes the answer. With k at the very limit, an overflow is an error of a few times 2,
/// which hardly ever does.
fn word_sizes(rng: &mut StableRng) -> ContestFile<ShootingRange> {
    let mut case = |word: NumberType| loop {
        let limit = 1 << word.bits;
        let k = (limit - 4 - rng.between(0, limit / 64 + 8)) | 1;
        let seed = [(); 3].map(|()| rng.between(1, CONTEST_VALUE));
        let case = ShootingRange { k, rows: 1, columns: rng.between(500, 2000), seed };
        let is_wrong =
            |is_reduced| word.first_player_wins(&case, is_reduced) != case.first_player_wins();
        if is_wrong(true) && is_wrong(false) {
            return case;
        }
    };
    let cases = NUMBER_TYPES
        .into_iter()
        .cycle()
        .take(ShootingRange::CONTEST_CASES)
        .map(&mut case)
        .collect();
    ContestFile {
        name: "word-sizes".into(),
        purpose: "A sum overflows the smallest type that holds k.",
        cases,
    }
}

/// For each type of number, cases in which a row's whole sum overflows it and changes the answer,
/// whether the terms alternate or are all positive. A solver may choose the type by a round number
/// well below its limit, such as 10⁹, so k is a third of the limit at most.
fn narrow_sums(rng: &mut StableRng) -> ContestFile<ShootingRange> {
    let case = |(word, divisor): (NumberType, u64)| loop {
        let most = (1 << word.bits) / divisor;
        let k = rng.between(most - most / 4, most) | 1;
        let seed = [(); 3].map(|()| rng.between(1, CONTEST_VALUE));
        let case = ShootingRange { k, rows: 1, columns: rng.between(4000, 8000), seed };
        let right = case.first_player_wins();
        if word.wins_by_alternating_sum(&case) != right
            && word.first_player_wins(&case, false) != right
        {
            return case;
        }
    };
    let kinds = [3, 8, 24].into_iter().flat_map(|divisor| NUMBER_TYPES.map(|word| (word, divisor)));
    ContestFile {
        name: "narrow-sums".into(),
        purpose: "A row's whole sum overflows a type that holds k with room to spare.",
        cases: kinds.take(ShootingRange::CONTEST_CASES).map(case).collect(),
    }
}

fn candidate(
    rng: &mut StableRng,
    base: Base,
    grid: fn(&mut StableRng) -> [u64; 2],
) -> ShootingRange {
    let [rows, columns] = grid(rng);
    let most_seed = if base == Base::Small { 99 } else { CONTEST_VALUE };
    let seed = [(); 3].map(|()| {
        let any = rng.between(1, most_seed);
        rng.pick(&[1, most_seed, any, any, any, any, any, any])
    });
    let mut case = ShootingRange { k: 1, rows, columns, seed };
    let most = match base {
        Base::Small => 6,
        Base::Huge | Base::HugeAndOdd => CONTEST_VALUE,
        Base::Any | Base::Even => {
            rng.pick(&[2, 4, 9, 60, 1 << 31, 1 << 34, 1 << 54, CONTEST_VALUE])
        }
    };
    let aimed = (most > 60 && rng.percent(70)).then(|| aimed_k(rng, &case, most)).flatten();
    let least = if rng.percent(15) { most - 1 } else { most / 2 };
    case.k = aimed.unwrap_or_else(|| rng.between(if most < 10 { 1 } else { least }, most));
    match base {
        Base::Even => case.k += case.k % 2,
        Base::HugeAndOdd => case.k = (case.k - 1) | 1,
        _ => {}
    }
    case
}

/// A large k for which some row's pile is likely to be near an end of the period, as a random k
/// never would be. The raw draws do not depend on k. If k + 1 divides their alternating sum, give
/// or take a little, then the alternating sum of the counters is nearly a multiple of k + 1.
fn aimed_k(rng: &mut StableRng, case: &ShootingRange, most: u64) -> Option<u64> {
    let row = rng.between(0, case.rows.min(9) - 1) as usize;
    let columns = case.columns as usize;
    let draws = reference::raw_draws(case.seed).skip(row * columns).take(columns);
    let sum = draws.fold(0, |sum, draw| i128::from(draw) - sum);
    let near = (sum + i128::from(rng.between(0, 8)) - 4).unsigned_abs();
    let least = near / u128::from(most + 1) + 1;
    let divisor = (least..least + 200).find(|&divisor| near.is_multiple_of(divisor))?;
    ((near / divisor) as u64).checked_sub(1).filter(|&k| k > 0)
}

fn find_facts(case: &ShootingRange, facts: &mut Facts) {
    let k = case.k;
    let values = Vec::from_iter(case.row_values().map(usize::from));
    let total = values.iter().fold(0, |total, value| total ^ value);
    let scale =
        [1, 2, 3, 9, 60, 1 << 31, 1 << 53, CONTEST_VALUE - 2].partition_point(|&bound| bound < k);
    let base = (2 * scale + (k % 2) as usize, 18);
    let columns = (if case.columns < 6 { case.columns } else { 6 + case.columns % 2 } as usize, 8);
    for (pile, _) in case.piles().zip(&values).filter(|&(_, &value)| total == value) {
        let places = [0, 1, 2, k + 1, k, k - 1];
        let place =
            (places.iter().position(|&place| place == pile).unwrap_or(6 + (pile % 2) as usize), 8);
        facts.add(PILE, [base, place]);
        facts.add(PILE_BY_COLUMNS, [base, place, columns]);
    }
    if let [first, second, ..] = values[..] {
        facts.add(PAIR, [base, (first, 3), (second, 3), (total ^ first ^ second, 4)]);
    }
    let count = |wanted| match values.iter().filter(|&&value| value == wanted).count() {
        0 => (0, 3),
        count => (2 - count % 2, 3),
    };
    facts.add(COUNTS, [base, count(0), count(1), count(2)]);
    for (end, value) in [values[0], values[values.len() - 1]].into_iter().enumerate() {
        facts.add(END_ROW, [base, (end, 2), (value, 3), (total, 4), (values.len().min(3), 4)]);
    }
}
