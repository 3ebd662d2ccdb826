//! Prints the seconds that some calls of the library take, for the report's scripts to compare.
//!
//! usage: calls judge SUITE | calls playouts COUNT | calls WORK COUNT
//!
//! WORK is `play`, `pick`, `search`, `links` or `one-playout`. It prints the seconds for one step of
//! that work. Only the public API is used, so that this builds against an earlier version too.

use std::hint::black_box;
use std::time::Instant;

use twixt_judge::{Board, Hole, Judge, OwnLinks};

/// Does something with one game, from an empty board, and returns how many steps that was.
type Work = fn(&Judge, Board, &[Hole]) -> usize;

fn play(_: &Judge, mut board: Board, game: &[Hole]) -> usize {
    game.iter().for_each(|&hole| board.play(hole).unwrap());
    black_box(&board).moves().len()
}

/// Picks each move from among the legal ones, as a random player does.
fn pick(_: &Judge, mut board: Board, game: &[Hole]) -> usize {
    for hole in game {
        let mut moves = board.legal_moves();
        let index = (usize::from(hole.x) * 24 + usize::from(hole.y)) * moves.len() / (24 * 24);
        let Some(picked) = moves.nth(index) else { break };
        board.play(picked).unwrap();
    }
    board.moves().len()
}

/// Tries every move a third of the way through the game, with the hash for a transposition table.
fn search(_: &Judge, mut board: Board, game: &[Hole]) -> usize {
    game[..game.len() / 3].iter().for_each(|&hole| board.play(hole).unwrap());
    let nodes = board.legal_moves().map(|hole| {
        board.play(hole).unwrap();
        black_box(board.position_hash());
        board.undo()
    });
    nodes.flatten().count()
}

/// Reads every link after each move, as a differential fuzzer does.
fn links(_: &Judge, mut board: Board, game: &[Hole]) -> usize {
    for &hole in game {
        board.play(hole).unwrap();
        black_box(board.links().map(|link| usize::from(link.ends()[1].y)).sum::<usize>());
    }
    game.len()
}

fn one_playout(judge: &Judge, board: Board, game: &[Hole]) -> usize {
    black_box(judge.playouts(&board, 1, game.len() as u64 + u64::from(game[0].x)));
    1
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words = Vec::from_iter(std::env::args().skip(1));
    // `cargo bench` starts every benchmark, and this one has nothing to do by itself.
    let [call, argument, ..] = &words[..] else { return Ok(()) };
    let judge = Judge::new().threads(1);
    let empty = Board::new(24, 24, OwnLinks::Block)?;
    let games = judge.random_games(&empty, 0..400, 1);
    let repeat = |work: Work, count: usize| -> usize {
        games.iter().cycle().take(count).map(|game| work(&judge, empty.clone(), game)).sum()
    };
    let start = Instant::now();
    let steps = match call.as_str() {
        "judge" => {
            let mut verdicts = Vec::new();
            judge
                .suite(std::fs::File::open(argument)?, |verdict| verdicts.push(verdict))
                .map(|_| 1)?
        }
        "playouts" => {
            black_box(judge.playouts(&empty, argument.parse()?, 1));
            1
        }
        "play" => repeat(play, argument.parse()?),
        "pick" => repeat(pick, argument.parse()?),
        "search" => repeat(search, argument.parse()?),
        "links" => repeat(links, argument.parse()?),
        "one-playout" => repeat(one_playout, argument.parse()?),
        _ => return Ok(()),
    };
    println!("{}", start.elapsed().as_secs_f64() / steps as f64);
    Ok(())
}
