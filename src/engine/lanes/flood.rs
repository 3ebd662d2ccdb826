//! Stage 4: which pegs are linked to a near endzone, by a bit-parallel flood fill.
//!
//! In: the links, and which pegs count. Out: the games in which a far endzone is reached.
//!
//! ```text
//! reached = the pegs with x = 0 or y = 0
//! up and down the rows by turns, until a sweep gains nothing:
//!     reached[hole] |= reached[other end] & made[link], for the four links on the side it comes from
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

use super::layout::Layout;
use super::planes::Plane;
use super::rows::Rows;
use super::tables::unroll;
use crate::game::{Direction, Offset};

/// Some floods over the same links. Each row waits for the one before, so two floods side by side
/// take little longer than one.
pub struct Floods<V, const COUNT: usize> {
    reached: [Rows<V>; COUNT],
}

impl<V: Copy, const COUNT: usize> Floods<V, COUNT> {
    pub fn new(zero: V) -> Self {
        Self { reached: [(); COUNT].map(|()| Rows::new(zero)) }
    }

    /// Each flood spreads over its own `pegs`. Returns those that it reaches in Black's far endzones,
    /// and in White's. On a rectangle, `shortfall` is how far short of N each of those lies.
    #[inline(never)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout<V>,
        links: &[[V; 4]],
        pegs: [&[V]; COUNT],
        shortfall: [usize; 2],
    ) -> [[V; 2]; COUNT]
    where
        V: Plane<S>,
    {
        let side = links.len();
        self.reached.iter_mut().for_each(|rows| rows.resize(side));
        simd.vectorize(
            #[inline(always)]
            || {
                let mut sweeps = Sweeps {
                    simd,
                    links,
                    pegs: pegs.map(|rows| &rows[..side]),
                    reached: self.reached.each_mut().map(|rows| &mut rows[..side]),
                };
                sweeps.start(layout.first_columns);
                sweeps.go_up();
                while sweeps.go_down() && sweeps.go_up() {}

                let mut connected = [[V::splat(simd, 0); 2]; COUNT];
                for (connected, reached) in connected.iter_mut().zip(sweeps.reached) {
                    *connected = layout.in_far_endzones(simd, [reached, reached], shortfall);
                }
                connected
            },
        )
    }
}

/// All these slices have one length, which spares the bounds checks.
struct Sweeps<'a, S, V, const COUNT: usize> {
    simd: S,
    links: &'a [[V; 4]],
    pegs: [&'a [V]; COUNT],
    reached: [&'a mut [V]; COUNT],
}

impl<S: Simd, V: Plane<S>, const COUNT: usize> Sweeps<'_, S, V, COUNT> {
    #[inline(always)]
    fn start(&mut self, first_columns: u64) {
        for (reached, pegs) in self.reached.iter_mut().zip(self.pegs) {
            for (reached, &pegs) in reached.iter_mut().zip(pegs) {
                *reached = pegs & first_columns;
            }
            reached[0] = pegs[0];
        }
    }

    /// Returns whether any flood gained.
    #[inline(always)]
    fn go_up(&mut self) -> bool {
        let zero = V::splat(self.simd, 0);
        let mut gained = zero;
        // What the rows so far pass on to the next row, and to the one after it.
        let mut arriving = [[zero; 2]; COUNT];
        for (x, links) in self.links.iter().enumerate() {
            for (flood, arriving) in arriving.iter_mut().enumerate() {
                let row = self.take_in(flood, x, arriving[0], &mut gained);
                *arriving = [arriving[1], zero];
                unroll!(LINK in 0..4 => {
                    const END: Offset = Direction::from_index(LINK).offset();
                    arriving[END.x as usize - 1] |= (row & links[LINK]).look(-END.y);
                });
            }
        }
        gained.is_any_set()
    }

    /// Returns whether any flood gained.
    #[inline(always)]
    fn go_down(&mut self) -> bool {
        let zero = V::splat(self.simd, 0);
        let mut gained = zero;
        // What is reached in the row above the one in hand, and in the row above that.
        let mut above = [[zero; 2]; COUNT];
        for (x, links) in self.links.iter().enumerate().rev() {
            for (flood, above) in above.iter_mut().enumerate() {
                let mut arriving = zero;
                unroll!(LINK in 0..4 => {
                    const END: Offset = Direction::from_index(LINK).offset();
                    arriving |= above[END.x as usize - 1].look(END.y) & links[LINK];
                });
                *above = [self.take_in(flood, x, arriving, &mut gained), above[0]];
            }
        }
        gained.is_any_set()
    }

    /// Adds to row `x` of a flood, and returns the whole row.
    #[inline(always)]
    fn take_in(&mut self, flood: usize, x: usize, arriving: V, gained: &mut V) -> V {
        let before = self.reached[flood][x];
        let after = before | arriving & self.pegs[flood][x];
        *gained |= before ^ after;
        self.reached[flood][x] = after;
        after
    }
}
