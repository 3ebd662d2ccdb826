//! Finds a bug in a toy engine, shrinks the game that shows it, and draws that game.

use twixt_judge::{Board, Hole, OwnLinks};

/// The engine under test counts the links of a game. Its bug is that two links which cross at their
/// very middles do not block each other.
fn toy_link_count(moves: &[Hole]) -> usize {
    let point = |hole: Hole| (i32::from(hole.x), i32::from(hole.y));
    let side = |[a, b]: [(i32, i32); 2], p: (i32, i32)| {
        (b.0 - a.0) * (p.1 - a.1) - (b.1 - a.1) * (p.0 - a.0)
    };
    let middle = |[a, b]: [(i32, i32); 2]| (a.0 + b.0, a.1 + b.1);
    let splits = |link, [a, b]: [_; 2]| side(link, a) * side(link, b) < 0;
    let mut links = Vec::new();
    for (turn, &new) in moves.iter().enumerate() {
        for &old in moves[..turn].iter().skip(turn % 2).step_by(2) {
            let link = [new, old].map(point);
            let blocks = |&other: &_| {
                splits(link, other) && splits(other, link) && middle(link) != middle(other)
            };
            if ((link[0].0 - link[1].0) * (link[0].1 - link[1].1)).abs() == 2
                && !links.iter().any(blocks)
            {
                links.push(link);
            }
        }
    }
    links.len()
}

fn shows_bug(board: &Board) -> bool {
    toy_link_count(board.moves()) != board.links().count()
}

fn find_bug(seed: u64) -> Board {
    let start = Board::new(8, 8, OwnLinks::Block).expect("the size is allowed");
    start.find_failure(None, 1000, seed, shows_bug).expect("the toy engine has a bug")
}

fn main() {
    println!("{}", find_bug(1).picture());
}

#[test]
fn the_bug_is_found_and_shrunk_to_eight_moves_at_most() {
    assert!((0..200).map(find_bug).all(|board| shows_bug(&board) && board.moves().len() <= 8));
}
