//! Stage 1: each move's number, its *time*, is written into its hole.
//!
//! In: each game's coordinates. Out: [`Times`], a cell for each hole of each game, 0 if it is empty.
//!
//! ```text
//! clear the cells
//! for a few games at a time:
//!     list the cell and the time of each move, working out 16 at once
//!     for each in that list:  store the time in the cell
//! ```
//!
//! The cells of a row are eight vectors of bytes. Column c of a word is in vector `c % 8`, at byte
//! `c / 8` of that word, which is the order from which [`bit_planes`] makes planes. If a game starts
//! at column 21 of word 1, and its third move is (4, 2), then 3 goes to column 23 of row 4:
//!
//! ```text
//! row 4       word 0     word 1     word 2
//! vector 0   [........] [........] [........]
//!   ...
//! vector 7   [........] [..3.....] [........]
//! ```
//!
//! If a game has 255 moves or more, the run's times are *wide*. A cell then has two bytes, and a
//! row 16 vectors.
//!
//! Nothing is checked here. A move off the board goes to the corner (0, 0), which the survey takes
//! to be empty, and one onto another peg overwrites it. Either way the survey finds a peg too few.

use fearless_simd::{Simd, prelude::*, u8x32, u16x16};

use super::IndexedGame;
use super::layout::{Lane, Layout};
use super::planes::{MAX_BITS, Plane, Sliced, bit_planes, exchange};
use super::tables::unroll;
use crate::engine::Span;

pub const MOVES_PER_STEP: usize = 16;
/// The time of each game's last move, but for the lowest bit, which keeps its colour. The survey
/// knows that peg by its run of ones, however many bits it looks at.
const LAST: u16 = !1;
const CACHE_LINE: usize = 64;
/// A cell's index is a `u16`. With room for any at all, the store for a move needs no bounds check.
const CELLS: usize = 1 << 16;

pub struct Times {
    /// Most of this is never touched, and so never mapped.
    storage: Vec<u8>,
    aligned_start: usize,
    /// The cells and the times of the moves that are about to be stored. A cell's index has two
    /// bytes. Four are loaded at once, since some CPUs make only two loads or stores in a cycle.
    listed_cells: Vec<u8>,
    listed_times: Vec<u16>,
    /// How many bits a time needs, if only a last move's is to be as high as [`LAST`].
    pub bits: usize,
}

impl Times {
    pub fn new() -> Self {
        let storage = vec![0; 2 * CELLS + CACHE_LINE];
        let aligned_start = storage.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        Self { storage, aligned_start, listed_cells: Vec::new(), listed_times: Vec::new(), bits: 0 }
    }

    #[inline(always)]
    fn is_wide(&self) -> bool {
        self.bits > 8
    }

    #[inline(never)]
    pub fn scatter<S: Simd, V: Plane<S>>(
        &mut self,
        simd: S,
        layout: &Layout<V>,
        coordinates: &[u8],
        picks: &[IndexedGame],
    ) {
        self.bits = (layout.most_moves + 1).ilog2() as usize + 1;
        let longest_list = V::LEN * usize::from(layout.most_moves) + MOVES_PER_STEP;
        if self.listed_times.len() < longest_list {
            self.listed_cells.resize(2 * longest_list, 0);
            self.listed_times.resize(longest_list, 0);
        }
        simd.vectorize(
            #[inline(always)]
            || match self.is_wide() {
                false => self.scatter_as::<S, V, 1>(simd, layout, coordinates, picks),
                true => self.scatter_as::<S, V, 2>(simd, layout, coordinates, picks),
            },
        );
    }

    #[inline(always)]
    fn scatter_as<S: Simd, V: Plane<S>, const CELL_BYTES: usize>(
        &mut self,
        simd: S,
        layout: &Layout<V>,
        coordinates: &[u8],
        picks: &[IndexedGame],
    ) {
        let cells =
            &mut self.storage[self.aligned_start..].as_chunks_mut::<CELL_BYTES>().0[..CELLS];
        cells[..layout.side() * 8 * V::BYTES].fill([0; _]);
        for (place, picks) in picks.chunks(V::LEN).enumerate() {
            let mut listed = 0;
            for (word, pick) in picks.iter().enumerate() {
                let lane = Lane { word, first_column: place * layout.side() };
                let list = (&mut self.listed_cells[2 * listed..], &mut self.listed_times[listed..]);
                list_moves::<S, V, CELL_BYTES>(simd, coordinates, pick.game, lane, list);
                listed += usize::from(pick.game.moves);
            }
            // The list is stored in whole steps, and cell 0 is a corner.
            self.listed_cells[2 * listed..][..2 * MOVES_PER_STEP].fill(0);
            let steps = listed.div_ceil(MOVES_PER_STEP);
            let listed_cells = &self.listed_cells.as_chunks::<{ 2 * MOVES_PER_STEP }>().0[..steps];
            let listed_times = &self.listed_times.as_chunks::<MOVES_PER_STEP>().0[..steps];
            for (listed_cells, listed_times) in listed_cells.iter().zip(listed_times) {
                unroll!(FOUR in 0..4 => {
                    let four_cells = u64::from_le_bytes(listed_cells.as_chunks().0[FOUR]);
                    unroll!(MOVE in 0..4 => {
                        let cell = u16::from_le((four_cells >> (16 * MOVE)) as u16);
                        let time = listed_times[4 * FOUR + MOVE];
                        let bytes = if CELL_BYTES == 1 { [time as u8, 0] } else { time.to_ne_bytes() };
                        cells[usize::from(cell)].copy_from_slice(&bytes[..CELL_BYTES]);
                    });
                });
            }
        }
    }

    /// Sets the first [`Self::bits`] planes of `sliced` to the times in row `x`.
    #[inline(always)]
    pub fn slice<S: Simd, V: Plane<S>>(&self, simd: S, x: usize, sliced: &mut Sliced<V>) {
        let row_bytes = (8 * V::BYTES) << usize::from(self.is_wide());
        let row = &self.storage[self.aligned_start + x * row_bytes..][..16 * V::BYTES];
        let mut low = [V::splat(simd, 0); 8];
        unroll!(VECTOR in 0..8 => { low[VECTOR] = vector(simd, row, VECTOR); });
        if self.is_wide() {
            let mut high = low;
            unroll!(VECTOR in 0..8 => {
                [low[VECTOR], high[VECTOR]] = exchange::<S, V, 8>(low[VECTOR], vector(simd, row, VECTOR + 8));
            });
            sliced[8..].copy_from_slice(&bit_planes(high)[..MAX_BITS - 8]);
        }
        sliced[..8].copy_from_slice(&bit_planes(low));
    }
}

#[inline(always)]
fn vector<S: Simd, V: Plane<S>>(simd: S, bytes: &[u8], index: usize) -> V {
    V::from_bytes(V::ByteVector::from_slice(simd, &bytes[index * V::BYTES..][..V::BYTES]))
}

/// Lists the cell and the time of each move of a game. The last step runs on past the game's end,
/// and the next game's list overwrites that part.
#[inline(always)]
fn list_moves<S: Simd, V: Plane<S>, const CELL_BYTES: usize>(
    simd: S,
    coordinates: &[u8],
    game: Span,
    lane: Lane,
    (listed_cells, listed_times): (&mut [u8], &mut [u16]),
) {
    let vectors_per_row = 8 * CELL_BYTES as u16;
    let cells_per_word = 8 / CELL_BYTES as u16;
    let cells_per_vector = cells_per_word * V::LEN as u16;
    let mut word_start = cells_per_word * lane.word as u16;
    if cfg!(target_endian = "big") {
        word_start += cells_per_word - 1;
    }

    let steps = usize::from(game.moves).div_ceil(MOVES_PER_STEP);
    let pairs = &coordinates[game.start as usize..].as_chunks().0[..steps];
    let listed_cells = &mut listed_cells.as_chunks_mut().0[..steps];
    let listed_times = &mut listed_times.as_chunks_mut().0[..steps];
    let mut times = u16x16::from_fn(simd, |index| index as u16 + 1);
    for ((pairs, listed_cells), listed_times) in
        pairs.iter().zip(listed_cells).zip(&mut *listed_times)
    {
        let pairs: u16x16<S> = u8x32::load_array_ref(simd, pairs).bitcast();
        let is_on_board = (pairs & 0xFF).max(pairs >> 8).simd_le(u16::from(game.size));
        let pairs = is_on_board.select(pairs, u16x16::splat(simd, 0));
        let [x, y] = [pairs & 0xFF, pairs >> 8];
        let [x, y] = if cfg!(target_endian = "little") { [x, y] } else { [y, x] };
        let column = y + lane.first_column as u16;
        let vector = x * vectors_per_row + (column & (vectors_per_row - 1));
        let cells = (vector * cells_per_vector) ^ word_start ^ (column >> vectors_per_row.ilog2());
        cells.to_bytes().store_array(listed_cells);
        times.store_array(listed_times);
        times += MOVES_PER_STEP as u16;
    }
    if let Some(last) = usize::from(game.moves).checked_sub(1) {
        listed_times.as_flattened_mut()[last] = LAST | game.moves;
    }
}
