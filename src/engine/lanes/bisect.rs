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

use super::flood::Flood;
use super::grid::Grid;
use super::planes::LaneNumbers;
use super::scatter::{BIAS, Times};
use super::survey::Survey;
use super::{Bits, MAX_LANES};
use crate::game::Offset;

pub fn last_open_times<S: Simd, V: Bits<S>>(
    simd: S,
    times: &Times,
    survey: &mut Survey<V>,
    (links, flood): (&Grid<[V; 4]>, &mut Flood<V>),
    shortfall: [usize; 2],
) -> [u16; MAX_LANES] {
    let mut open = [0u16; MAX_LANES];
    for bit in (0..=times.most_moves.ilog2()).rev() {
        let tried = open.map(|time| time | 1 << bit);
        // Nothing reads `not_last` after this, so its memory serves for the pegs played so far.
        match times.is_wide() {
            false => mark_played::<S, V, false>(simd, times, &tried, &mut survey.not_last),
            true => mark_played::<S, V, true>(simd, times, &tried, &mut survey.not_last),
        }
        flood.reset(simd, survey.side());
        flood.spread_within(simd, survey, links, &survey.not_last);
        let [black, white] = flood.connected(simd, survey, shortfall);
        let still_open = !(black | white);
        for (lane, time) in open[..8 * V::LEN].iter_mut().enumerate() {
            *time |= u16::from(still_open.lane(lane)) << bit;
        }
    }
    open
}

/// Sets, for each hole, the games in which its time is at most that game's limit.
#[inline(never)]
fn mark_played<S: Simd, V: Bits<S>, const WIDE: bool>(
    simd: S,
    times: &Times,
    limits: &[u16; MAX_LANES],
    played: &mut Grid<V>,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let [mut low, mut high] = [[V::splat(simd, 0); 8]; 2];
            for (lane, limit) in limits[..8 * V::LEN].iter().enumerate() {
                [
                    low[lane / V::LEN].as_mut_slice()[lane % V::LEN],
                    high[lane / V::LEN].as_mut_slice()[lane % V::LEN],
                ] = limit.to_le_bytes().map(|byte| byte ^ BIAS);
            }
            let limit = LaneNumbers::<V, WIDE> { low: &low, high: &high };
            for x in 0..played.side() {
                let lows = times.rows_from(0, x);
                let highs = times.rows_from(1, x);
                for (y, played) in played.row_mut(x).iter_mut().enumerate() {
                    let low = lows.near(simd, y, Offset::ZERO);
                    let high = highs.near(simd, y, Offset::ZERO);
                    *played = !limit.less(simd, LaneNumbers { low: &low, high: &high });
                }
            }
        },
    );
}
