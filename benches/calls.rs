//! Prints the seconds that a call of the library takes, for `python_module.py` to compare with its own.
//!
//! usage: cargo bench --bench calls -- (judge SUITE | playouts COUNT)

use std::hint::black_box;
use std::time::Instant;

use twixt_judge::{Board, Judge, OwnLinks};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words = Vec::from_iter(std::env::args().skip(1));
    let judge = Judge::new().threads(1);
    let empty = Board::new(24, 24, OwnLinks::Block)?;
    let start = Instant::now();
    match &words[..] {
        [call, suite, ..] if call == "judge" => {
            let mut verdicts = Vec::new();
            judge.suite(std::fs::File::open(suite)?, |verdict| verdicts.push(verdict))?;
        }
        [call, count, ..] if call == "playouts" => {
            black_box(judge.playouts(&empty, count.parse()?, 1));
        }
        _ => return Err("expected `judge SUITE` or `playouts COUNT`".into()),
    }
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
