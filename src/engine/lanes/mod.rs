//! Judges many games at once, a whole row of each at a time, without playing them in order.
//!
//! The boards lie side by side in the bits of a vector, each in its own *lane*, which is bit
//! slicing. `docs/lanes.md` follows one game through the stages, which are:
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
mod bytes;
mod flood;
mod layout;
mod legality;
mod planes;
mod rows;
mod scatter;
mod settle;
mod survey;
mod tables;

use fearless_simd::Simd;

use self::bisect::Bisection;
use self::flood::Floods;
use self::layout::{COLUMNS, Layout};
use self::planes::Plane;
use self::rows::Rows;
pub use self::scatter::MOVES_PER_STEP;
use self::scatter::Times;
use self::survey::Survey;
pub use super::batch::IndexedGame;
use super::{Win, WinQuery};
use crate::engine::simd::SimdLevel;
use crate::engine::verdict::Verdict;
#[cfg(feature = "internals")]
use crate::game::{Direction, Hole, Link, set_bits};
use crate::game::{OwnLinks, Player};

/// The lane engine for one instruction set, with its working memory.
pub trait Kernel: Send {
    /// How many games a run takes, if the largest has this N.
    fn lanes(&self, size: u8) -> usize;

    /// Sets the verdicts of a run of games, and returns whether any is invalid.
    fn judge(
        &mut self,
        coordinates: &[u8],
        picks: &[IndexedGame],
        verdicts: &mut [Verdict],
    ) -> bool;

    /// Sets the first wins of a run of games. Their moves must be legal, except that they
    /// may run on past a win.
    fn find_wins(
        &mut self,
        coordinates: &[u8],
        picks: &[IndexedGame],
        query: WinQuery,
        wins: &mut [Option<Win>],
    );

    /// The links of the game that was `picks[index]` in the latest run.
    #[cfg(feature = "internals")]
    fn links(&self, index: usize) -> Vec<Link>;
}

/// The kernel at the native vector width of `level`.
pub fn kernel(level: SimdLevel) -> Box<dyn Kernel> {
    fn native<S: Simd>(simd: S) -> Box<dyn Kernel> {
        Box::new(Lanes::<S, S::u64s>::new(simd))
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
    Box::new(Lanes::<_, fearless_simd::u64x8<_>>::new(simd))
}

struct Lanes<S: Simd, V> {
    simd: S,
    layout: Layout<V>,
    times: Times,
    survey: Survey<V>,
    /// For each row, the links that leave it in the four forward directions.
    links: Rows<[V; 4]>,
    /// Over each game's pegs without the last one, and with it.
    last_move_floods: Floods<V, 2>,
    flood: Floods<V, 1>,
    bisection: Bisection<V>,
}

impl<S: Simd, V: Plane<S>> Lanes<S, V> {
    fn new(simd: S) -> Self {
        let zero = V::splat(simd, 0);
        Self {
            simd,
            layout: Layout::new(zero),
            times: Times::new(),
            survey: Survey::new(zero),
            links: Rows::new([zero; 4]),
            last_move_floods: Floods::new(zero),
            flood: Floods::new(zero),
            bisection: Bisection::new(zero),
        }
    }

    /// Takes a run through the first three stages.
    #[inline(always)]
    fn find_links(&mut self, coordinates: &[u8], picks: &[IndexedGame], own_links: OwnLinks) {
        let Self { simd, layout, times, survey, links, .. } = self;
        let simd = *simd;
        layout.arrange(simd, picks);
        times.scatter(simd, layout, coordinates, picks);
        survey.run(simd, layout, times);
        match own_links {
            OwnLinks::Block => settle::settle::<S, V, false>(simd, survey, links),
            OwnLinks::Cross => settle::settle::<S, V, true>(simd, survey, links),
        }
    }
}

impl<S: Simd, V: Plane<S>> Kernel for Lanes<S, V> {
    fn lanes(&self, size: u8) -> usize {
        V::LEN * (COLUMNS / (usize::from(size) + 1))
    }

    fn judge(
        &mut self,
        coordinates: &[u8],
        picks: &[IndexedGame],
        verdicts: &mut [Verdict],
    ) -> bool {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                self.find_links(coordinates, picks, OwnLinks::Block);
                let Self { layout, survey, links, last_move_floods, .. } = self;
                let misplaced = legality::misplaced(simd, layout, survey, picks);
                let pegs = [&survey.earlier_pegs[..], &survey.pegs];
                let [won_early, [black, white]] =
                    last_move_floods.run(simd, layout, links, pegs, [0, 0]);

                let won = black | white;
                for (index, pick) in picks.iter().enumerate() {
                    let is_won = layout.bits(&won, layout.lane(index)) != 0;
                    verdicts[pick.index as usize] = Verdict::from(is_won);
                }
                let illegal = misplaced | won_early[0] | won_early[1];
                if !illegal.is_any_set() {
                    return false;
                }
                for (index, pick) in picks.iter().enumerate() {
                    if layout.bits(&illegal, layout.lane(index)) != 0 {
                        verdicts[pick.index as usize] = Verdict::Invalid;
                    }
                }
                true
            },
        )
    }

    fn find_wins(
        &mut self,
        coordinates: &[u8],
        picks: &[IndexedGame],
        query: WinQuery,
        wins: &mut [Option<Win>],
    ) {
        let simd = self.simd;
        let WinQuery { own_links, shortfall, wants_times } = query;
        simd.vectorize(
            #[inline(always)]
            || {
                self.find_links(coordinates, picks, own_links);
                let Self { layout, times, survey, links, flood, bisection, .. } = self;
                let [[black, white]] = flood.run(simd, layout, links, [&survey.pegs], shortfall);
                let won = black | white;
                if wants_times && won.is_any_set() {
                    bisection.run(
                        simd,
                        layout,
                        times,
                        &survey.pegs,
                        #[inline(always)]
                        |played| {
                            let [[black, white]] =
                                flood.run(simd, layout, links, [played], shortfall);
                            black | white
                        },
                    );
                }
                for (index, pick) in picks.iter().enumerate() {
                    let lane = layout.lane(index);
                    let winner =
                        if layout.bits(&black, lane) != 0 { Player::Black } else { Player::White };
                    // The last move has a later time than its number.
                    let at = wants_times.then(|| bisection.winning_time(lane).min(pick.game.moves));
                    wins[pick.index as usize] =
                        (layout.bits(&won, lane) != 0).then_some(Win { winner, at });
                }
            },
        );
    }

    #[cfg(feature = "internals")]
    fn links(&self, index: usize) -> Vec<Link> {
        let lane = self.layout.lane(index);
        let mut found = Vec::new();
        for (x, row) in (0..).zip(self.links.iter()) {
            for (direction, plane) in row.iter().enumerate() {
                let starts = set_bits(self.layout.bits(plane, lane));
                found.extend(
                    starts
                        .map(|y| Link::leaving(Hole::new(x, y), Direction::from_index(direction))),
                );
            }
        }
        found
    }
}
