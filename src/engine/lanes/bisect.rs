//! Stage 5, for outcomes only: at which move each game was won.
//!
//! In: the times and the links. Out: for each game, the last time at which nobody was connected.
//!
//! ```text
//! open = 0
//! for each bit, from the top:
//!     flood over the pegs whose time is at most open + bit
//!     in the games where nobody connects:  open += bit
//! ```
//!
//! Links are never removed, and a later link never blocks an earlier one. So the position at time t
//! is the final one without the pegs that came after t. Each lane finds its own t a bit at a time,
//! from the top, with one flood for each bit. For a game that is won at move 6:
//!
//! ```text
//! try 4 = 100   not connected, so keep the bit
//! try 6 = 110   connected, so drop it
//! try 5 = 101   not connected: the game was open at 5, and won at 6
//! ```

use fearless_simd::Simd;

use super::layout::{Lane, Layout};
use super::planes::{MAX_BITS, Plane, Sliced, carry_greater};
use super::rows::Rows;
use super::scatter::Times;

pub struct Bisection<V> {
    times: Rows<Sliced<V>>,
    /// The pegs that are on the board at the time that is being tried.
    played: Rows<V>,
    /// In every column of each game, the latest time at which it is known to be open.
    open: Sliced<V>,
}

impl<V: Copy> Bisection<V> {
    pub fn new(zero: V) -> Self {
        Self { times: Rows::new([zero; MAX_BITS]), played: Rows::new(zero), open: [zero; MAX_BITS] }
    }

    /// `connected` floods over some of `pegs`, and returns a plane with a column set in each game
    /// that is then won.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout<V>,
        times: &Times,
        pegs: &[V],
        mut connected: impl FnMut(&[V]) -> V,
    ) where
        V: Plane<S>,
    {
        self.times.resize(layout.side());
        self.played.resize(layout.side());
        for (x, row) in self.times.iter_mut().enumerate() {
            times.slice(simd, x, row);
        }
        self.open = [V::splat(simd, 0); MAX_BITS];
        for bit in (0..times.bits).rev() {
            self.open[bit] = V::splat(simd, u64::MAX);
            for ((played, time), &pegs) in self.played.iter_mut().zip(self.times.iter()).zip(pegs) {
                let mut is_later = V::splat(simd, 0);
                for (&time, &limit) in time[..times.bits].iter().zip(&self.open) {
                    is_later = carry_greater(simd, is_later, time, limit);
                }
                *played = pegs & !is_later;
            }
            self.open[bit] = !layout.fill_lanes(connected(&self.played));
        }
    }

    /// The number of the winning move, for a lane that was won in the latest run.
    #[inline(always)]
    pub fn winning_time<S: Simd>(&self, lane: Lane) -> u16
    where
        V: Plane<S>,
    {
        let bit = |plane: &V| (plane[lane.word] >> lane.first_column & 1) as u16;
        1 + self.open.iter().rev().fold(0, |time, plane| 2 * time + bit(plane))
    }
}
