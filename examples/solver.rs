//! A contestant's solver to try `twixt stress` on. It uses nothing from this crate.
//!
//! With no argument it is right. With a number from 0 to 71, that entry of its crossing table is
//! left out, or with `moved` after the number, is off by one. With `late` after the number, it
//! says `yes` only if Black was not connected before the last move.

use std::collections::{HashMap, HashSet};

type Point = (i32, i32);

const KNIGHT: [Point; 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

fn add(a: Point, b: Point) -> Point {
    (a.0 + b.0, a.1 + b.1)
}

fn straddles(a: Point, b: Point, c: Point, d: Point) -> bool {
    let side = |p: Point| (b.0 - a.0) * (p.1 - a.1) - (b.1 - a.1) * (p.0 - a.0);
    side(c) * side(d) < 0
}

/// Each entry is a step from a new peg, and the ends of a link that blocks it.
fn crossing_table() -> Vec<(Point, Point, Point)> {
    let mut table = Vec::new();
    for step in KNIGHT {
        for from in (-4..=4).flat_map(|x| (-4..=4).map(move |y| (x, y))) {
            for to in KNIGHT[..4].iter().map(|&other| add(from, other)) {
                if straddles((0, 0), step, from, to) && straddles(from, to, (0, 0), step) {
                    table.push((step, from, to));
                }
            }
        }
    }
    table
}

fn black_wins(size: i32, moves: &[Point], table: &[(Point, Point, Point)]) -> bool {
    let mut colours = HashMap::new();
    let mut links = HashSet::new();
    for (turn, &peg) in moves.iter().enumerate() {
        colours.insert(peg, turn % 2);
        for step in
            KNIGHT.iter().copied().filter(|&step| colours.get(&add(peg, step)) == Some(&(turn % 2)))
        {
            if !table.iter().any(|&(own, from, to)| {
                own == step && links.contains(&(add(peg, from), add(peg, to)))
            }) {
                links.extend([(peg, add(peg, step)), (add(peg, step), peg)]);
            }
        }
    }
    let mut stack: Vec<Point> = moves.iter().copied().filter(|peg| peg.0 == 0).collect();
    let mut reached = HashSet::new();
    while let Some(peg) = stack.pop() {
        if reached.insert(peg) {
            stack.extend(
                KNIGHT
                    .iter()
                    .map(|&step| add(peg, step))
                    .filter(|&next| links.contains(&(peg, next))),
            );
        }
    }
    reached.iter().any(|peg| peg.0 == size)
}

fn main() {
    let mut table = crossing_table();
    if let Some(entry) = std::env::args().nth(1) {
        let (step, from, to) = table.remove(entry.parse().expect("an entry from 0 to 71"));
        if std::env::args().any(|word| word == "moved") {
            table.push((step, add(from, (0, 1)), add(to, (0, 1))));
        }
    }
    let input = std::io::read_to_string(std::io::stdin()).expect("text on standard input");
    let mut numbers = input.split_whitespace().map(|word| word.parse::<i32>().expect("a number"));
    let mut pair = || (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
    while let (size @ 1.., count) = pair() {
        let moves: Vec<Point> = (0..count).map(|_| pair()).collect();
        let is_late = std::env::args().any(|word| word == "late");
        let had_won = is_late && black_wins(size, &moves[..moves.len() - 1], &table);
        println!("{}", if black_wins(size, &moves, &table) && !had_won { "yes" } else { "no" });
    }
}
