//! A Monte-Carlo player against one that moves at random.

use twixt_judge::{Board, Hole, Judge, Outcome, OwnLinks, Player};

const PLAYOUTS_PER_MOVE: u64 = 256;

/// The move after which random games go best for the player who made it.
fn best_move(judge: &Judge, board: &mut Board, seed: u64) -> Option<Hole> {
    let mover = board.to_move();
    board.legal_moves().max_by_key(|&hole| {
        board.play(hole).expect("it is legal");
        let tally = judge.playouts(board, PLAYOUTS_PER_MOVE, seed);
        board.undo();
        2 * if mover == Player::Black { tally.black } else { tally.white } + tally.drawn
    })
}

fn random_move(board: &Board) -> Option<Hole> {
    let mut moves = board.legal_moves();
    moves.nth(board.position_hash() as usize % moves.len().max(1))
}

/// The two take turns at going first.
fn play_game(judge: &Judge, number: u64) -> (Board, Player) {
    let mut board = Board::new(8, 8, OwnLinks::Cross).expect("the size is valid");
    let searcher = [Player::Black, Player::White][number as usize % 2];
    while board.outcome() == Outcome::Open {
        let hole = if board.to_move() == searcher {
            best_move(judge, &mut board, number)
        } else {
            random_move(&board)
        };
        board.play(hole.expect("an open game has a move")).expect("it is legal");
    }
    (board, searcher)
}

fn count_wins(games: &[(Board, Player)]) -> usize {
    games.iter().filter(|(board, searcher)| board.winner() == Some(*searcher)).count()
}

fn main() {
    let judge = Judge::new();
    let games = Vec::from_iter((0..20).map(|number| play_game(&judge, number)));
    println!(
        "{}\nThe Monte-Carlo player won {} of 20 games.",
        games[0].0.picture(),
        count_wins(&games)
    );
}

#[test]
fn it_beats_the_random_player() {
    let judge = Judge::new();
    assert!(count_wins(&Vec::from_iter((0..10).map(|number| play_game(&judge, number)))) >= 9);
}
