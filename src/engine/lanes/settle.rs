//! Stage 3: which of the attempted links exist.
//!
//! In: the attempts, and their order at each crossing. Out: for each row, a plane for each of the
//! four forward directions.
//!
//! ```text
//! made = attempted, and every row is due
//! while some row is due:
//!     made[link] = attempted[link], and no crosser is both made and earlier
//!     if that changed anywhere in the row, it is due again, and so are the rows beside it
//! ```
//!
//! A link exists exactly when no crosser that was attempted earlier exists. That rule is applied
//! until nothing changes, which is a fixed-point iteration. Say that A comes first and crosses B, which
//! crosses a later C:
//!
//! ```text
//!                    A  B  C
//! all attempts       1  1  1
//! visiting C, B, A   1  0  0    C saw B, which had not been refused yet
//! B changed          1  0  1    so its crossers are visited again
//! ```
//!
//! It always ends, because a link depends only on earlier ones. How soon depends on the games, so
//! the sweeps are never capped.

use fearless_simd::Simd;

use super::layout::COLUMNS;
use super::planes::Plane;
use super::rows::Rows;
use super::survey::Survey;
use super::tables::{Lookup, link_order, unroll};
use crate::game::Direction;
use crate::game::crossing::{CROSSERS, Crosser};

/// With `OWN_CROSS`, a player's own links do not block.
#[inline(never)]
pub fn settle<S: Simd, V: Plane<S>, const OWN_CROSS: bool>(
    simd: S,
    survey: &Survey<V>,
    links: &mut Rows<[V; 4]>,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let side = survey.pegs.len();
            links.resize(side);
            links.copy_from_slice(&survey.attempted);
            // No forward link starts in the last row.
            links[side - 1] = [V::splat(simd, 0); 4];
            let rows = u64::MAX >> (COLUMNS - (side - 1));

            let mut due = rows;
            let mut is_upwards = true;
            while due != 0 {
                let mut changed = 0;
                let mut unvisited = due;
                while unvisited != 0 {
                    let x = if is_upwards { unvisited.trailing_zeros() } else { unvisited.ilog2() };
                    unvisited ^= 1 << x;
                    let has_changed =
                        decide_row::<S, V, OWN_CROSS>(simd, survey, links, x as usize);
                    changed |= u64::from(has_changed) << x;
                }
                // A row that was visited just after its neighbour changed has seen that already.
                let [behind, ahead] = if is_upwards {
                    [changed >> 1, changed << 1]
                } else {
                    [changed << 1, changed >> 1]
                };
                due = (changed | behind | ahead & !due) & rows;
                is_upwards = !is_upwards;
            }
        },
    );
}

/// Applies the rule to the links that start in row `x`, and returns whether any changed.
#[inline(always)]
fn decide_row<S: Simd, V: Plane<S>, const OWN_CROSS: bool>(
    simd: S,
    survey: &Survey<V>,
    links: &mut Rows<[V; 4]>,
    x: usize,
) -> bool {
    let order = survey.link_order.band(x);
    let black = survey.black.band(x);
    let around = links.band(x);
    let mut row = *around.row(0);
    let mut changed = V::splat(simd, 0);
    unroll!(LINK in 0..4 => {
        // The blockers whose order is stored in their own column are gathered by that column, and shifted once.
        let mut blocked_from = [V::splat(simd, 0); 7];
        let mut blocked = V::splat(simd, 0);
        unroll!(ENTRY in 0..9 => {
            const CROSSER: Crosser = CROSSERS[LINK][ENTRY];
            const AT: Lookup = link_order(Direction::from_index(LINK), CROSSER);
            let crossers = if CROSSER.start.x == 0 { &row } else { around.row(CROSSER.start.x) };
            let mut exists = crossers[CROSSER.direction.index()];
            if OWN_CROSS {
                exists &= black.row(0).look(-CROSSER.start.y) ^ *black.row(CROSSER.start.x);
            }
            let stored = order.row(AT.hole.x)[AT.slot];
            match AT.inverted {
                true => blocked |= exists.look(CROSSER.start.y) & !stored,
                false => blocked_from[(CROSSER.start.y + 3) as usize] |= exists & stored,
            }
        });
        for (along, blockers) in (-3..).zip(blocked_from) {
            blocked |= blockers.look(along);
        }
        let made = survey.attempted[x][LINK] & !blocked;
        changed |= made ^ row[LINK];
        row[LINK] = made;
    });
    links[x] = row;
    changed.is_any_set()
}
