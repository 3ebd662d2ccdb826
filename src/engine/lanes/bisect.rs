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

use super::Bits;
use super::flood::Flood;
use super::grid::Grid;
use super::planes::{MAX_BITS, Sliced, carry_greater};
use super::scatter::Times;
use super::survey::Survey;

pub struct Bisection<V> {
    times: Grid<Sliced<V>>,
    /// Set unless the hole's peg comes after the time that is being tried.
    played: Grid<V>,
    /// For each game, the latest time at which it is known to be open.
    open: Sliced<V>,
}

impl<V: Copy> Bisection<V> {
    pub fn new(zero: V) -> Self {
        Self { times: Grid::new([zero; MAX_BITS]), played: Grid::new(zero), open: [zero; MAX_BITS] }
    }

    #[inline(never)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        times: &Times,
        survey: &Survey<V>,
        links: &Grid<[V; 4]>,
        flood: &mut Flood<V>,
        shortfall: [usize; 2],
    ) where
        V: Bits<S>,
    {
        let side = times.side();
        self.times.resize(side);
        self.played.resize(side);
        simd.vectorize(
            #[inline(always)]
            || {
                for x in 0..side {
                    for (y, time) in self.times.row_mut(x).iter_mut().enumerate() {
                        times.slice(simd, times.cell_of(x, y), time);
                    }
                }
                self.open = [V::splat(simd, 0); MAX_BITS];
                for bit in (0..times.bits()).rev() {
                    self.open[bit] = V::splat(simd, u8::MAX);
                    self.mark_played(simd, times.bits());
                    flood.reset(simd, side);
                    flood.spread_within(simd, survey, links, &self.played);
                    let [black, white] = flood.connected(simd, survey, shortfall);
                    self.open[bit] = !(black | white);
                }
            },
        );
    }

    #[inline(always)]
    fn mark_played<S: Simd>(&mut self, simd: S, bits: usize)
    where
        V: Bits<S>,
    {
        for x in 0..self.times.side() {
            for (played, time) in self.played.row_mut(x).iter_mut().zip(self.times.row(x)) {
                let mut is_later = V::splat(simd, 0);
                for (&time, &limit) in time[..bits].iter().zip(&self.open) {
                    is_later = carry_greater(simd, is_later, time, limit);
                }
                *played = !is_later;
            }
        }
    }

    /// The number of the winning move, for a lane that was won in the latest run.
    pub fn winning_time<S: Simd>(&self, lane: usize) -> u16
    where
        V: Bits<S>,
    {
        1 + self.open.iter().rev().fold(0, |time, plane| 2 * time + u16::from(plane.lane(lane)))
    }
}
