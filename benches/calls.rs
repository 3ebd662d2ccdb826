//! Prints the seconds that one call of the library takes, for `python_module.py` to compare with.
//!
//! usage: calls judge SUITE | calls playouts COUNT

use std::time::Instant;

use twixt_judge::{Board, Judge, OwnLinks};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words = Vec::from_iter(std::env::args().skip(1));
    let judge = Judge::new().threads(1);
    let start = Instant::now();
    match &words[..] {
        [call, suite, ..] if call == "judge" => {
            let mut verdicts = Vec::new();
            judge.suite(std::fs::File::open(suite)?, |verdict| verdicts.push(verdict))?;
        }
        [call, count, ..] if call == "playouts" => {
            let board = Board::new(24, 24, OwnLinks::Block)?;
            std::hint::black_box(judge.playouts(&board, count.parse()?, 1));
        }
        // `cargo bench` starts every benchmark, and this one has nothing to do by itself.
        _ => return Ok(()),
    }
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
