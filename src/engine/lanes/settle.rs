//! Stage 3: which of the attempted links exist.
//!
//! In: the attempts, and their order at each crossing. Out: a plane for each link.
//!
//! ```text
//! made = attempted, and every link is due
//! while some link is due:
//!     made[link] = attempted[link], and no crosser is both made and earlier
//!     if that changed in any game, its nine crossers are due
//! ```
//!
//! A link exists exactly when no crosser that was attempted earlier exists. That rule is applied
//! until nothing changes. Say that A comes first and crosses B, which crosses a later C:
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

use super::Bits;
use super::grid::{Band, Grid, MARGIN, SIDE, middle, near, ones};
use super::survey::{Pegs, Survey};
use super::tables::{CROSSINGS_PER_HOLE, Lookup, link_order, unroll};
use crate::game::crossing::CROSSERS;
use crate::game::{Direction, Offset};

/// The links that must be visited again: for each row and direction, a bit for each y.
type Worklist = [[u64; 4]; SIDE + 2 * MARGIN];

/// With `OWN_CROSS`, a player's own links do not block.
#[inline(never)]
pub fn settle<S: Simd, V: Bits<S>, const OWN_CROSS: bool>(
    simd: S,
    survey: &Survey<V>,
    links: &mut Grid<[V; 4]>,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let side = survey.side();
            links.resize_with_blank_margin(side);
            // Nearly every link changes in some game at first, so the first sweep keeps no list.
            // It starts where the survey ended, in rows that are still in cache.
            links.row_mut(side - 1).fill([V::splat(simd, 0); 4]);
            for x in 0..side - 1 {
                let row = SurveyedRow::<V, OWN_CROSS>::of(survey, x);
                let links = links.band_mut(x);
                for y in 0..side {
                    unroll!(LINK in 0..4 => {
                        middle(links, y)[LINK] = row.decide::<S, LINK, true>(links, y);
                    });
                }
            }

            let on_board = u64::MAX >> (SIDE - side);
            let mut worklist: Worklist = [[u64::MAX; 4]; _];
            for is_upwards in [false, true].into_iter().cycle() {
                let mut is_idle = true;
                for step in 0..side - 1 {
                    let x = if is_upwards { step } else { side - 2 - step };
                    let due = std::mem::take(&mut worklist[x % SIDE + MARGIN]);
                    if (due[0] | due[1] | due[2] | due[3]) & on_board == 0 {
                        continue;
                    }
                    is_idle = false;
                    let row = SurveyedRow::<V, OWN_CROSS>::of(survey, x);
                    let links = links.band_mut(x);
                    let mut changed = [0u64; 4];
                    unroll!(LINK in 0..4 => {
                        for y in ones(due[LINK] & on_board) {
                            let new = row.decide::<S, LINK, false>(links, y);
                            let old = std::mem::replace(&mut middle(links, y)[LINK], new);
                            changed[LINK] |= u64::from((old ^ new).is_any_set()) << y;
                        }
                    });
                    schedule_crossers(&mut worklist, x, changed);
                }
                if is_idle {
                    return;
                }
            }
        },
    );
}

/// What the survey found around one row.
struct SurveyedRow<'a, V, const OWN_CROSS: bool> {
    attempted: &'a Band<[V; 4]>,
    order: &'a Band<[V; CROSSINGS_PER_HOLE]>,
    pegs: &'a Band<Pegs<V>>,
}

impl<'a, V: Copy, const OWN_CROSS: bool> SurveyedRow<'a, V, OWN_CROSS> {
    #[inline(always)]
    fn of(survey: &'a Survey<V>, x: usize) -> Self {
        Self {
            attempted: survey.attempted.band(x),
            order: survey.link_order.band(x),
            pegs: survey.pegs.band(x),
        }
    }

    /// The games in which a link exists, given the other links as they now stand. In the `FIRST`
    /// sweep, those that it has yet to reach are taken to exist.
    #[inline(always)]
    fn decide<S: Simd, const LINK: usize, const FIRST: bool>(
        &self,
        links: &Band<[V; 4]>,
        y: usize,
    ) -> V
    where
        V: Bits<S>,
    {
        let mut made = near(self.attempted, y, Offset::ZERO)[LINK];
        unroll!(ENTRY in 0..9 => {
            let crosser = const { CROSSERS[LINK][ENTRY] };
            let at: Lookup = const { link_order(Direction::from_index(LINK), CROSSERS[LINK][ENTRY]) };
            let stored = near(self.order, y, at.hole)[at.slot];
            let others = if FIRST && crosser.start.is_forward() { self.attempted } else { links };
            let mut blocks = near(others, y, crosser.start)[crosser.direction.index()] & if at.inverted { !stored } else { stored };
            if OWN_CROSS {
                blocks &= near(self.pegs, y, Offset::ZERO).black ^ near(self.pegs, y, crosser.start).black;
            }
            made &= !blocks;
        });
        made
    }
}

#[inline(always)]
fn schedule_crossers(worklist: &mut Worklist, x: usize, changed: [u64; 4]) {
    unroll!(LINK in 0..4 => {
        unroll!(ENTRY in 0..9 => {
            let (Offset { x: across, y: along }, direction) = const { (CROSSERS[LINK][ENTRY].start, CROSSERS[LINK][ENTRY].direction) };
            let shifted = if along < 0 { changed[LINK] >> -along } else { changed[LINK] << along };
            worklist[(x % SIDE + MARGIN).wrapping_add_signed(across.into())][direction.index()] |= shifted;
        });
    });
}
