//! A search of the whole game tree, with no theory. The formulas are tested against this.

use std::collections::HashMap;
use std::hash::Hash;

/// Games with more positions than this are refused.
pub const MAX_POSITIONS: u64 = 100_000;

/// Whether the player to move wins: some move must leave the opponent a lost position.
pub fn wins<P: Clone + Eq + Hash>(start: P, moves: impl Fn(&P) -> Vec<P>) -> bool {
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
