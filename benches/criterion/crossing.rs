//! Experiment: four ways to ask whether a link is blocked, in finished games.

use std::hint::black_box;

use bitvec::prelude::*;
use criterion::{Criterion, Throughput};
use twixt_judge::internals::engine::reference::segments_cross;
use twixt_judge::internals::game::crossing::{CROSSERS, MASKS};
use twixt_judge::internals::game::{Direction, Directions, Offset};
use twixt_judge::{Board, Game, Hole, Link, OwnLinks};

use crate::suites::FULL;

type Point = (i32, i32);

/// One position in each form, and every link that was attempted in it.
struct Position {
    board: Board,
    segments: Vec<[Point; 2]>,
    /// Eight direction bits a hole, with a margin.
    bits: BitVec<u8>,
    queries: Vec<Query>,
}

/// One link in both forms, so that no method is timed on converting between them.
#[derive(Clone, Copy)]
struct Query {
    link: Link,
    hole: Hole,
    direction: Direction,
}

impl Query {
    fn new(link: Link) -> Self {
        let [hole, to] = link.ends();
        let is_step = |step: &Direction| point(hole, step.offset()) == point(to, Offset::ZERO);
        Self { link, hole, direction: { Directions::ALL }.find(is_step).unwrap() }
    }
}

fn point(hole: Hole, offset: Offset) -> Point {
    (i32::from(hole.x) + i32::from(offset.x), i32::from(hole.y) + i32::from(offset.y))
}

fn first_bit((x, y): Point) -> usize {
    8 * ((x + 4) * 32 + y + 4) as usize
}

impl Position {
    fn new(game: &Game) -> Self {
        let mut board = Board::new(game.size + 1, game.size + 1, OwnLinks::Block).unwrap();
        game.moves.iter().for_each(|&hole| board.play(hole).unwrap());
        let mut attempted: Vec<_> =
            board.links().chain(board.blocked_links().iter().map(|blocked| blocked.link)).collect();
        attempted.sort();
        let queries = attempted.into_iter().map(Query::new).collect();

        let mut position = Self {
            board: board.clone(),
            segments: Vec::new(),
            bits: bitvec![u8, Lsb0; 0; 8 * 32 * 32],
            queries,
        };
        for Query { hole, direction, .. } in board.links().map(Query::new) {
            let ends = [Offset::ZERO, direction.offset()].map(|offset| point(hole, offset));
            position.segments.push(ends);
            position.bits.set(first_bit(ends[0]) + direction.index(), true);
            position.bits.set(first_bit(ends[1]) + direction.reversed().index(), true);
        }
        position
    }
}

fn geometry(position: &Position, Query { hole, direction, .. }: Query) -> bool {
    let from = point(hole, Offset::ZERO);
    let to = point(hole, direction.offset());
    position.segments.iter().any(|&[a, b]| segments_cross(from, to, a, b))
}

fn bitvec_nine_bits(position: &Position, Query { hole, direction, .. }: Query) -> bool {
    CROSSERS[direction.index()].iter().fold(false, |found, crosser| {
        found | position.bits[first_bit(point(hole, crosser.start)) + crosser.direction.index()]
    })
}

fn bitvec_operators(position: &Position, Query { hole, direction, .. }: Query) -> bool {
    MASKS[direction.index()].iter().fold(false, |found, mask| {
        let mut crossing = BitArray::<u8>::new(mask.directions);
        crossing &= &position.bits[first_bit(point(hole, mask.hole))..][..8];
        found | crossing.any()
    })
}

fn board_is_blocked(position: &Position, query: Query) -> bool {
    position.board.is_blocked(query.link)
}

fn count_blocked(positions: &[Position], is_blocked: impl Fn(&Position, Query) -> bool) -> usize {
    let count = |position: &Position| {
        position.queries.iter().filter(|&&query| is_blocked(position, query)).count()
    };
    black_box(positions).iter().map(count).sum()
}

pub fn bench(criterion: &mut Criterion) {
    let positions: Vec<_> = FULL.games[..100].iter().map(Position::new).collect();
    let total = |count: fn(&Position) -> usize| positions.iter().map(count).sum::<usize>();
    let queries = total(|position| position.queries.len());
    let links = total(|position| position.segments.len());
    let mut group = criterion.benchmark_group("crossing");
    group.throughput(Throughput::Elements(queries as u64));
    macro_rules! measure {
        ($($method:ident),*) => {$(
            group.bench_function(stringify!($method), |bencher| {
                bencher.iter(|| assert_eq!(count_blocked(&positions, $method), queries - links));
            });
        )*};
    }
    measure!(geometry, bitvec_nine_bits, bitvec_operators, board_is_blocked);
}
