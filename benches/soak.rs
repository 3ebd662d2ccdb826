//! Compares the lane engine with `Board` and with the reference on very many games.
//!
//! usage: cargo bench --bench soak -- [MILLIONS]

use rayon::prelude::*;
use twixt_judge::internals::engine::{Opening, Playouts, random_games};
use twixt_judge::internals::rng::StableRng;
use twixt_judge::{Board, Engine, Game, Judge, Outcome, OwnLinks};

const BATCH: usize = 1000;
/// The reference gets one batch in this many.
const REFERENCE_SHARE: u64 = 100;

/// Random full boards, of one size and rule, some after a swap. Returns how many games were won.
fn compare_batch([lanes, board, reference]: &[Judge; 3], number: u64) -> usize {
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

    let outcomes = lanes.outcomes(&start, &lists);
    assert!(outcomes == board.outcomes(&start, &lists), "batch {number}");
    assert!(
        !number.is_multiple_of(REFERENCE_SHARE) || outcomes == reference.outcomes(&start, &lists),
        "batch {number}"
    );
    let ends = outcomes
        .iter()
        .map(|outcome| if let Ok(Outcome::Won { at, .. }) = outcome { Some(*at) } else { None });
    if let Ok(Game { size, .. }) = Game::try_from(&start) {
        // Plain judging takes another way through the kernel.
        let cut = |(list, end): (&Vec<_>, Option<usize>)| {
            Game::new(size, list[..end.unwrap_or(list.len())].iter().copied())
        };
        let verdicts = lanes.games(&Vec::from_iter(lists.iter().zip(ends.clone()).map(cut)));
        assert!(
            verdicts.into_iter().eq(ends.clone().map(|end| Ok(end.is_some()))),
            "batch {number}"
        );
    }
    ends.flatten().count()
}

fn main() {
    let batches = 1000 * std::env::args().find_map(|word| word.parse().ok()).unwrap_or(1u64);
    let judges = [Engine::Lanes, Engine::Bitboard, Engine::Reference]
        .map(|engine| Judge::new().engine(engine).threads(1));
    let won: usize =
        (0..batches).into_par_iter().map(|number| compare_batch(&judges, number)).sum();
    let games = batches * BATCH as u64;
    println!(
        "{games} games agree with Board, and {} with the reference; {won} were won",
        games / REFERENCE_SHARE
    );
}
