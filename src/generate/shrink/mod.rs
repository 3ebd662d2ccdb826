//! Shrinking. [`descend`] makes one thing smaller, and [`fewer_items`] drops things from a list.
//!
//! The submodules only propose smaller games. `contest_games` keeps to the contest's rules, and the
//! seeded test sets depend on its exact proposals. `sketch` works on any board.

pub mod contest_games;
pub mod sketch;

/// Moves to a variation of `best` for as long as one is better. `None` from `is_better`, which gets
/// the best so far and the variation, ends the search early.
pub fn descend<T>(
    mut best: T,
    variations: impl Fn(&T) -> Vec<T>,
    mut is_better: impl FnMut(&T, &T) -> Option<bool>,
) -> T {
    let mut resume_at = 0;
    'search: loop {
        let mut others = variations(&best);
        // Going on from the last success spares the variations that have just failed.
        resume_at = others.len().min(resume_at);
        for index in (resume_at..others.len()).chain(0..resume_at) {
            let Some(is_better) = is_better(&best, &others[index]) else { break };
            if is_better {
                resume_at = index;
                best = others.swap_remove(index);
                continue 'search;
            }
        }
        return best;
    }
}

/// Drops ever shorter runs of items, from the end, for as long as the rest are wanted. One item at
/// least stays. `None` from `is_wanted` ends the search early.
pub fn fewer_items<T: Clone>(
    mut items: Vec<T>,
    mut is_wanted: impl FnMut(&[T]) -> Option<bool>,
) -> Vec<T> {
    let mut run = items.len();
    while run > 1 {
        run = run.div_ceil(2);
        for end in (1..=items.len()).rev().step_by(run) {
            let fewer = [&items[..end.saturating_sub(run)], &items[end..]].concat();
            match if fewer.is_empty() { Some(false) } else { is_wanted(&fewer) } {
                Some(true) => items = fewer,
                Some(false) => {}
                None => return items,
            }
        }
    }
    items
}
