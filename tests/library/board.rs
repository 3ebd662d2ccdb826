use twixt_judge::internals::engine::reference::segments_cross;
use twixt_judge::internals::game::crossing::CROSSERS;
use twixt_judge::internals::game::{Directions, LinkSet, Offset};
use twixt_judge::{Board, Hole, IllegalMove, OwnLinks, Player};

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
                let (start, end) = (Offset::new(x, y), Offset::new(x, y).plus(other.offset()));
                let point = |offset: Offset| (offset.x.into(), offset.y.into());
                let crosses = segments_cross((0, 0), point(tip), point(start), point(end));
                crossings += usize::from(crosses);

                let entries = CROSSERS[direction.index()]
                    .iter()
                    .filter(|entry| (entry.start, entry.direction) == (start, other));
                assert_eq!(entries.count(), usize::from(crosses));

                let mut set = LinkSet::default();
                set.insert(Hole::new((10 + x) as u8, (10 + y) as u8), other, Player::White);
                assert_eq!(set.blocks(hole, direction, Player::White, OwnLinks::Block), crosses);
                assert_eq!(set.blocks(hole, direction, Player::Black, OwnLinks::Cross), crosses);
                assert!(!set.blocks(hole, direction, Player::White, OwnLinks::Cross));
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
