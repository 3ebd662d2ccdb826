//! Stage 4: which pegs are linked to a near endzone.
//!
//! In: the links, and which pegs count. Out: the games in which a far endzone is reached.
//!
//! ```text
//! reached = the pegs with x = 0 or y = 0
//! while some row has a neighbouring row that gained:
//!     for each hole in it:  reached[hole] |= reached[other end] & made[link], for four links
//! ```
//!
//! The flood starts from every peg at x = 0 or y = 0. Links join one colour only, so it serves both
//! players at once. Every link changes x by 1 or 2. A row therefore takes in the flood from the two
//! rows below it when going up, and from the two above it when going down:
//!
//! ```text
//! x        0    1    2    3    4
//! start    *                         the peg at (0, 2)
//! up       *         *         *     row 2 from row 0, and then row 4 from row 2
//! down                               nothing new, so it ends
//! ```

use fearless_simd::Simd;

use super::Bits;
use super::grid::{Grid, SIDE, middle, near};
use super::survey::Survey;
use super::tables::unroll;
use crate::game::{Direction, Offset};

pub struct Flood<V> {
    reached: Grid<V>,
}

impl<V: Copy> Flood<V> {
    pub fn new(zero: V) -> Self {
        Self { reached: Grid::new(zero) }
    }

    #[inline(never)]
    pub fn reset<S: Simd>(&mut self, simd: S, side: usize)
    where
        V: Bits<S>,
    {
        // No link leads to the margin, so what it holds is of no account.
        self.reached.resize(side);
        simd.vectorize(
            #[inline(always)]
            || (0..side).for_each(|x| self.reached.row_mut(x).fill(V::splat(simd, 0))),
        );
    }

    /// Spreads only over the holes in `allowed`.
    #[inline(never)]
    pub fn spread_within<S: Simd>(
        &mut self,
        simd: S,
        survey: &Survey<V>,
        links: &Grid<[V; 4]>,
        allowed: &Grid<V>,
    ) where
        V: Bits<S>,
    {
        simd.vectorize(
            #[inline(always)]
            || self.spread::<S, true>(simd, survey, links, allowed),
        );
    }

    /// Carries on over every hole.
    #[inline(never)]
    pub fn spread_further<S: Simd>(&mut self, simd: S, survey: &Survey<V>, links: &Grid<[V; 4]>)
    where
        V: Bits<S>,
    {
        simd.vectorize(
            #[inline(always)]
            || self.spread::<S, false>(simd, survey, links, &survey.not_last),
        );
    }

    #[inline(always)]
    fn spread<S: Simd, const LIMITED: bool>(
        &mut self,
        simd: S,
        survey: &Survey<V>,
        links: &Grid<[V; 4]>,
        allowed: &Grid<V>,
    ) where
        V: Bits<S>,
    {
        let side = survey.side();
        for along in 0..side {
            for (x, y) in [(0, along), (along, 0)] {
                let pegs = survey.pegs.row(x)[y];
                let taken = pegs.black | pegs.white;
                self.reached.row_mut(x)[y] =
                    if LIMITED { taken & allowed.row(x)[y] } else { taken };
            }
        }
        // The rows that may gain from below, and those that may gain from above.
        let rows = u64::MAX >> (SIDE - side);
        let mut up = rows & !1;
        let mut down = rows >> 1 & !1;
        let wake = |x: u32, has_gained: bool, up: u64, down: u64| match has_gained {
            true => (up | 0b110 << x & rows, down | 0b11 << (x - 1) >> 1 & !1),
            false => (up, down),
        };
        while up | down != 0 {
            while up != 0 {
                let x = up.trailing_zeros();
                let has_gained = self.take_in::<S, LIMITED, true>(simd, x as usize, links, allowed);
                (up, down) = wake(x, has_gained, up ^ 1 << x, down);
            }
            while down != 0 {
                let x = down.ilog2();
                let has_gained =
                    self.take_in::<S, LIMITED, false>(simd, x as usize, links, allowed);
                (up, down) = wake(x, has_gained, up, down ^ 1 << x);
            }
        }
    }

    /// Brings the flood into row `x` from one side, and returns whether it gained anything.
    #[inline(always)]
    fn take_in<S: Simd, const LIMITED: bool, const FROM_BELOW: bool>(
        &mut self,
        simd: S,
        x: usize,
        links: &Grid<[V; 4]>,
        allowed: &Grid<V>,
    ) -> bool
    where
        V: Bits<S>,
    {
        let side = links.side();
        let mut gained = V::splat(simd, 0);
        let reached = self.reached.band_mut(x);
        let links = links.band(x);
        let allowed = allowed.band(x);
        for y in 1..side.min(SIDE) {
            let mut new = V::splat(simd, 0);
            unroll!(LINK in 0..4 => {
                const AHEAD: Offset = Direction::from_index(LINK).offset();
                const BEHIND: Offset = Offset::ZERO.minus(AHEAD);
                new |= match FROM_BELOW {
                    true => *near(reached, y, BEHIND) & near(links, y, BEHIND)[LINK],
                    false => *near(reached, y, AHEAD) & near(links, y, Offset::ZERO)[LINK],
                };
            });
            if LIMITED {
                new &= *near(allowed, y, Offset::ZERO);
            }
            gained |= new & !*middle(reached, y);
            *middle(reached, y) |= new;
        }
        gained.is_any_set()
    }

    /// The games in which Black has reached the far endzone, and those in which White has. On a
    /// rectangle, `shortfall` is how far short of N that lies for each.
    #[inline(never)]
    pub fn connected<S: Simd>(&self, simd: S, survey: &Survey<V>, shortfall: [usize; 2]) -> [V; 2]
    where
        V: Bits<S>,
    {
        simd.vectorize(
            #[inline(always)]
            || {
                let [mut black, mut white] = [V::splat(simd, 0); 2];
                for size in survey.sizes.clone() {
                    for along in 0..size {
                        black |=
                            self.reached.row(size - shortfall[0])[along] & survey.of_size[size];
                        white |=
                            self.reached.row(along)[size - shortfall[1]] & survey.of_size[size];
                    }
                }
                [black, white]
            },
        )
    }
}
