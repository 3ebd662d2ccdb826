//! Compares the lane engine, at every SIMD level of this CPU, with `Board` and with the reference
//! on very many games.
//!
//! usage: cargo bench --bench soak -- [MILLIONS]

use rayon::prelude::*;
use twixt_judge::internals::engine::rng::StableRng;
use twixt_judge::internals::engine::simd::SimdLevel;
use twixt_judge::internals::engine::verdict::Verdict;
use twixt_judge::internals::engine::{EngineRunner, Opening, PackedGames, Playouts, random_games};
use twixt_judge::{Board, Engine, Game, Outcome, OwnLinks};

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
}
