//! Stage 1: each move's number, its *time*, is written into its hole.
//!
//! In: each game's coordinates. Out: [`Times`], a cell for each hole of each game, 0 if it is empty.
//!
//! ```text
//! clear the cells
//! for each game, and each of its moves:  cells[its lane's first column + the move's two bytes] = time
//! ```
//!
//! A move's two bytes, read as one number, are `256 * x + y`. So the cells lie in rows of 256, and
//! that number needs no arithmetic at all. A row holds four words of 64 columns. If a game starts at
//! column 21 of word 1, and its third move is (4, 2), then 3 goes to cell `64 + 21 + 2` of row 4:
//!
//! ```text
//!         word 0         word 1         word 2         word 3
//! row 4   [ 64 cells ]   [ ...3.... ]   [ 64 cells ]   [ 64 cells ]
//! ```
//!
//! If a game has 255 moves or more, the run's times are *wide*, and a cell has two bytes.
//!
//! A move onto another peg overwrites it. One off the board may land in another game's lane, so the
//! run is then scattered again without such moves. Either way the survey finds a peg too few.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x16};

use super::bytes::{by_column_in_byte, unzip_all};
use super::layout::{COLUMNS, Layout};
use super::planes::{MAX_BITS, Plane, Sliced, bit_planes};
use super::tables::unroll;
use crate::engine::batch::IndexedGame;

pub const MOVES_PER_STEP: usize = 8;
/// The time of each game's last move, but for the lowest bit, which keeps its colour. The survey
/// knows that peg by its run of ones, however many bits it looks at.
pub const LAST: u16 = !1;
const CACHE_LINE: usize = 64;
const CELLS_PER_ROW: usize = 256;
const WORDS_PER_ROW: usize = CELLS_PER_ROW / COLUMNS;
/// AVX-512 has eight words. The rows for its last four lie this many cells further on.
const SECOND_ROWS: usize = COLUMNS * CELLS_PER_ROW;
/// With room for any two bytes at all, the store for a move needs no bounds check.
const CELLS_PER_LANE: usize = 1 << 16;

type Step = [u8; 2 * MOVES_PER_STEP];
type LaneCells<const CELL_BYTES: usize> = [[u8; CELL_BYTES]; CELLS_PER_LANE];

pub struct Times {
    /// Most of this is never touched, and so never mapped.
    storage: Vec<u8>,
    aligned_start: usize,
    /// How many bits a time needs, if only a last move's is to be as high as [`LAST`].
    pub bits: usize,
}

impl Times {
    pub fn new() -> Self {
        let storage = vec![0; 2 * (SECOND_ROWS + 2 * CELLS_PER_ROW + CELLS_PER_LANE) + CACHE_LINE];
        let aligned_start = storage.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        Self { storage, aligned_start, bits: 0 }
    }

    #[inline(always)]
    pub fn is_wide(&self) -> bool {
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
        let (cells, _) = self.storage[self.aligned_start..].as_chunks_mut::<CELL_BYTES>();
        for is_careful in [false, true] {
            for half in 0..V::LEN.div_ceil(WORDS_PER_ROW) {
                cells[half * SECOND_ROWS..][..layout.side() * CELLS_PER_ROW].fill([0; _]);
            }
            let mut past_the_edge = u8x16::splat(simd, 0);
            for (place, picks) in picks.chunks(V::LEN).enumerate() {
                let room = SECOND_ROWS + CELLS_PER_ROW + CELLS_PER_LANE;
                let cells = &mut cells[place * layout.side()..][..room];
                for (word, IndexedGame { game, .. }) in (0..V::LEN).zip(picks) {
                    let first = word / WORDS_PER_ROW * SECOND_ROWS + word % WORDS_PER_ROW * COLUMNS;
                    let own_cells = cells[first..].first_chunk_mut().expect("every lane has room");
                    let moves = &coordinates[game.start as usize..][..2 * usize::from(game.moves)];
                    if is_careful || usize::from(game.moves) < MOVES_PER_STEP {
                        store_carefully(own_cells, moves, game.size);
                    } else {
                        past_the_edge |=
                            store_quickly(simd, own_cells, moves).saturating_sub(game.size);
                    }
                }
            }
            if past_the_edge.simd_eq(0).all_true() {
                return;
            }
        }
    }

    /// Some vectors of row `x`, in the order of its columns. There are eight for each byte of a cell.
    #[inline(always)]
    fn load<S: Simd, V: Plane<S>, const VECTORS: usize>(&self, simd: S, x: usize) -> [V; VECTORS] {
        let cell_bytes = VECTORS / 8;
        let row_bytes = CELLS_PER_ROW * cell_bytes;
        let second_row = if V::LEN > WORDS_PER_ROW { SECOND_ROWS * cell_bytes } else { 0 };
        let rows = &self.storage[self.aligned_start + x * row_bytes..][..second_row + row_bytes];
        let mut vectors = [V::splat(simd, 0); VECTORS];
        for (index, vector) in vectors.iter_mut().enumerate() {
            let offset = index * V::BYTES / row_bytes * second_row + index * V::BYTES % row_bytes;
            *vector = V::from_bytes(V::ByteVector::from_slice(simd, &rows[offset..][..V::BYTES]));
        }
        vectors
    }

    /// The times in row `x`, if they are not wide. Byte b of vector v has column `8 * b + v`.
    #[inline(always)]
    pub fn bytes<S: Simd, V: Plane<S>>(&self, simd: S, x: usize) -> [V; 8] {
        by_column_in_byte(simd, self.load(simd, x))
    }

    /// Sets the first [`Self::bits`] planes of `sliced` to the times in row `x`.
    #[inline(always)]
    pub fn slice<S: Simd, V: Plane<S>>(&self, simd: S, x: usize, sliced: &mut Sliced<V>) {
        if !self.is_wide() {
            return sliced[..8].copy_from_slice(&bit_planes(self.bytes(simd, x)));
        }
        let halves = unzip_all::<S, V, 16>(self.load(simd, x));
        let [low, high] = *halves.as_chunks().0.first_chunk().expect("16 vectors are two eights");
        sliced[..8].copy_from_slice(&bit_planes(by_column_in_byte(simd, low)));
        sliced[8..].copy_from_slice(&bit_planes(by_column_in_byte(simd, high))[..MAX_BITS - 8]);
    }
}

#[inline(always)]
fn store<const CELL_BYTES: usize>(cells: &mut LaneCells<CELL_BYTES>, hole: u16, time: usize) {
    let bytes = (time as u16).to_le_bytes();
    cells[usize::from(hole)].copy_from_slice(&bytes[..CELL_BYTES]);
}

/// Four moves are loaded at once, since a load among many scattered stores is often held up by one.
#[inline(always)]
fn holes_of(step: &Step) -> [u16; MOVES_PER_STEP] {
    let mut holes = [0; MOVES_PER_STEP];
    unroll!(MOVE in 0..8 => {
        holes[MOVE] = (u64::from_be_bytes(step.as_chunks().0[MOVE / 4]) >> (48 - 16 * (MOVE % 4))) as u16;
    });
    holes
}

/// Stores the times of a game that has at least a step of moves. Returns the largest coordinate in
/// each place of a step.
#[inline(always)]
fn store_quickly<S: Simd, const CELL_BYTES: usize>(
    simd: S,
    cells: &mut LaneCells<CELL_BYTES>,
    moves: &[u8],
) -> u8x16<S> {
    let count = moves.len() / 2;
    // The last step ends with the last move, and so may store some moves a second time.
    let last_step: &Step = moves.last_chunk().expect("the game has a step of moves");
    let steps: &[Step] = moves[..moves.len() - 2].as_chunks().0;
    let mut largest = u8x16::load_array_ref(simd, last_step);
    macro_rules! store_step {
        ($step:expr, $earlier_moves:expr) => {
            largest = largest.max(u8x16::load_array_ref(simd, $step));
            let holes = holes_of($step);
            unroll!(MOVE in 0..8 => { store(cells, holes[MOVE], $earlier_moves + MOVE + 1); });
        };
    }
    if CELL_BYTES == 1 {
        // Written out in full, each time is a constant, which spares an addition for each move.
        'steps: {
            unroll!(QUARTER in 0..4 => { unroll!(EIGHTH in 0..8 => {
                const STEP: usize = 8 * QUARTER + EIGHTH;
                let Some(step) = steps.get(STEP) else { break 'steps };
                store_step!(step, STEP * MOVES_PER_STEP);
            }); });
        }
    } else {
        for (index, step) in steps.iter().enumerate() {
            store_step!(step, index * MOVES_PER_STEP);
        }
    }
    let holes = holes_of(last_step);
    unroll!(MOVE in 0..8 => {
        let time = if MOVE == 7 { usize::from(LAST) | count } else { count - 7 + MOVE };
        store(cells, holes[MOVE], time);
    });
    largest
}

/// Stores the times of any game, and leaves out its moves that are off the board.
#[inline(never)]
fn store_carefully<const CELL_BYTES: usize>(
    cells: &mut LaneCells<CELL_BYTES>,
    moves: &[u8],
    size: u8,
) {
    let (moves, _) = moves.as_chunks::<2>();
    for (&[x, y], number) in moves.iter().zip(1..) {
        if x.max(y) <= size {
            store(
                cells,
                u16::from_be_bytes([x, y]),
                if number == moves.len() { usize::from(LAST) | number } else { number },
            );
        }
    }
}
