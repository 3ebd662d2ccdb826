//! The tests for a contest. Changing anything here changes them, and so needs a new catalogue.
//!
//! Most games are made by [`climb`]: a generated game is changed a peg or two at a time, towards
//! the [`facts`] that the set still lacks. The [`extremes`] are built directly.

mod analysis;
mod byte_limits;
mod climb;
mod extremes;
mod facts;

use std::sync::mpsc;
use std::thread;

use self::climb::{ClimbGoal, Climber, Starts};
use self::facts::*;
use super::case::GameCase;
use crate::common::threads::Threads;
use crate::engine::rng::StableRng;
use crate::game::text::PAIRS_PER_LINE;
use crate::game::{CONTEST_DATASETS, CONTEST_MOVES, Game};
use crate::generate::{Generator, Shape};
use crate::tools::problems::coverage::{Coverage, FactKind};
use crate::tools::problems::{ContestFile, TestSet};

/// This many games are made side by side, whatever the number of threads.
const GAMES_PER_BATCH: usize = 2;

#[derive(Clone, Copy)]
enum FileRecipe {
    Sample,
    /// The facts to favour, the shape to start from, the sizes in turn, and how many are won.
    Covering(&'static [FactKind], Shape, &'static [u8], usize),
    /// As `Covering`, from long games on the largest board whose chains keep to an edge.
    AlongEdges(&'static [FactKind], usize),
    Built(fn(&mut StableRng) -> Vec<Game>),
}

/// The name, the number of files, how they are made, and what they are for.
type FileKind = (&'static str, usize, FileRecipe, &'static str);

const EVERY_SIZE: [u8; 20] =
    [4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 20, 19, 4];

const FILES: [FileKind; 14] = {
    use FileRecipe::*;
    use Shape::*;
    [
        ("sample", 1, Sample, "The statement's sample."),
        ("small", 1, Covering(&[], Mixed, &[4, 4, 5], 10), "Games on the two smallest boards."),
        (
            "crossings",
            4,
            Covering(&[CROSSING], Mixed, &[7, 8, 9, 10, 12], 8),
            "One crossing alone makes or breaks each win.",
        ),
        (
            "crossings-at-edges",
            5,
            Covering(&[CROSSING_AT_EDGE], Mixed, &[5, 6, 7, 8], 6),
            "The deciding crossing is beside an edge.",
        ),
        (
            "edges-and-corners",
            3,
            Covering(&[LINK, STEP, LAST_PEG], Mixed, &[5, 6, 7, 9, 11], 13),
            "The chain needs links along the edges and beside the corners.",
        ),
        (
            "touching-and-parallel",
            2,
            Covering(&[NEIGHBOUR, UNLINKED], Mixed, &[8, 10, 12], 13),
            "The chain needs links that pass close to others.",
        ),
        (
            "pegs-with-many-links",
            1,
            Covering(&[FAN, SIBLING], Mixed, &[8, 10, 12], 16),
            "The chain needs links that leave a busy peg.",
        ),
        (
            "every-size",
            2,
            Covering(&[SIZE, GAP], Winding, &EVERY_SIZE, 10),
            "A game for every N, with chains that double back.",
        ),
        (
            "large-then-small",
            1,
            Covering(&[HOLE], Longest, &[20, 4, 19, 6, 20, 9], 10),
            "Small boards follow large ones, against leftover state.",
        ),
        (
            "largest-board-edges",
            1,
            AlongEdges(&[WRAP], 4),
            "Pegs lie where a read past the edge would land.",
        ),
        (
            "every-limit",
            1,
            Covering(&[HOLE, OFF_BOARD], Longest, &[20], 14),
            "The largest board and the most moves.",
        ),
        (
            "byte-limits",
            1,
            Built(byte_limits::games),
            "The link or the move whose number is at the limit of a byte decides.",
        ),
        (
            "capacities",
            1,
            Built(extremes::capacities),
            "The last link, peg or step of very many decides, or a link that would wrap round the board.",
        ),
        (
            "most-links-and-paths",
            1,
            Built(extremes::most_links_and_paths),
            "Very many links or routes, against small arrays and searches that try each route.",
        ),
    ]
};

/// The datasets from this file on have these numbers of pairs a line, in turn.
const FIRST_WITH_OTHER_LAYOUTS: u64 = 17;
const PAIRS_PER_LINE_IN_TURN: [usize; 5] = [*CONTEST_MOVES.end(), 1, *CONTEST_MOVES.end(), 7, 40];

/// A file as far as it can be made without the files before it.
enum Prepared {
    Finished(Vec<Game>),
    ToClimb(&'static [FactKind], Vec<Starts>),
}

fn prepare(recipe: FileRecipe, rng: &mut StableRng) -> Prepared {
    match recipe {
        FileRecipe::Sample => Prepared::Finished(sample()),
        FileRecipe::Built(build) => Prepared::Finished(build(rng)),
        FileRecipe::AlongEdges(focus, wins) => {
            let starts = answers(wins, rng)
                .into_iter()
                .map(|is_won| Starts::new(None, is_won, StableRng::new(rng.word(), 0)));
            Prepared::ToClimb(focus, starts.collect())
        }
        FileRecipe::Covering(focus, shape, sizes, wins) => {
            let starts = sizes.iter().cycle().zip(answers(wins, rng)).map(|(&size, is_won)| {
                let generator = Generator::new(rng.word()).shape(shape).sizes(size..=size);
                let generator = generator.expect("the sizes are valid");
                Starts::new(Some(&generator), is_won, StableRng::new(rng.word(), 0))
            });
            Prepared::ToClimb(focus, starts.collect())
        }
    }
}

pub fn files(seed: u64, threads: &Threads) -> TestSet<'_> {
    let files = FILES.into_iter().flat_map(|kind| std::iter::repeat_n(kind, kind.1)).zip(0..);
    let prepare = move |recipe, number| prepare(recipe, &mut StableRng::new(seed, number));
    // Two climbs seldom end together, and another thread prepares files in the time between. If
    // there is no such thread, the channel closes and each file is prepared in its turn.
    let (sender, prepared) = mpsc::sync_channel(1);
    let mut ahead = files.clone().map(move |((_, _, recipe, _), number)| prepare(recipe, number));
    let prepare_all = move || ahead.try_for_each(|file| sender.send(file)).is_ok();
    let _ = Some(prepare_all)
        .filter(|_| threads.count() > 1)
        .map(|work| thread::Builder::new().spawn(work));

    let mut coverage = Coverage::default();
    Box::new(files.map(move |((name, _, recipe, purpose), number)| {
        let games = match prepared.recv().unwrap_or_else(|_| prepare(recipe, number)) {
            Prepared::Finished(games) => games,
            Prepared::ToClimb(focus, starts) => cover(&mut coverage, focus, &starts, threads),
        };
        let has_other_layouts = number >= FIRST_WITH_OTHER_LAYOUTS;
        let case = |(game, pairs): (Game, usize)| {
            let answer = game.answer().expect("the games are legal");
            (
                GameCase::laid_out(game, if has_other_layouts { pairs } else { PAIRS_PER_LINE }),
                answer,
            )
        };
        let cases = games.into_iter().zip(PAIRS_PER_LINE_IN_TURN.into_iter().cycle()).map(case);
        ContestFile { name: name.into(), purpose, cases: cases.collect() }
    }))
}

fn answers(wins: usize, rng: &mut StableRng) -> Vec<bool> {
    let mut answers = Vec::from_iter((0..CONTEST_DATASETS).map(|index| index < wins));
    rng.shuffle(&mut answers);
    answers
}

/// A game from each of `starts`.
fn cover(
    coverage: &mut Coverage,
    focus: &[FactKind],
    starts: &[Starts],
    threads: &Threads,
) -> Vec<Game> {
    let mut games = Vec::new();
    for batch in starts.chunks(GAMES_PER_BATCH) {
        let climbed = threads.map(batch, |starts| {
            Climber::new(ClimbGoal::Facts(coverage, focus), starts.is_won).climb(starts)
        });
        for (game, facts) in climbed {
            coverage.add(&facts);
            games.push(game);
        }
    }
    games
}

fn sample() -> Vec<Game> {
    vec![
        Game::new(4, [(0, 2), (2, 4), (4, 2), (3, 2), (2, 3)]),
        Game::new(4, [(0, 2), (2, 4), (4, 2), (3, 2), (2, 1)]),
        Game::new(
            7,
            [
                (0, 3),
                (6, 5),
                (3, 2),
                (5, 7),
                (7, 2),
                (4, 4),
                (5, 3),
                (5, 2),
                (4, 5),
                (4, 0),
                (2, 4),
            ],
        ),
    ]
}
