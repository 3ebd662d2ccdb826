//! Both games played from their rules, with no theory. The closed forms are tested against this.

use std::collections::HashMap;
use std::hash::Hash;
use std::num::Wrapping;

/// Games with more positions than this are refused.
pub const MAX_POSITIONS: u64 = 100_000;

/// Whether the player to move wins: some move must leave the opponent a lost position.
fn wins<P: Clone + Eq + Hash>(start: P, moves: impl Fn(&P) -> Vec<P>) -> bool {
    let mut known: HashMap<P, bool> = HashMap::new();
    let mut line = vec![start.clone()];
    while let Some(position) = line.last() {
        let replies = moves(position);
        let has_winning_move = replies.iter().any(|reply| known.get(reply) == Some(&false));
        match replies.into_iter().find(|reply| !known.contains_key(reply)) {
            Some(unknown) if !has_winning_move => line.push(unknown),
            _ => known.extend(line.pop().map(|position| (position, has_winning_move))),
        }
    }
    known[&start]
}

/// Whether the first player wins with a token on the first of `cells` cells.
pub fn race(cells: u64, steps: &[u64]) -> Option<bool> {
    let moves = |&cell: &u64| {
        steps.iter().filter(|&&step| step <= cells - cell).map(|step| cell + step).collect()
    };
    (cells <= MAX_POSITIONS).then(|| wins(1, moves))
}

/// The counters of a shooting range, in the order that they are filled.
pub fn draws(k: u64, seed: [u64; 3]) -> impl Iterator<Item = u64> {
    let [mut a, mut b, mut c] = seed.map(Wrapping);
    std::iter::repeat_with(move || {
        a <<= 19;
        a += b + c;
        a <<= 26;
        c += a + Wrapping(81);
        a ^= c;
        b -= 1;
        a <<= 7;
        a >>= ((b.0 ^ c.0 ^ 1145) & 14) as usize;
        c *= a;
        b += c;
        a |= b;
        a ^= b & c;
        a.0 % (k + 1)
    })
}

/// The counters after 1 is added to `cell`, unless the carry would leave the row.
pub fn add_one(k: u64, columns: usize, counters: &[u64], cell: usize) -> Option<Vec<u64>> {
    let mut counters = counters.to_vec();
    let row_end = (cell / columns + 1) * columns;
    for counter in &mut counters[cell..row_end] {
        if *counter < k {
            *counter += 1;
            return Some(counters);
        }
        *counter = 0;
    }
    None
}

/// Whether the first player wins from these counters, given row by row.
pub fn shoot(k: u64, columns: usize, counters: &[u64]) -> bool {
    wins(counters.to_vec(), |counters| {
        (0..counters.len()).filter_map(|cell| add_one(k, columns, counters, cell)).collect()
    })
}
