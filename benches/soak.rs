//! Compares the lane engine, at every SIMD level of this CPU, with `Board` and with the reference
//! on very many games. It then looks for two positions with one hash.
//!
//! usage: cargo bench --bench soak -- [MILLIONS]

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rayon::prelude::*;
use twixt_judge::internals::engine::rng::StableRng;
use twixt_judge::internals::engine::simd::SimdLevel;
use twixt_judge::internals::engine::verdict::Verdict;
use twixt_judge::internals::engine::{EngineRunner, Opening, PackedGames, Playouts, random_games};
use twixt_judge::{Board, Engine, Game, Outcome, OwnLinks, Player};

const BATCH: usize = 1000;
/// The reference gets one batch in this many.
const REFERENCE_SHARE: u64 = 100;

/// The engines of one thread.
struct Runners {
    /// Each with the name of its SIMD level.
    lanes: Vec<(&'static str, EngineRunner)>,
    board: EngineRunner,
    reference: EngineRunner,
}

impl Runners {
    fn new() -> Self {
        let at_level = |level: SimdLevel| (level.name(), EngineRunner::new(Engine::Lanes, level));
        Self {
            lanes: SimdLevel::available().into_iter().map(at_level).collect(),
            board: EngineRunner::new(Engine::Bitboard, SimdLevel::default()),
            reference: EngineRunner::new(Engine::Reference, SimdLevel::default()),
        }
    }
}

/// Random full boards, of one size and rule, some after a swap. Returns how many games were won.
fn compare_batch(runners: &mut Runners, number: u64) -> usize {
    let rng = &mut StableRng::new(2005, number);
    let rule = rng.pick(&[OwnLinks::Block, OwnLinks::Cross]);
    let most = rng.pick(&[6, 8, 8, 10, 12, 12, 16, 26]);
    let [width, other] = [(); 2].map(|()| rng.between(4, most) as u8);
    let mut start = Board::new(width, rng.pick(&[width, other]), rule).unwrap();
    if rng.percent(25) {
        start.play((2, 1).into()).and_then(|()| start.swap()).unwrap();
    }
    let playouts = Playouts::new(Opening::new(start.clone()));
    let packed = random_games((0..BATCH).map(|_| (&playouts, StableRng::new(rng.word(), 0))));
    let list = |&game| {
        let moves = packed.batch().moves(game).skip(start.moves().len());
        Vec::from_iter(moves.map(|hole| playouts.opening.mirror(hole)))
    };
    let lists = Vec::from_iter(packed.batch().games.iter().map(list));

    let outcomes = playouts.opening.outcomes(&mut runners.board, &lists);
    for (level, lanes) in &mut runners.lanes {
        assert!(outcomes == playouts.opening.outcomes(lanes, &lists), "batch {number}, {level}");
    }
    if number.is_multiple_of(REFERENCE_SHARE) {
        let expected = playouts.opening.outcomes(&mut runners.reference, &lists);
        assert!(outcomes == expected, "batch {number}, reference");
    }
    let ends = outcomes
        .iter()
        .map(|outcome| if let Ok(Outcome::Won { at, .. }) = outcome { Some(*at) } else { None });
    if let Ok(Game { size, .. }) = Game::try_from(&start) {
        // Plain judging takes another way through the kernel.
        let cut = |(list, end): (&Vec<_>, Option<usize>)| {
            Game::new(size, list[..end.unwrap_or(list.len())].iter().copied())
        };
        let games = PackedGames::new(&Vec::from_iter(lists.iter().zip(ends.clone()).map(cut)));
        let expected = Vec::from_iter(ends.clone().map(|end| Verdict::from(end.is_some())));
        let mut verdicts = Vec::new();
        for (level, lanes) in &mut runners.lanes {
            lanes.judge(games.batch(), &mut verdicts);
            assert!(verdicts == expected, "batch {number}, {level}");
        }
    }
    ends.flatten().count()
}

/// The hash of each position of a random game, beside an independent one of 128 bits that the standard
/// library makes from its pegs and links.
fn hashes_of_game(number: u64) -> Vec<(u64, [u64; 2])> {
    let rng = &mut StableRng::new(2706, number);
    let most = rng.pick(&[5, 5, 5, 6, 6, 8, 8, 12, 24, 64]);
    let [width, height] = [(); 2].map(|()| rng.between(4, most) as u8);
    let rule = rng.pick(&[OwnLinks::Block, OwnLinks::Cross]);
    let mut board = Board::new(width, height, rule).unwrap();
    let mut hashes = Vec::new();
    while hashes.len() < 400
        && let mut moves = board.legal_moves()
        && let Some(hole) = moves.nth(rng.below(moves.len()))
    {
        board.play(hole).unwrap();
        if rng.percent(25) {
            // It is refused at any move but the second.
            let _ = board.swap();
        }
        let pegs = [Player::Black, Player::White].map(|player| board.pegs(player));
        let position = (width, height, rule, board.to_move(), pegs, Vec::from_iter(board.links()));
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        hashes.push((board.position_hash(), [0, 1].map(|half| hasher.hash_one((half, &position)))));
    }
    hashes
}

/// Sorting by either hash must put the same positions together.
fn compare_hashes(wanted: usize) {
    let mut hashes = Vec::new();
    let mut positions = 0;
    for first in (0..).step_by(50_000) {
        let earlier = hashes.len();
        hashes.par_extend((first..first + 50_000).into_par_iter().flat_map_iter(hashes_of_game));
        positions += hashes.len() - earlier;
        hashes.par_sort_unstable();
        hashes.dedup();
        if hashes.len() >= wanted {
            break;
        }
    }
    assert!(hashes.windows(2).all(|pair| pair[0].0 != pair[1].0), "two positions have one hash");
    hashes.par_sort_unstable_by_key(|&(_, position)| position);
    assert!(hashes.windows(2).all(|pair| pair[0].1 != pair[1].1), "a position has two hashes");
    println!("{positions} positions, of which {} differ, have that many hashes", hashes.len());
}

fn main() {
    let batches = 1000 * std::env::args().find_map(|word| word.parse().ok()).unwrap_or(1u64);
    let won: usize = (0..batches).into_par_iter().map_init(Runners::new, compare_batch).sum();
    let games = batches * BATCH as u64;
    let levels = Vec::from_iter(SimdLevel::available().into_iter().map(SimdLevel::name));
    println!(
        "{games} games agree with Board at {}, and {} with the reference; {won} were won",
        levels.join(", "),
        games / REFERENCE_SHARE
    );
    compare_hashes(10_000_000.min(games as usize));
}
