//! Stage 1: each move's number, its *time*, is written into its hole.
//!
//! In: each game's coordinates. Out: [`Times`], a byte for each hole and game, 0 if it is empty.
//!
//! ```text
//! for each group of lanes:
//!     clear its cells
//!     for each game in it:
//!         address[i] = the cell of move i, worked out 16 moves at a time
//!         for each move i:  byte `lane` of address[i] = i + 1
//! ```
//!
//! With 32-byte vectors and N = 4, lane 33 is byte 1 of group 1. If its third move is (4, 2), then
//! 3 goes to byte 1 of cell `FIRST_HOLE_CELL + 4 * 5 + 2` in that group:
//!
//! ```text
//!            spare      N        M      (0, 0)   (0, 1)   ...   (4, 2)
//! group 0  [........][........][........][........][........]  [........]
//! group 1  [........][.4......][.5......][........][........]  [.3......]
//! ```
//!
//! Nothing is checked here. A move off the board goes to the spare cell, and one onto another peg
//! overwrites it. Either way the survey finds a peg too few. The picture leaves out [`BIAS`].

use std::ops::RangeInclusive;

use fearless_simd::{Simd, prelude::*, u8x32, u16x16, u32x8};

use super::tables::unroll;
use super::{Bits, IndexedGame};
use crate::engine::Span;
use crate::game::Offset;

pub const MOVES_PER_STEP: usize = 16;
/// After this many steps, the low byte of the time starts again.
const STEPS_PER_LAP: usize = 256 / MOVES_PER_STEP;
const WIDEST_VECTOR: usize = 64;
/// The same for every board, so that the groups of a cell are constant displacements apart. The
/// extra eighth of a page spreads the groups evenly over the first-level cache.
const GROUP_BYTES: usize = 65 * 64 * WIDEST_VECTOR + 512;

/// Addresses count in units that x86 can scale for free. Any `u16` of them stays within `REACH`
/// bytes from any `u8` lane, so the store for a move needs no bounds check.
const UNIT: usize = 8;
const REACH: usize = (UNIT << 16) + 256;

/// Cells in front of the holes. The first takes whatever is off the board or past the last move.
pub const SIZE_CELL: usize = 1;
pub const MOVE_COUNT_CELL: usize = 2;
pub const FIRST_HOLE_CELL: usize = 3;

/// Every byte is stored with this bit flipped. x86 compares only signed bytes, and would otherwise
/// flip it again for every comparison.
pub const BIAS: u8 = 0x80;

/// The bytes of one cell, as a vector for each group.
pub type Groups<V> = [V; 8];

/// The addresses of consecutive moves of one game, two to a word. Loads compete with the stores of
/// single bytes, so halving them makes the stage a fifth faster.
type Step = [u32; MOVES_PER_STEP / 2];

/// A byte for each cell and game. Lanes come in eight groups, each a vector wide and contiguous,
/// so that the stores for one game stay in the first-level cache.
pub struct Times {
    /// The low bytes and the high bytes.
    layers: [Layer; 2],
    vector_bytes: u8,
    /// For the game in hand.
    steps: Vec<Step>,
    pub sizes: RangeInclusive<usize>,
    pub most_moves: u16,
}

struct Layer {
    storage: Vec<u8>,
    aligned_start: usize,
}

impl Layer {
    fn new() -> Self {
        // Mostly never touched, and so never mapped.
        let storage = vec![0; 8 * GROUP_BYTES + REACH + WIDEST_VECTOR];
        Self { aligned_start: storage.as_ptr().addr().wrapping_neg() % WIDEST_VECTOR, storage }
    }

    #[inline(always)]
    fn group(&mut self, group: usize) -> &mut [u8; REACH] {
        let start = self.aligned_start + group * GROUP_BYTES;
        self.storage[start..].first_chunk_mut().expect("allocated with slack")
    }
}

impl Times {
    pub fn new(vector_bytes: usize) -> Self {
        Self {
            layers: [Layer::new(), Layer::new()],
            vector_bytes: vector_bytes as u8,
            steps: Vec::new(),
            sizes: 0..=0,
            most_moves: 0,
        }
    }

    pub fn side(&self) -> usize {
        self.sizes.end() + 1
    }

    /// Whether some game is so long that its times need a high byte.
    pub fn is_wide(&self) -> bool {
        self.most_moves > u8::MAX.into()
    }

    #[inline(never)]
    pub fn scatter<S: Simd>(&mut self, simd: S, coordinates: &[u8], picks: &[IndexedGame]) {
        let mut smallest = u8::MAX;
        let mut largest = 0;
        let mut most_moves = 0;
        for IndexedGame { game, .. } in picks {
            smallest = smallest.min(game.size);
            largest = largest.max(game.size);
            most_moves = most_moves.max(game.moves);
        }
        self.sizes = smallest.into()..=largest.into();
        self.most_moves = most_moves;

        self.steps.resize(step_count(most_moves).max(self.steps.len()), Step::default());
        simd.vectorize(
            #[inline(always)]
            || {
                let mut groups = picks.chunks(self.vector_bytes.into());
                for group in 0..8 {
                    self.scatter_group(simd, coordinates, group, groups.next().unwrap_or_default());
                }
            },
        );
    }

    #[inline(always)]
    fn scatter_group<S: Simd>(
        &mut self,
        simd: S,
        coordinates: &[u8],
        group: usize,
        picks: &[IndexedGame],
    ) {
        let cell_bytes = self.vector_bytes;
        let side = self.side();
        let is_wide = self.is_wide();
        let [low, high] = &mut self.layers;
        let (low, high) = (low.group(group), high.group(group));
        prefetch(coordinates, picks);
        let used = (FIRST_HOLE_CELL + side * side) * usize::from(cell_bytes);
        low[..used].fill(BIAS);
        if is_wide {
            high[..used].fill(BIAS);
        }
        let [size_at, count_at] =
            [SIZE_CELL, MOVE_COUNT_CELL].map(|cell| cell * usize::from(cell_bytes));
        for (lane, IndexedGame { game, .. }) in picks.iter().enumerate() {
            let lane = lane as u8;
            let steps = &mut self.steps[..step_count(game.moves)];
            plan_steps(simd, coordinates, *game, (cell_bytes, side), steps);
            let low = &mut low[lane.into()..];
            (low[size_at], low[count_at]) = (game.size ^ BIAS, game.moves as u8 ^ BIAS);
            store_low_bytes(steps, low);
            if is_wide {
                let high = &mut high[lane.into()..];
                high[count_at] = (game.moves >> 8) as u8 ^ BIAS;
                store_high_bytes(steps, high);
            }
        }
    }

    /// The cells from `first` on: their low bytes, or with `layer` 1 their high ones.
    #[inline(always)]
    pub fn cells(&self, layer: usize, first: usize) -> TimeCells<'_> {
        let Layer { storage, aligned_start } = &self.layers[layer];
        let bytes = storage[aligned_start + first * usize::from(self.vector_bytes)..].first_chunk();
        TimeCells(bytes.expect("allocated with slack"))
    }

    /// Row `x` and the three after it. Holes off the board have arbitrary times.
    #[inline(always)]
    pub fn rows_from(&self, layer: usize, x: usize) -> Rows<'_> {
        let row = |x: usize| self.cells(layer, x * self.side());
        Rows([row(x), row(x + 1), row(x + 2), row(x + 3)])
    }
}

/// Reads both ends of each game. Games lie all over the batch, and in a loop this tight their cache
/// misses overlap.
#[inline(always)]
fn prefetch(coordinates: &[u8], picks: &[IndexedGame]) {
    let ends = picks.iter().map(|IndexedGame { game, .. }| {
        let start = game.start as usize;
        coordinates[start] ^ coordinates[start + 2 * usize::from(game.moves)]
    });
    std::hint::black_box(ends.fold(0, |mixed, byte| mixed ^ byte));
}

/// Works out where each move of a game goes.
#[inline(always)]
fn plan_steps<S: Simd>(
    simd: S,
    coordinates: &[u8],
    game: Span,
    (cell_bytes, side): (u8, usize),
    steps: &mut [Step],
) {
    let cell_units = u16::from(cell_bytes) / UNIT as u16;
    let row_units = side as u16 * cell_units;
    let pairs = &coordinates[game.start as usize..][..steps.len() * 2 * MOVES_PER_STEP];
    let mut indices = u16x16::from_fn(simd, |index| index as u16);
    for (step, pairs) in steps.iter_mut().zip(pairs.as_chunks().0) {
        let pairs: u16x16<S> = u8x32::load_array_ref(simd, pairs).bitcast();
        let (x, y) = (pairs & 0xFF, pairs >> 8);
        let (x, y) = if cfg!(target_endian = "little") { (x, y) } else { (y, x) };
        let wanted = x.max(y).simd_le(u16::from(game.size)) & indices.simd_lt(game.moves);
        let addresses = x * row_units + (y + FIRST_HOLE_CELL as u16) * cell_units;
        *step = wanted.select(addresses, u16x16::splat(simd, 0)).bitcast::<u32x8<S>>().to_array();
        indices += MOVES_PER_STEP as u16;
    }
}

/// A whole lap is unrolled, so that each time is a constant in its instruction.
#[inline(always)]
fn store_low_bytes(steps: &[Step], cells: &mut [u8]) {
    for lap in steps.chunks(STEPS_PER_LAP) {
        unroll!(STEP in 0..16 => {
            let Some(step) = lap.get(STEP) else { return };
            unroll!(PAIR in 0..8 => {
                let time = STEP * MOVES_PER_STEP + 2 * PAIR + 1;
                let [first, second] = unpair(step[PAIR]);
                cells[first] = time as u8 ^ BIAS;
                cells[second] = (time + 1) as u8 ^ BIAS;
            });
        });
    }
}

#[inline(always)]
fn store_high_bytes(steps: &[Step], cells: &mut [u8]) {
    // Move 256, the second of its pair, is the first whose time has a high byte.
    for (index, &pair) in steps.as_flattened().iter().enumerate().skip(256 / 2 - 1) {
        let [first, second] = unpair(pair);
        cells[first] = ((2 * index + 1) >> 8) as u8 ^ BIAS;
        cells[second] = ((2 * index + 2) >> 8) as u8 ^ BIAS;
    }
}

#[inline(always)]
fn unpair(pair: u32) -> [usize; 2] {
    let [low, high] = [pair & 0xFFFF, pair >> 16].map(|units| units as usize * UNIT);
    if cfg!(target_endian = "little") { [low, high] } else { [high, low] }
}

fn step_count(moves: u16) -> usize {
    usize::from(moves).div_ceil(MOVES_PER_STEP)
}

/// Enough consecutive cells for a row and its margins, so that reading them needs no bounds check.
#[derive(Clone, Copy)]
pub struct TimeCells<'a>(&'a [u8; 7 * GROUP_BYTES + 72 * WIDEST_VECTOR]);

impl TimeCells<'_> {
    #[inline(always)]
    pub fn read<S: Simd, V: Bits<S>>(self, simd: S, cell: usize) -> Groups<V> {
        let mut vectors = [V::splat(simd, 0); 8];
        unroll!(GROUP in 0..8 => {
            vectors[GROUP] = V::from_slice(simd, &self.0[GROUP * GROUP_BYTES + cell * V::LEN..][..V::LEN]);
        });
        vectors
    }
}

pub struct Rows<'a>([TimeCells<'a>; 4]);

impl Rows<'_> {
    /// The cell at `offset` from hole `y` of the first row.
    #[inline(always)]
    pub fn near<S: Simd, V: Bits<S>>(&self, simd: S, y: usize, offset: Offset) -> Groups<V> {
        let cell = y % 64 + FIRST_HOLE_CELL.wrapping_add_signed(offset.y.into());
        self.0[offset.x as usize].read(simd, cell)
    }
}
