//! What engine authors call, on one thread.

use std::hint::black_box;
use std::ops::Range;

use criterion::{Criterion, Throughput};
use twixt_judge::internals::engine::rng::StableRng;
use twixt_judge::internals::engine::{Opening, PackedGames, Playouts, random_games};
use twixt_judge::{Board, Engine, Hole, Judge, OwnLinks};

use crate::suites::{FULL, MIXED};

const PLAYOUTS: u64 = 2048;

/// Full boards, as `playouts` draws them.
fn draw(start: &Playouts, indices: Range<u64>) -> PackedGames {
    random_games(indices.map(|index| (start, StableRng::new(1, index))))
}

/// A good loop: the same cheap way to draw moves, one reused board, and a stop at the win.
fn playouts_on_a_board(board: &mut Board, start: &Playouts) -> u64 {
    let mut wins = 0;
    for first in (0..PLAYOUTS).step_by(16) {
        let games = draw(start, first..first + 16);
        for &game in games.batch().games {
            board.reset();
            let mut moves = games.batch().moves(game);
            wins +=
                u64::from(moves.any(|hole| board.play(hole).is_ok() && board.winner().is_some()));
        }
    }
    wins
}

pub fn bench(criterion: &mut Criterion) {
    let [judge, by_moves] =
        [Engine::Auto, Engine::Bitboard].map(|engine| Judge::new().engine(engine).threads(1));
    for (name, rule) in [("block", OwnLinks::Block), ("cross", OwnLinks::Cross)] {
        let mut board = Board::new(24, 24, rule).unwrap();
        let start = Playouts::new(Opening::new(board.clone()));
        let tally = judge.playouts(&board, PLAYOUTS, 1);
        let games = draw(&start, 0..PLAYOUTS);
        let lists = Vec::from_iter(
            games.batch().games.iter().map(|&game| games.batch().to_game(game).moves),
        );
        let outcomes = by_moves.outcomes(&board, &lists);

        let mut group = criterion.benchmark_group(format!("random-games-{name}"));
        group.throughput(Throughput::Elements(PLAYOUTS));
        group.bench_function("playouts", |bencher| {
            bencher.iter(|| assert_eq!(judge.playouts(&board, PLAYOUTS, 1), tally))
        });
        group.bench_function("playouts-one-a-call", |bencher| {
            bencher.iter(|| {
                (0..PLAYOUTS).map(|seed| judge.playouts(&board, 1, seed).black).sum::<u64>()
            })
        });
        for (name, judge) in [("outcomes-lanes", &judge), ("outcomes-bitboard", &by_moves)] {
            group.bench_function(name, |bencher| {
                bencher.iter(|| assert!(judge.outcomes(&board, &lists) == outcomes))
            });
        }
        group.bench_function("board-loop", |bencher| {
            bencher.iter(|| {
                assert_eq!(playouts_on_a_board(&mut board, &start), tally.black + tally.white)
            })
        });
    }

    for (name, suite) in [("full", &FULL), ("mixed", &MIXED)] {
        let mut group = criterion.benchmark_group(format!("batches-{name}"));
        group.throughput(suite.moves(2));
        let games = [&suite.games[..], &suite.games].concat();
        for batch in [256, 4096] {
            group.bench_function(batch.to_string(), |bencher| {
                bencher.iter(|| {
                    assert!(games.chunks(batch).all(|games| judge.games(games)[0].is_ok()))
                })
            });
        }
    }
    search(criterion);
}

fn search(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("board");
    let mut board = Board::new(21, 21, OwnLinks::Block).unwrap();
    let mut measure = |name: &str, play: &dyn Fn(&mut Board, &[Hole])| {
        group.throughput(FULL.moves(1)).bench_function(name, |bencher| {
            bencher.iter(|| {
                for game in &FULL.games {
                    board.reset();
                    play(&mut board, &game.moves);
                }
            })
        });
    };
    let play_all = |board: &mut Board, moves: &[Hole]| {
        moves.iter().for_each(|&hole| board.play(hole).unwrap())
    };
    measure("play", &play_all);
    measure("play-and-undo", &|board, moves| {
        play_all(board, moves);
        while board.undo().is_some() {}
    });
    measure("would-win-and-play", &|board, moves| {
        for &hole in moves {
            black_box(board.would_win(hole));
            board.play(hole).unwrap();
        }
    });
}
