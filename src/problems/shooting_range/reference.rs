//! The game played from its rules, with no theory. The formula is tested against this.

use std::num::Wrapping;

use crate::problems::search::wins;

/// The counters of a shooting range, in the order that they are filled.
pub fn draws(k: u64, seed: [u64; 3]) -> impl Iterator<Item = u64> {
    raw_draws(seed).map(move |draw| draw % (k + 1))
}

/// The numbers whose remainders are the counters.
pub fn raw_draws(seed: [u64; 3]) -> impl Iterator<Item = u64> {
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
        a.0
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_statements_worked_draw_is_the_real_one() {
        let second = raw_draws([1, 2, 3]).nth(1).unwrap();
        let statements = [
            include_str!("../../tools/problems/shooting_range/package/statement.txt"),
            include_str!("../../tools/problems/shooting_range/package/statement.tex"),
        ];
        assert!(statements.iter().all(|text| text.contains(&format!("a = {second}"))));
        assert!(draws(9, [1, 2, 3]).take(2).eq([3, 2]));
    }
}
