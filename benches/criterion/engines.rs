//! Each engine on games in memory, on one thread.

use criterion::Criterion;
use twixt_judge::Engine;
use twixt_judge::internals::engine::simd::SimdLevel;
use twixt_judge::internals::engine::{EngineRunner, PackedGames};

use crate::suites::{FULL, MIXED, Suite, TANGLE, TINY};

fn measure(
    criterion: &mut Criterion,
    [group, name]: [&str; 2],
    suite: &Suite,
    games: usize,
    engine: Engine,
    simd: SimdLevel,
) {
    let games = &suite.games[..games.min(suite.games.len())];
    let packed = PackedGames::new(games);
    let mut runner = EngineRunner::new(engine, simd);
    let mut verdicts = Vec::new();
    let moves = games.iter().map(|game| game.moves.len() as u64).sum();
    criterion
        .benchmark_group(group)
        .throughput(criterion::Throughput::Elements(moves))
        .bench_function(name, |bencher| {
            bencher.iter(|| runner.judge(packed.batch(), &mut verdicts));
            assert_eq!(verdicts, suite.verdicts[..games.len()]);
        });
}

pub fn bench(criterion: &mut Criterion) {
    let best = SimdLevel::default();
    for (group, suite) in [("full", &FULL), ("mixed", &MIXED), ("tiny", &TINY), ("tangle", &TANGLE)]
    {
        let group = &format!("engine-{group}");
        measure(criterion, [group, "reference"], suite, 256, Engine::Reference, best);
        measure(criterion, [group, "bitboard"], suite, usize::MAX, Engine::Bitboard, best);
        measure(criterion, [group, "lanes"], suite, usize::MAX, Engine::Lanes, best);
    }
    for simd in SimdLevel::available() {
        measure(criterion, ["width", simd.name()], &FULL, usize::MAX, Engine::Lanes, simd);
    }
    for games in [1, 4, 16] {
        measure(criterion, ["lanes-filled", &games.to_string()], &FULL, games, Engine::Lanes, best);
    }
}
