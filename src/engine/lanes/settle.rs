//! Stage 3: an attempted link exists exactly when no crosser that was attempted earlier exists.
//!
//! The rule is applied until nothing changes. That always ends, because a link depends only on
//! earlier ones, but how soon depends on the games, so the sweeps are never capped.

use fearless_simd::Simd;

use super::Bits;
use super::grid::{Band, Grid, Worklist, middle, near, ones};
use super::survey::Survey;
use super::tables::{CROSSINGS_PER_HOLE, Lookup, link_order, unroll};
use crate::game::crossing::{CROSSERS, Crosser};
use crate::game::{Direction, Offset};

#[inline(never)]
pub fn settle<S: Simd, V: Bits<S>>(simd: S, survey: &Survey<V>, links: &mut Grid<[V; 4]>) {
    simd.vectorize(
        #[inline(always)]
        || {
            links.resize_with_blank_margin(survey.side());
            for x in 0..survey.side() {
                links.row_mut(x).copy_from_slice(survey.attempted.row(x));
            }
            Worklist::everything(survey.side()).run(
                #[inline(always)]
                |worklist, x, due| {
                    let (attempted, order) = (survey.attempted.band(x), survey.link_order.band(x));
                    let links = links.band_mut(x);
                    let mut changed = [0u64; 4];
                    for y in ones(due) {
                        let new = decide(*near(attempted, y, Offset::ZERO), order, links, y);
                        let old = std::mem::replace(middle(links, y), new);
                        unroll!(LINK in 0..4 => {
                            changed[LINK] |= u64::from((old[LINK] ^ new[LINK]).is_any_set()) << y;
                        });
                    }
                    schedule_crossers(worklist, x, changed);
                },
            );
        },
    );
}

#[inline(always)]
fn decide<S: Simd, V: Bits<S>>(
    attempted: [V; 4],
    order: &Band<[V; CROSSINGS_PER_HOLE]>,
    links: &Band<[V; 4]>,
    y: usize,
) -> [V; 4] {
    let mut made = attempted;
    unroll!(LINK in 0..4 => {
        unroll!(ENTRY in 0..9 => {
            const CROSSER: Crosser = CROSSERS[LINK][ENTRY];
            const AT: Lookup = link_order(Direction::from_index(LINK), CROSSER);
            let stored = near(order, y, AT.hole)[AT.slot];
            let is_earlier = if AT.inverted { !stored } else { stored };
            made[LINK] &= !(is_earlier & near(links, y, CROSSER.start)[CROSSER.direction.index()]);
        });
    });
    made
}

#[inline(always)]
fn schedule_crossers(worklist: &mut Worklist, x: usize, changed: [u64; 4]) {
    unroll!(LINK in 0..4 => {
        unroll!(ENTRY in 0..9 => {
            worklist.add(x, changed[LINK], CROSSERS[LINK][ENTRY].start);
        });
    });
}
