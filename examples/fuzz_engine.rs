//! Finds a bug in a toy engine, shrinks the game that shows it, and draws that game.

use twixt_judge::{Board, Game, Hole};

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

fn shows_bug(game: &Game) -> bool {
    let board = Board::try_from(game).expect("the kit makes only legal games");
    toy_link_count(&game.moves) != board.links().count()
}

/// A real fuzzer would choose the bytes. Here they come from a simple generator.
fn find_bug(mut state: u64) -> Game {
    let mut byte = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 56) as u8
    };
    let mut games = std::iter::repeat_with(|| Game::from_bytes(&[(); 200].map(|()| byte())));
    games.find(shows_bug).expect("the games never end").shrink(shows_bug)
}

fn main() {
    let game = find_bug(1);
    println!("{game}\n\n{}", game.picture());
}

#[test]
fn the_bug_is_found_and_shrunk_to_eight_moves_at_most() {
    assert!((0..200).map(find_bug).all(|game| shows_bug(&game) && game.moves.len() <= 8));
}
