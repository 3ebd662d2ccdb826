//! Shrinking. [`descend`] makes one thing smaller, and [`fewer_items`] drops things from a list.
//!
//! The submodules only propose smaller games. `contest_games` keeps to the contest's rules, and the
//! seeded test sets depend on its exact proposals. `sketch` works on any board.

pub mod contest_games;
mod variations;

use super::sketch::Sketch;
use crate::game::Board;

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

impl Board {
    /// A position with few moves for which `is_wanted` is true, found by dropping moves for as long
    /// as it stays true. If no smaller one is wanted, that is this one.
    ///
    /// The size, the rule and the first `kept` moves stay as they are. `is_wanted` sees only
    /// positions that legal moves reach, and the result depends only on its answers.
    ///
    /// ```
    /// use twixt_judge::{Board, OwnLinks};
    ///
    /// let bytes = Vec::from_iter((0..400u32).map(|index| (index * index / 7) as u8));
    /// let board = Board::from_bytes(&Board::new(12, 20, OwnLinks::Cross)?, None, &bytes);
    /// let has_refusal = |board: &Board| !board.blocked_links().is_empty();
    /// assert!(has_refusal(&board) && board.moves().len() > 50);
    /// assert!(board.shrink(0, has_refusal).moves().len() <= 7);
    /// # Ok::<(), twixt_judge::BoardSizeError>(())
    /// ```
    #[must_use]
    pub fn shrink(&self, kept: usize, mut is_wanted: impl FnMut(&Self) -> bool) -> Self {
        let is_better = |best: &Sketch, other: &Sketch| {
            Some(
                other.weight() < best.weight()
                    && other.play().is_some_and(|board| is_wanted(&board)),
            )
        };
        let smallest = descend(Sketch::of(self, kept), Sketch::with_fewer_pegs, is_better);
        let is_wanted =
            |_: &Sketch, other: &Sketch| Some(other.play().is_some_and(|board| is_wanted(&board)));
        let shortest = descend(smallest, Sketch::without_one_move, is_wanted);
        shortest.play().expect("it was played before")
    }
}
