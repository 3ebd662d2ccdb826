//! The rules, on positions that are drawn as pictures.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use super::crossing::CROSSERS;
use super::*;
use crate::engine::reference::{Reference, segments_cross};
use crate::generate::shapes::reserved_links::ReservedLinks;

/// Plays a picture: each number is a move, and y runs upwards.
fn position(rule: OwnLinks, picture: &str) -> Board {
    let rows: Vec<Vec<&str>> =
        picture.trim().lines().rev().map(|row| row.split_whitespace().collect()).collect();
    let mut board = Board::new(rows[0].len() as u8, rows.len() as u8, rule).unwrap();
    let mut moves = Vec::new();
    for (row, y) in rows.iter().zip(0..) {
        moves.extend(
            row.iter()
                .zip(0..)
                .filter_map(|(cell, x)| Some((cell.parse::<u8>().ok()?, Hole::new(x, y)))),
        );
    }
    moves.sort();
    moves.into_iter().for_each(|(_, hole)| board.play(hole).unwrap());
    board
}

fn links(board: &Board) -> Vec<String> {
    board.links().map(|link| link.to_string()).collect()
}

#[test]
fn the_table_and_the_masks_agree_with_geometry_for_every_pair_of_links() {
    let hole = Hole::new(10, 10);
    let mut crossings = 0;
    for direction in Directions::ALL {
        let tip = direction.offset();
        for (x, y) in (-7..=7).flat_map(|x| (-7..=7).map(move |y| (x, y))) {
            for other in Directions::FORWARD {
                let start = Offset::new(x, y);
                let end = Offset::new(x, y).plus(other.offset());
                let point = |offset: Offset| (offset.x.into(), offset.y.into());
                let crosses = segments_cross((0, 0), point(tip), point(start), point(end));
                crossings += usize::from(crosses);

                let entries = CROSSERS[direction.index()]
                    .iter()
                    .filter(|entry| (entry.start, entry.direction) == (start, other));
                assert_eq!(entries.count(), usize::from(crosses));

                let start = hole.shifted(start);
                let mut planned = ReservedLinks::default();
                planned.insert(start, other);
                assert_eq!(planned.crossed_by(hole, Directions::ALL).contains(direction), crosses);

                let blocks = |rule, mover| {
                    let mut cells = board::cells::Cells::default();
                    cells.restart(&[], [24, 24], rule);
                    cells.toggle_links(start, Directions(other.bit()), Player::White);
                    Directions(cells.surroundings(hole, mover).blocked).contains(direction)
                };
                assert_eq!(blocks(OwnLinks::Block, Player::White), crosses);
                assert_eq!(blocks(OwnLinks::Cross, Player::Black), crosses);
                assert!(!blocks(OwnLinks::Cross, Player::White));
            }
        }
    }
    assert_eq!(crossings, 72);
}

#[test]
fn own_links_block_or_cross_by_the_rule() {
    let picture = "
        . 2 4 6 .
        . . . . .
        . 5 . 3 .
        . 1 . 7 .
        . . . . .";
    let blocking = position(OwnLinks::Block, picture);
    assert_eq!(links(&blocking), ["(1, 1)-(3, 2)"]);
    assert_eq!(blocking.blocked_links()[0].link.to_string(), "(1, 2)-(3, 1)");
    assert_eq!(links(&position(OwnLinks::Cross, picture)), ["(1, 1)-(3, 2)", "(1, 2)-(3, 1)"]);
}

#[test]
fn white_wins_on_a_rectangle() {
    let board = position(
        OwnLinks::Block,
        "
        . . 2 . . . .
        1 . . . . . .
        3 . . 6 . . .
        5 . . . . . .
        . . . . 4 . .",
    );
    assert_eq!(board.winner(), Some(Player::White));
    assert_eq!(board.winning_path().unwrap(), [(4, 0), (3, 2), (2, 4)].map(Hole::from));
    assert_eq!(
        board.clone().play(Hole::new(1, 1)),
        Err(IllegalMove::GameOver { winner: Player::White, won_at: 6 })
    );
}

#[test]
fn a_refused_move_changes_nothing() {
    let mut board = Board::new(5, 6, OwnLinks::Block).unwrap();
    [(0, 2), (2, 5), (2, 3)].into_iter().for_each(|hole| board.play(hole.into()).unwrap());
    let before = (format!("{board:?}"), links(&board), board.to_move());
    for (hole, cause) in [
        ((5, 1), IllegalMove::OffBoard),
        ((65, 1), IllegalMove::OffBoard),
        ((4, 5), IllegalMove::Corner),
        ((4, 1), IllegalMove::OpponentsEndzone),
        ((2, 3), IllegalMove::Occupied { taken_at: 3 }),
    ] {
        assert_eq!(board.play(hole.into()), Err(cause));
        assert_eq!((format!("{board:?}"), links(&board), board.to_move()), before);
    }
}

#[test]
fn nothing_links_round_the_edge_of_the_largest_board() {
    let mut board = Board::new(64, 64, OwnLinks::Block).unwrap();
    for hole in [(0, 5), (10, 0), (63, 7), (12, 63), (62, 4), (11, 62), (1, 9), (9, 63)] {
        board.play(hole.into()).unwrap();
    }
    assert_eq!(links(&board), ["(9, 63)-(11, 62)"]);
}

#[test]
fn sides_are_from_3_to_64() {
    let is_valid = |(width, height)| Board::new(width, height, OwnLinks::Block).is_ok();
    assert_eq!([(3, 64), (2, 9), (9, 65), (0, 0)].map(is_valid), [true, false, false, false]);
}

#[test]
fn undo_restores_the_links_and_what_is_joined_to_an_endzone() {
    // Move 5 joins 1 and 3 to the left side, after which (6, 2) would win.
    let mut board = position(
        OwnLinks::Block,
        "
        . 2 4 . . . .
        . . . . . . .
        . . 1 . . . .
        5 . . . 3 . .
        . . . . . . .",
    );
    board.play(Hole::new(5, 4)).unwrap();
    assert!(board.would_win(Hole::new(6, 2)) && !board.would_win(Hole::new(6, 1)));
    assert_eq!([board.undo(), board.undo()], [(5, 4), (0, 1)].map(|hole| Some(hole.into())));
    assert_eq!(links(&board), ["(2, 2)-(4, 1)"]);
    assert!(!board.would_win(Hole::new(6, 2)));
}

#[test]
fn the_same_pegs_in_another_order_are_another_position() {
    let with =
        |rule, rows: &str| position(rule, &format!(". 2 4 6 .\n. . . . .\n{rows}\n. . . . ."));
    let orders = [". 5 . 3 .\n. 1 . 7 .", ". 7 . 1 .\n. 3 . 5 .", ". 1 . 7 .\n. 5 . 3 ."];
    let [first, same, other] = orders.map(|rows| with(OwnLinks::Block, rows));
    assert!(first == same && first.position_hash() == same.position_hash());
    assert!(first != other && first.position_hash() != other.position_hash());
    let hasher = RandomState::new();
    let hashes = [&first, &same, &other].map(|board| hasher.hash_one(board));
    assert!(hashes[0] == hashes[1] && hashes[0] != hashes[2]);
    assert_eq!(with(OwnLinks::Cross, orders[0]), with(OwnLinks::Cross, orders[2]));

    let empties = [
        (5, 5, OwnLinks::Block),
        (5, 6, OwnLinks::Block),
        (6, 5, OwnLinks::Block),
        (5, 5, OwnLinks::Cross),
    ];
    let [plain, others @ ..] =
        empties.map(|(width, height, rule)| Board::new(width, height, rule).unwrap());
    assert!(
        others
            .iter()
            .all(|other| *other != plain && other.position_hash() != plain.position_hash())
    );
}

#[test]
fn a_swap_mirrors_the_first_peg_and_can_be_undone() {
    let mut board = Board::new(8, 5, OwnLinks::Block).unwrap();
    assert_eq!(board.swap(), Err(IllegalMove::SwapOutOfTurn));
    for (first, result) in
        [((6, 1), Err(IllegalMove::OffBoard)), ((0, 2), Ok(())), ((2, 2), Ok(()))]
    {
        board.reset();
        board.play(first.into()).unwrap();
        let before = board.clone();
        assert_eq!(board.swap(), result);
        if result.is_ok() {
            let mirrored = Hole::new(first.1, first.0);
            assert_eq!(
                (board.peg(mirrored), board.to_move()),
                (Some(Player::White), Player::Black)
            );
            assert_eq!(
                (board.swap(), Game::try_from(&board).is_ok()),
                (Err(IllegalMove::SwapOutOfTurn), false)
            );
            assert_ne!(board.position_hash(), before.position_hash());
            assert!(board.picture().to_string().contains("○1"));
            if first == (2, 2) {
                assert_eq!(board.play(mirrored), Err(IllegalMove::Occupied { taken_at: 1 }));
            }
            assert_eq!(board.undo(), Some(mirrored));
        }
        assert!(board == before && !board.is_swapped());
    }
}

#[test]
fn a_player_can_be_shut_out_before_the_game_ends() {
    // Every chain of Black's would need a peg in the middle column, which White has filled.
    let mut board = position(
        OwnLinks::Block,
        "
        . . . . .
        5 . 2 . .
        3 . 4 . .
        1 . 6 . .
        . . . . .",
    );
    assert_eq!((board.outcome(), board.can_connect(Player::Black)), (Outcome::Open, false));
    board.undo();
    assert!(board.can_connect(Player::Black));
    let mut narrow = position(OwnLinks::Block, ". . .\n1 2 3\n. 4 .");
    assert_eq!([Player::Black, Player::White].map(|player| narrow.can_connect(player)), [false; 2]);
    assert_eq!((narrow.outcome(), narrow.legal_moves().len()), (Outcome::Drawn { at: 4 }, 0));
    narrow.undo();
    assert_eq!(Vec::from_iter(narrow.legal_moves()), [(1, 0), (1, 2)].map(Hole::from));
}

#[test]
fn legal_moves_can_be_skipped_and_counted() {
    let board = position(OwnLinks::Block, ". 2 . .\n. 1 . .\n. 4 3 .\n. . . .");
    let all = [(0, 1), (0, 2), (2, 2), (3, 1), (3, 2)].map(Hole::from);
    for skipped in 0..=all.len() + 1 {
        let mut moves = board.legal_moves();
        assert_eq!(moves.nth(skipped).as_ref(), all.get(skipped));
        let rest = all.get(skipped + 1..).unwrap_or_default();
        assert_eq!((moves.len(), Vec::from_iter(moves).as_slice()), (rest.len(), rest));
    }
}

/// The number of games of length `depth`, and how many of them are won.
fn perft(board: &mut Board, depth: usize) -> [u64; 2] {
    if depth == 0 {
        return [1, board.winner().is_some().into()];
    }
    board.legal_moves().fold([0, 0], |[games, won], hole| {
        board.play(hole).unwrap();
        let below = perft(board, depth - 1);
        board.undo();
        [games + below[0], won + below[1]]
    })
}

/// The pegs and the links, which on one board with no swap are all of a position.
type PegsAndLinks = ([Vec<Hole>; 2], Vec<Link>);

/// Notes each position within `depth` moves. A position that is met again is checked, and not searched.
fn collect_hashes(board: &mut Board, depth: usize, seen: &mut HashMap<PegsAndLinks, u64>) {
    let pegs = [Player::Black, Player::White].map(|player| Vec::from_iter(board.pegs(player)));
    let hash = board.position_hash();
    match seen.insert((pegs, board.links().collect()), hash) {
        Some(earlier) => assert_eq!(hash, earlier, "{board:?}"),
        None if depth == 0 => {}
        None => board.legal_moves().for_each(|hole| {
            board.play(hole).unwrap();
            collect_hashes(board, depth - 1, seen);
            board.undo();
        }),
    }
}

#[test]
fn the_positions_of_the_perft_table_share_a_hash_only_if_they_are_equal() {
    let mut hashes = Vec::new();
    for (side, depth) in [(4, 7), (5, 6), (6, 4)] {
        let mut seen = HashMap::new();
        collect_hashes(&mut Board::new(side, side, OwnLinks::Block).unwrap(), depth, &mut seen);
        hashes.extend(seen.into_values());
    }
    hashes.sort_unstable();
    assert!(hashes.len() > 200_000 && hashes.windows(2).all(|pair| pair[0] != pair[1]));
}

fn reference_perft(reference: &Reference, side: u8, depth: usize) -> [u64; 2] {
    if depth == 0 {
        return [1, reference.winner().is_some().into()];
    }
    (0..side * side).fold([0, 0], |[games, won], index| {
        let mut next = reference.clone();
        let below = next
            .play(Hole::new(index / side, index % side))
            .map_or([0, 0], |()| reference_perft(&next, side, depth - 1));
        [games + below[0], won + below[1]]
    })
}

/// These are the counts in docs/library.md.
#[test]
fn perft_counts_match_the_reference_engine() {
    let table = include_str!("../../docs/library.md");
    for (side, depths) in [(4, 1..=7), (5, 1..=6), (6, 1..=4)] {
        let counts = depths.map(|depth| {
            let counts = perft(&mut Board::new(side, side, OwnLinks::Block).unwrap(), depth);
            assert_eq!(
                counts,
                reference_perft(&Reference::new(side, side, OwnLinks::Block), side, depth)
            );
            if counts[1] > 0 {
                format!("{} ({})", counts[0], counts[1])
            } else {
                counts[0].to_string()
            }
        });
        let row = format!("| {side}×{side} | {} |", Vec::from_iter(counts).join(" | "));
        assert!(table.contains(&row), "{row}");
    }
}

/// The cells are compared whole, since a stale endzone flag shows in play only by chance.
#[test]
fn undo_restores_every_cell_at_every_depth_of_a_full_game() {
    /// Boards are kept for this many depths at a time, to bound the memory.
    const DEPTHS: usize = 128;
    for (rule, seed) in [(OwnLinks::Block, 1), (OwnLinks::Cross, 2)] {
        let empty = Board::new(MAX_SIDE, MAX_SIDE, rule).unwrap();
        let mut board = empty.clone();
        let mut free = Vec::from_iter(board.holes());
        crate::engine::rng::StableRng::new(seed, 0).shuffle(&mut free);
        while let Some(index) =
            free.iter().rposition(|&hole| board.is_legal(hole) && !board.would_win(hole))
        {
            board.play(free.remove(index)).unwrap();
        }
        board.legal_moves().take(1).for_each(|hole| board.play(hole).unwrap());
        let moves = board.moves().to_vec();
        assert!(moves.len() > 3900, "{}", moves.len());

        for first in (0..moves.len()).step_by(DEPTHS).rev() {
            let mut replayed = empty.clone();
            let mut earlier = Vec::new();
            for (depth, &hole) in moves.iter().enumerate().take(first + DEPTHS) {
                earlier.extend((depth >= first).then(|| replayed.clone()));
                replayed.play(hole).unwrap();
            }
            for expected in earlier.iter().rev() {
                board.undo();
                let state = |board: &Board| {
                    (board.winner, board.to_move, board.key_sum, board.pegs.clone())
                };
                let is_same =
                    board.cells.is_same_as(&expected.cells) && state(&board) == state(expected);
                assert!(is_same, "{rule:?} at depth {}", expected.moves().len());
            }
        }
    }
}
