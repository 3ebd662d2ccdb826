//! Stage 4: which pegs are linked to a near endzone. Links join one colour only, so one flood
//! serves both players.

use fearless_simd::Simd;

use super::Bits;
use super::grid::{Grid, Worklist, middle, near, ones};
use super::survey::Survey;
use super::tables::unroll;
use crate::game::{Direction, Offset};

/// Returns the games in which a player is connected without the last peg, and those with it.
#[inline(never)]
pub fn flood<S: Simd, V: Bits<S>>(
    simd: S,
    survey: &Survey<V>,
    links: &Grid<[V; 4]>,
    reached: &mut Grid<V>,
) -> (V, V) {
    simd.vectorize(
        #[inline(always)]
        || {
            // No link leads to the margin, so what it holds is of no account.
            reached.resize(survey.side());
            for x in 0..survey.side() {
                reached.row_mut(x).fill(V::splat(simd, 0));
            }
            (
                spread::<S, V, false>(simd, survey, links, reached),
                spread::<S, V, true>(simd, survey, links, reached),
            )
        },
    )
}

#[inline(always)]
fn spread<S: Simd, V: Bits<S>, const WITH_LAST: bool>(
    simd: S,
    survey: &Survey<V>,
    links: &Grid<[V; 4]>,
    reached: &mut Grid<V>,
) -> V {
    for along in 0..survey.side() {
        for (x, y) in [(0, along), (along, 0)] {
            let pegs = survey.pegs.row(x)[y];
            let taken = pegs.black | pegs.white;
            reached.row_mut(x)[y] =
                if WITH_LAST { taken } else { taken & survey.not_last.row(x)[y] };
        }
    }
    Worklist::everything(survey.side()).run(
        #[inline(always)]
        |worklist, x, due| {
            let (reached, links, not_last) =
                (reached.band_mut(x), links.band(x), survey.not_last.band(x));
            let mut changed = 0;
            for y in ones(due) {
                let old = *near(reached, y, Offset::ZERO);
                let mut new = old;
                unroll!(LINK in 0..4 => {
                    const AHEAD: Offset = Direction::from_index(LINK).offset();
                    const BEHIND: Offset = Offset::ZERO.minus(AHEAD);
                    new |= *near(reached, y, AHEAD) & near(links, y, Offset::ZERO)[LINK];
                    new |= *near(reached, y, BEHIND) & near(links, y, BEHIND)[LINK];
                });
                if !WITH_LAST {
                    new &= *near(not_last, y, Offset::ZERO);
                }
                *middle(reached, y) = new;
                changed |= u64::from((old ^ new).is_any_set()) << y;
            }
            unroll!(LINK in 0..4 => {
                const AHEAD: Offset = Direction::from_index(LINK).offset();
                worklist.add(x, changed, AHEAD);
                worklist.add(x, changed, Offset::ZERO.minus(AHEAD));
            });
        },
    );
    let mut connected = V::splat(simd, 0);
    for size in survey.sizes.clone() {
        for along in 0..size {
            connected |=
                (reached.row(size)[along] | reached.row(along)[size]) & survey.of_size[size];
        }
    }
    connected
}
