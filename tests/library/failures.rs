//! `Board::find_failure`, on engines with a bug each.

use std::panic::{AssertUnwindSafe, catch_unwind};

use twixt_judge::{Board, Hole, Link, OwnLinks, Player};

type Check<'a> = &'a dyn Fn(&Board) -> bool;

const STEPS: [(i32, i32); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// Whether an engine with a flat array finds a neighbour that is none, since a step off the end of
/// one line lands in the next. The lines run along y, or else along x.
fn wraps_round(board: &Board, is_along_y: bool) -> bool {
    let turned = |hole: Hole| if is_along_y { hole } else { Hole::new(hole.y, hole.x) };
    let length = i32::from(turned(Hole::new(board.width(), board.height())).y);
    board.moves().iter().any(|&peg| {
        STEPS.iter().any(|&(across, along)| {
            let (line, place) =
                (i32::from(turned(peg).x) + across, i32::from(turned(peg).y) + along);
            let index = line * length + place;
            let landed = || turned(Hole::new((index / length) as u8, (index % length) as u8));
            !(0..length).contains(&place) && index >= 0 && board.peg(landed()) == board.peg(peg)
        })
    })
}

/// The most links that any one move of the game made.
fn most_links_at_once(board: &Board) -> usize {
    let mut replayed = board.clone();
    replayed.reset();
    let made = board
        .moves()
        .iter()
        .map(|&hole| replayed.play(hole).map(|()| replayed.linked_to(hole).count()));
    made.flatten().max().unwrap_or(0)
}

#[test]
fn a_bug_at_the_edge_of_the_idle_pegs_shrinks_to_six_moves() {
    let squares = (5..=64).map(|side| (side, side, u64::from(side)));
    let seeds =
        (0..20).flat_map(|seed| [(24, 24, seed), (64, 64, seed), (7, 40, seed), (40, 7, seed)]);
    for (width, height, seed) in squares.chain(seeds) {
        for is_along_y in [true, false] {
            let start = Board::new(width, height, OwnLinks::Block).unwrap();
            let failure = start
                .find_failure(None, 1000, seed, |board| wraps_round(board, is_along_y))
                .unwrap();
            assert!(failure.moves().len() <= 6, "seed {seed}: {failure:?}");
        }
    }
}

#[test]
fn every_seed_has_a_last_move_that_makes_eight_links() {
    let start = Board::new(24, 24, OwnLinks::Block).unwrap();
    for seed in 0..20 {
        let is_eighth = |board: &Board| {
            board.moves().last().is_some_and(|&last| board.linked_to(last).count() == 8)
        };
        let failure = start.find_failure(None, 1000, seed, is_eighth).unwrap();
        assert!(most_links_at_once(&failure) == 8 && failure.moves().len() <= 18, "{failure:?}");
    }
}

#[test]
fn a_panic_is_shrunk_and_comes_again_with_the_line_of_its_game() {
    let start = Board::new(12, 12, OwnLinks::Cross).unwrap();
    for seed in 0..20 {
        // A smaller game that only fails the check must not take the place of one that panics.
        let mut has_panicked = false;
        let check = |board: &Board| {
            let was_panicking = has_panicked;
            has_panicked |= board.links().count() > 0;
            assert!(board.links().count() == 0, "a link");
            was_panicking
        };
        let cause =
            catch_unwind(AssertUnwindSafe(|| _ = start.find_failure(None, 1000, seed, check)));
        let message = cause.unwrap_err().downcast::<String>().unwrap();
        let line = message.strip_prefix("a link\nthe smallest game that panics: ").unwrap();
        let board: Board = line.parse().unwrap();
        assert!(board.links().count() == 1 && board.moves().len() <= 4, "{line}");
    }
}

/// These bugs played no part in the design of the shrinker.
#[test]
fn other_bugs_end_within_two_moves_of_their_least_size() {
    let misses_whites_own_crossings = |board: &Board| {
        let is_whites = |link: Link| board.peg(link.ends()[0]) == Some(Player::White);
        board.blocked_links().iter().any(|blocked| is_whites(blocked.link) && is_whites(blocked.by))
    };
    let keeps_five_bits_of_x = |board: &Board| {
        board
            .moves()
            .iter()
            .any(|peg| peg.x >= 32 && board.peg(Hole::new(peg.x - 32, peg.y)).is_some())
    };
    let makes_at_most_two_links = |board: &Board| most_links_at_once(board) > 2;
    let bugs: [(Check, u8, usize); 3] = [
        (&misses_whites_own_crossings, 24, 8),
        (&keeps_five_bits_of_x, 48, 2),
        (&makes_at_most_two_links, 24, 7),
    ];
    for (shows_bug, side, least) in bugs {
        let start = Board::new(side, side, OwnLinks::Block).unwrap();
        for seed in 0..20 {
            let failure = start.find_failure(None, 1000, seed, shows_bug).unwrap();
            assert!((least..=least + 2).contains(&failure.moves().len()), "{seed}: {failure:?}");
        }
    }
}
