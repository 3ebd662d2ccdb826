//! Where the games of a run lie.
//!
//! A row of a board is a few bits, one for each y. So a word of 64 bits holds that row of several
//! boards side by side, and a vector holds several words. With N = 20 and four words, the 12 games
//! of a run go to these *lanes*:
//!
//! ```text
//! column    0 ..... 20   21 ..... 41   42 ..... 62   63
//! word 0    [ lane 0 ]   [ lane 4  ]   [ lane 8  ]   unused
//! word 1    [ lane 1 ]   [ lane 5  ]   [ lane 9  ]
//! word 2    [ lane 2 ]   [ lane 6  ]   [ lane 10 ]
//! word 3    [ lane 3 ]   [ lane 7  ]   [ lane 11 ]
//! ```
//!
//! Every lane is as wide as the run's largest board. A smaller one lies at its lane's low end.

use std::ops::RangeInclusive;

use fearless_simd::Simd;

use super::planes::{Plane, in_any_row};
use crate::engine::batch::IndexedGame;

pub const COLUMNS: usize = u64::BITS as usize;

pub struct Layout<V> {
    sizes: RangeInclusive<usize>,
    /// For each N in `sizes`, the first column of each game of that size.
    of_size: [V; COLUMNS],
    /// The first column of every lane, in use or not.
    pub first_columns: u64,
    pub most_moves: u16,
    pub total_moves: u64,
}

/// Where one game lies.
#[derive(Clone, Copy)]
pub struct Lane {
    pub word: usize,
    pub first_column: usize,
}

impl<V: Copy> Layout<V> {
    pub fn new(zero: V) -> Self {
        Self { sizes: 0..=0, of_size: [zero; _], first_columns: 0, most_moves: 0, total_moves: 0 }
    }

    /// The holes along a side of the largest board, which is also the width of a lane.
    #[inline(always)]
    pub fn side(&self) -> usize {
        self.sizes.end() % COLUMNS + 1
    }

    #[inline(always)]
    pub fn arrange<S: Simd>(&mut self, simd: S, picks: &[IndexedGame])
    where
        V: Plane<S>,
    {
        let mut smallest = u8::MAX;
        let mut largest = 0;
        let mut most_moves = 0;
        let mut total_moves = 0;
        for IndexedGame { game, .. } in picks {
            smallest = smallest.min(game.size);
            largest = largest.max(game.size);
            most_moves = most_moves.max(game.moves);
            total_moves += u64::from(game.moves);
        }
        self.sizes = smallest.into()..=largest.into();
        self.most_moves = most_moves;
        self.total_moves = total_moves;
        let side = self.side();
        assert!(picks.len() <= V::LEN * (COLUMNS / side), "more games than lanes");
        self.first_columns = (0..COLUMNS / side).map(|place| 1 << (place * side)).sum();

        // In most runs all the games have one size. It does no harm that empty lanes have it too.
        if smallest == largest {
            self.of_size[side - 1] = V::splat(simd, self.first_columns);
            return;
        }
        self.of_size[self.sizes.clone()].fill(V::splat(simd, 0));
        for (index, pick) in picks.iter().enumerate() {
            let lane = self.lane::<S>(index);
            self.of_size[usize::from(pick.game.size)][lane.word] |= 1 << lane.first_column;
        }
    }

    #[inline(always)]
    pub fn lane<S: Simd>(&self, index: usize) -> Lane
    where
        V: Plane<S>,
    {
        Lane { word: index % V::LEN, first_column: index / V::LEN * self.side() }
    }

    /// A lane's part of a plane, with y = 0 as its lowest bit.
    #[inline(always)]
    pub fn bits<S: Simd>(&self, plane: &V, lane: Lane) -> u64
    where
        V: Plane<S>,
    {
        plane[lane.word] >> lane.first_column & u64::MAX >> (COLUMNS - self.side())
    }

    /// Of the holes that are set in `black`, those in Black's far endzone, and likewise for `white`.
    /// The rows are merged into one. On a rectangle, `shortfall` is how far short of N each endzone lies.
    #[inline(always)]
    pub fn in_far_endzones<S: Simd>(
        &self,
        simd: S,
        [black, white]: [&[V]; 2],
        shortfall: [usize; 2],
    ) -> [V; 2]
    where
        V: Plane<S>,
    {
        let mut in_far_rows = V::splat(simd, 0);
        let mut far_columns = V::splat(simd, 0);
        for size in *self.sizes.start()..self.side() {
            let first = self.of_size[size];
            let last = first << (size - shortfall[1]) as u32;
            in_far_rows |= black[size - shortfall[0]] & (last | (last - first));
            far_columns |= last;
        }
        [in_far_rows, in_any_row(simd, white) & far_columns]
    }

    /// Sets every column of each lane that has any set.
    ///
    /// ```text
    /// a lane, highest column first    0 0 1 0
    /// plus ones in all but the top    1 0 0 1    which carries to the top if any of those is set
    /// the top alone                   1 0 0 0
    /// less 1, and with the top        1 1 1 1
    /// ```
    #[inline(always)]
    pub fn fill_lanes<S: Simd>(&self, plane: V) -> V
    where
        V: Plane<S>,
    {
        let to_top = self.side() as u32 - 1;
        let top = self.first_columns << to_top;
        let below_top = top - self.first_columns;
        let is_set = (((plane & below_top) + below_top) | plane) & top;
        is_set | (is_set - (is_set >> to_top))
    }
}
