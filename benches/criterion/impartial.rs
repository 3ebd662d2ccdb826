//! The two impartial games, each beside the loop that a contestant would write.

use std::hint::black_box;
use std::num::NonZero;

use criterion::{Criterion, Throughput};
use twixt_judge::internals::common::threads::Threads;
use twixt_judge::internals::problems::rows::Puzzle;
use twixt_judge::internals::problems::shooting_range::{ShootingRange, reference};
use twixt_judge::internals::problems::three_battles::ThreeBattles;
use twixt_judge::internals::problems::{Problem, shooting_range, three_battles};

use crate::pipeline::{judge, saved};

const LARGEST: &str = include_str!("../../tests/data/impartial/shooting-range-largest.in");
const LARGEST_ANSWERS: &str = include_str!("../../tests/data/impartial/shooting-range-largest.ans");

fn plain_values(text: &str) -> Vec<u64> {
    text.split_ascii_whitespace().skip(1).map(|word| word.parse().unwrap()).collect()
}

fn plain_battles(values: &[u64]) -> bool {
    let wins = |cells: u64, step: u64, other: u64| {
        let rest = (cells - 1) % (step + other);
        rest / step.min(other) % 2 == 1 || rest >= step.max(other)
    };
    wins(values[0], values[3], values[3])
        && wins(values[1], 1, values[4])
        && wins(values[2], values[5], values[6])
}

/// One hardware division a cell, for the draw. The alternating sum needs none.
fn plain_range(values: &[u64]) -> bool {
    let ShootingRange { k, rows, columns, seed } = ShootingRange::from_values(values);
    let mut draws = reference::draws(k, seed);
    let mut total = 0;
    for _ in 0..rows {
        let mut pile = 0;
        for (column, counter) in (0..columns).zip(&mut draws) {
            pile += if column % 2 == 0 { k - counter } else { counter + 2 };
            pile -= if pile >= k + 2 { k + 2 } else { 0 };
        }
        total ^= if pile % 2 == 1 { 1 } else { 2 * u8::from(pile == k + 1) };
    }
    total != 0
}

fn plain_judge<G: Puzzle>(text: &str, wins: impl Fn(&[u64]) -> bool) -> String {
    plain_values(black_box(text))
        .chunks(G::FIELDS.len())
        .map(|case| if wins(case) { "YES\n" } else { "NO\n" })
        .collect()
}

fn from_text<G: Puzzle>(
    criterion: &mut Criterion,
    problem: &Problem,
    [text, answers]: [&str; 2],
    units: u64,
    wins: impl Fn(&[u64]) -> bool,
) {
    let (_file, source) = saved(text.as_bytes());
    let mut group = criterion.benchmark_group(problem.name);
    group.throughput(Throughput::Elements(units));
    group.bench_function("plain-loop", |bencher| {
        bencher.iter(|| assert!(plain_judge::<G>(text, &wins) == answers))
    });
    for (name, threads) in [("1-thread", 1), ("2-threads", 2)] {
        let threads = Threads::new(NonZero::new(threads));
        let pipeline = problem.pipeline(&threads, Default::default(), Default::default());
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert!(judge(problem, &pipeline, &source) == answers.as_bytes()))
        });
    }
}

pub fn bench(criterion: &mut Criterion) {
    let tools = three_battles::PROBLEM.tools();
    let cases = vec![(tools.tests.generate)(1, 0..100_000); 10].concat();
    let text = String::from_utf8(tools.file.text(&cases)).unwrap();
    let (cases, wins): (Vec<_>, Vec<_>) =
        cases.iter().map(|(case, wins)| (*case.get::<ThreeBattles>(), *wins)).unzip();
    let answers: String = wins.iter().map(|&wins| if wins { "YES\n" } else { "NO\n" }).collect();
    from_text::<ThreeBattles>(
        criterion,
        &three_battles::PROBLEM,
        [&text, &answers],
        cases.len() as u64,
        plain_battles,
    );

    let values = plain_values(&text);
    let won = wins.iter().filter(|&&wins| wins).count();
    let mut group = criterion.benchmark_group("three-battles-in-memory");
    group.throughput(Throughput::Elements(cases.len() as u64));
    group.bench_function("plain-loop", |bencher| {
        bencher.iter(|| {
            assert_eq!(black_box(&values).chunks(7).filter(|case| plain_battles(case)).count(), won)
        });
    });
    group.bench_function("twixt", |bencher| {
        bencher.iter(|| {
            assert_eq!(
                black_box(&cases).iter().filter(|case| case.first_player_wins()).count(),
                won
            )
        });
    });
    group.finish();

    let ranges: Vec<_> = plain_values(LARGEST).chunks(6).map(ShootingRange::from_values).collect();
    let cells = ranges.iter().map(Puzzle::cost).sum();
    from_text::<ShootingRange>(
        criterion,
        &shooting_range::PROBLEM,
        [LARGEST, LARGEST_ANSWERS],
        cells,
        plain_range,
    );
    criterion
        .benchmark_group("shooting-range")
        .throughput(Throughput::Elements(cells))
        .bench_function("not-interleaved", |bencher| {
            let won = LARGEST_ANSWERS.matches("YES").count();
            bencher.iter(|| {
                assert_eq!(
                    black_box(&ranges).iter().filter(|case| case.first_player_wins()).count(),
                    won
                )
            });
        });
}
