//! The greedy search that all shrinking is made of.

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
