//! Judges as many games at once as a vector has bits, without playing them in order.
//!
//! A game is a *lane*: the same bit of every vector. Boards of different sizes share a run, laid
//! over each other at (0, 0). `docs/lanes.md` follows one game through the stages, which are:
//!
//! ```text
//! scatter   for each move:      time[hole] = the move's number
//! survey    for each link:      attempted = both its ends have pegs of one colour
//!           for each crossing:  first = the link whose later peg has the lower time
//! settle    until none changes: made[link] = attempted, and no earlier crosser is made
//! flood     until none changes: reached[hole] = in a near endzone, or linked to one reached
//! ```
//!
//! The last move wins if a far endzone is reached with its peg, and not without.

mod bisect;
mod flood;
mod grid;
mod planes;
mod scatter;
mod settle;
mod survey;
mod tables;

use fearless_simd::{Simd, SimdInt, SimdMask};

use self::bisect::Bisection;
use self::flood::Flood;
use self::grid::Grid;
pub use self::scatter::MOVES_PER_STEP;
use self::scatter::Times;
use self::survey::Survey;
use super::{Span, Win, WinQuery};
#[cfg(feature = "internals")]
use crate::game::{Direction, Hole, Link};
use crate::game::{OwnLinks, Player};
use crate::simd::SimdLevel;
use crate::verdict::Verdict;

/// A game, and where its verdict goes.
#[derive(Clone, Copy, Default)]
pub struct IndexedGame {
    pub game: Span,
    pub index: u32,
}

/// The lane engine for one instruction set, with its working memory.
pub trait Kernel: Send {
    /// How many games a run takes.
    fn lanes(&self) -> usize;

    /// Sets the verdicts of at most `lanes()` games, and returns whether any is invalid.
    fn judge(
        &mut self,
        coordinates: &[u8],
        picks: &[IndexedGame],
        verdicts: &mut [Verdict],
    ) -> bool;

    /// Sets the first wins of at most `lanes()` games. Their moves must be legal, except that they
    /// may run on past a win.
    fn find_wins(
        &mut self,
        coordinates: &[u8],
        picks: &[IndexedGame],
        query: WinQuery,
        wins: &mut [Option<Win>],
    );

    /// The links of the game that was `picks[lane]` in the latest run.
    #[cfg(feature = "internals")]
    fn links(&self, lane: usize) -> Vec<Link>;
}

/// The kernel at the native vector width of `level`.
pub fn kernel(level: SimdLevel) -> Box<dyn Kernel> {
    fn native<S: Simd>(simd: S) -> Box<dyn Kernel> {
        Box::new(Lanes::<S, S::u8s>::new(simd))
    }
    // SSE4.2 adds no instruction that the kernel uses, so it shares SSE2's code.
    #[cfg(target_arch = "x86_64")]
    return match (level.level.as_avx512(), level.level.as_avx2()) {
        (Some(avx512), _) => native(avx512),
        (_, Some(avx2)) => native(avx2),
        _ => native(level.level.as_sse2().expect("x86-64 has SSE2")),
    };
    #[cfg(not(target_arch = "x86_64"))]
    fearless_simd::dispatch!(level.level, simd => native(simd))
}

/// The kernel at AVX-512's width on SSE2, so that any x86 CPU can test that width.
#[cfg(all(target_arch = "x86_64", feature = "internals"))]
pub fn widest_kernel() -> Box<dyn Kernel> {
    let simd = fearless_simd::Level::baseline().as_sse2().expect("x86-64 has SSE2");
    Box::new(Lanes::<_, fearless_simd::u8x64<_>>::new(simd))
}

/// A vector of bytes, mostly used as a vector of bits.
trait Bits<S: Simd>: SimdInt<S, Element = u8> {
    #[inline(always)]
    fn is_any_set(self) -> bool {
        self.simd_eq(0).any_false()
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> bool {
        self.as_slice()[lane % Self::LEN] >> (lane / Self::LEN) & 1 == 1
    }
}

impl<S: Simd, V: SimdInt<S, Element = u8>> Bits<S> for V {}

struct Lanes<S: Simd, V> {
    simd: S,
    times: Times,
    survey: Survey<V>,
    /// For each hole, the links that leave it in the four forward directions.
    links: Grid<[V; 4]>,
    flood: Flood<V>,
    bisection: Bisection<V>,
}

impl<S: Simd, V: Bits<S>> Lanes<S, V> {
    fn new(simd: S) -> Self {
        let zero = V::splat(simd, 0);
        Self {
            simd,
            times: Times::new(V::LEN),
            survey: Survey::new(zero),
            links: Grid::new([zero; 4]),
            flood: Flood::new(zero),
            bisection: Bisection::new(zero),
        }
    }
}

impl<S: Simd, V: Bits<S>> Kernel for Lanes<S, V> {
    fn lanes(&self) -> usize {
        8 * V::LEN
    }

    fn judge(
        &mut self,
        coordinates: &[u8],
        picks: &[IndexedGame],
        verdicts: &mut [Verdict],
    ) -> bool {
        let Self { simd, times, survey, links, flood, .. } = self;
        let simd = *simd;
        times.scatter(simd, coordinates, picks);
        let misplaced = survey.run(simd, times);
        settle::settle::<S, V, false>(simd, survey, links);
        flood.reset(simd, survey.side());
        flood.spread_within(simd, survey, links, &survey.not_last);
        let won_early = flood.connected(simd, survey, [0, 0]);
        flood.spread_further(simd, survey, links);
        let [black, white] = flood.connected(simd, survey, [0, 0]);

        let won = black | white;
        let illegal = misplaced | won_early[0] | won_early[1];
        for (group, picks) in picks.chunks(V::LEN).enumerate() {
            let codes = (won >> group as u32) & 1 | ((illegal >> group as u32) & 1) << 1;
            for (pick, &code) in picks.iter().zip(codes.as_slice()) {
                const VERDICTS: [Verdict; 4] =
                    [Verdict::No, Verdict::Yes, Verdict::Invalid, Verdict::Invalid];
                verdicts[pick.index as usize] = VERDICTS[usize::from(code) % 4];
            }
        }
        illegal.is_any_set()
    }

    fn find_wins(
        &mut self,
        coordinates: &[u8],
        picks: &[IndexedGame],
        query: WinQuery,
        wins: &mut [Option<Win>],
    ) {
        let Self { simd, times, survey, links, flood, bisection } = self;
        let simd = *simd;
        let WinQuery { own_links, shortfall, wants_times } = query;
        times.scatter(simd, coordinates, picks);
        survey.run(simd, times);
        match own_links {
            OwnLinks::Block => settle::settle::<S, V, false>(simd, survey, links),
            OwnLinks::Cross => settle::settle::<S, V, true>(simd, survey, links),
        }
        flood.reset(simd, survey.side());
        flood.spread_further(simd, survey, links);
        let [black, white] = flood.connected(simd, survey, shortfall);

        if wants_times && (black | white).is_any_set() {
            bisection.run(simd, times, survey, links, flood, shortfall);
        }
        for (lane, pick) in picks.iter().enumerate() {
            let winner = if black.lane(lane) { Player::Black } else { Player::White };
            let at = wants_times.then(|| bisection.winning_time(lane));
            wins[pick.index as usize] = (black | white).lane(lane).then_some(Win { winner, at });
        }
    }

    #[cfg(feature = "internals")]
    fn links(&self, lane: usize) -> Vec<Link> {
        let side = self.links.side();
        let all = (0..side * side * 4).map(|index| (index / 4 / side, index / 4 % side, index % 4));
        all.filter(|&(x, y, direction)| self.links.row(x)[y][direction].lane(lane))
            .map(|(x, y, direction)| {
                Link::leaving(Hole::new(x as u8, y as u8), Direction::from_index(direction))
            })
            .collect()
    }
}
