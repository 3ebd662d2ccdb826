//! Generating and replaying, on one thread.

use criterion::Criterion;
use twixt_judge::internals::engine::verdict::Verdict;
use twixt_judge::internals::game::Square;
use twixt_judge::internals::problems::connect;
use twixt_judge::internals::records::RecordOptions;
use twixt_judge::internals::records::replay::Replayer;
use twixt_judge::internals::records::split::Splitter;
use twixt_judge::{Game, Shape};

use crate::suites::{MIXED, Suite};

pub fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tools");
    group.throughput(MIXED.moves(1)).bench_function("generate", |bencher| {
        bencher.iter(|| {
            let tools = connect::PROBLEM.tools();
            assert!(
                tools.file.text(&(tools.tests.generate)(1, 0..MIXED.games.len() as u64))
                    == MIXED.text
            );
        });
    });

    let suite = Suite::new(Shape::Mixed, 23..=23, 2000);
    let line = |game: &Game| {
        let squares =
            game.moves.iter().map(|hole| format!("{} ", Square { column: hole.y, row: hole.x }));
        squares.collect::<String>() + "\n"
    };
    let text: String = suite.games.iter().map(line).collect();
    group.throughput(suite.moves(1)).bench_function("replay", |bencher| {
        bencher.iter(|| {
            let mut splitter =
                Splitter::new(Ok(Box::new(text.as_bytes())), RecordOptions::default());
            let mut replayer = Replayer::new(RecordOptions::default());
            for &verdict in &suite.verdicts {
                let game = replayer.replay(splitter.next_record().unwrap().unwrap(), None);
                assert_eq!(
                    Verdict::from(game.has_result(twixt_judge::RecordResult::Connected)),
                    verdict
                );
            }
        });
    });
}
