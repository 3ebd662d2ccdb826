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

use super::planes::{MAX_BITS, Sliced, bit_planes};
use super::tables::unroll;
use super::{Bits, IndexedGame};
use crate::engine::Span;
use crate::game::Offset;

pub const MOVES_PER_STEP: usize = 16;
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
const WIDE_BIAS: u16 = u16::from_le_bytes([BIAS; 2]);

/// The bytes of one cell, as a vector for each group.
pub type Groups<V> = [V; 8];

/// The addresses of consecutive moves of one game, two to a word. Loads compete with the stores of
/// single bytes, so halving them makes the stage a fifth faster.
type Step = [u32; MOVES_PER_STEP / 2];

/// A byte for each cell and game. Lanes come in eight groups, each a vector wide and contiguous,
/// so that the stores for one game stay in the first-level cache.
pub struct Times {
    /// Narrow times use only the first. Wide ones take two bytes, so a vector holds half a group,
    /// and the second layer has the other half. Either way a move is one store.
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

    /// How many bits the longest game's times have.
    pub fn bits(&self) -> usize {
        (self.most_moves | 1).ilog2() as usize + 1
    }

    /// Sets the first [`Self::bits`] planes of `sliced` to the numbers in a cell.
    #[inline(always)]
    pub fn slice<S: Simd, V: Bits<S>>(&self, simd: S, cell: usize, sliced: &mut Sliced<V>) {
        let mut low: Groups<V> = self.cells(0, cell).read(simd, 0);
        if self.is_wide() {
            let mut high: Groups<V> = self.cells(1, cell).read(simd, 0);
            unroll!(GROUP in 0..8 => { (low[GROUP], high[GROUP]) = low[GROUP].deinterleave(high[GROUP]); });
            sliced[8..].copy_from_slice(&bit_planes(high)[..MAX_BITS - 8]);
        }
        sliced[..8].copy_from_slice(&bit_planes(low));
        sliced[BIAS.ilog2() as usize] ^= u8::MAX;
    }

    /// The cell of a hole.
    pub fn cell_of(&self, x: usize, y: usize) -> usize {
        FIRST_HOLE_CELL + x * self.side() + y
    }

    #[inline(never)]
    pub fn scatter<S: Simd>(&mut self, simd: S, coordinates: &[u8], picks: &[IndexedGame]) {
        self.measure(coordinates, picks);
        self.steps.resize(step_count(self.most_moves).max(self.steps.len()), Step::default());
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

    /// Finds the range of sizes and the longest game. It reads both ends of each game too. Games lie
    /// all over the batch, and in a loop this tight their cache misses overlap.
    fn measure(&mut self, coordinates: &[u8], picks: &[IndexedGame]) {
        let mut smallest = u8::MAX;
        let mut largest = 0;
        let mut most_moves = 0;
        let mut ends = 0;
        for IndexedGame { game, .. } in picks {
            smallest = smallest.min(game.size);
            largest = largest.max(game.size);
            most_moves = most_moves.max(game.moves);
            let start = game.start as usize;
            ends ^= coordinates[start] ^ coordinates[start + 2 * usize::from(game.moves)];
        }
        std::hint::black_box(ends);
        self.sizes = smallest.into()..=largest.into();
        self.most_moves = most_moves;
    }

    #[inline(always)]
    fn scatter_group<S: Simd>(
        &mut self,
        simd: S,
        coordinates: &[u8],
        group: usize,
        picks: &[IndexedGame],
    ) {
        let cell_bytes = usize::from(self.vector_bytes);
        let shape = (self.vector_bytes, self.side());
        let used = (FIRST_HOLE_CELL + self.side() * self.side()) * cell_bytes;
        let [size_at, count_at] = [SIZE_CELL, MOVE_COUNT_CELL].map(|cell| cell * cell_bytes);
        if !self.is_wide() {
            let cells = self.layers[0].group(group);
            cells[..used].fill(BIAS);
            for (lane, IndexedGame { game, .. }) in (0..=u8::MAX).zip(picks) {
                let steps = &mut self.steps[..step_count(game.moves)];
                plan_steps(simd, coordinates, *game, shape, steps);
                let cells = &mut cells[lane.into()..];
                cells[size_at] = game.size ^ BIAS;
                cells[count_at] = game.moves as u8 ^ BIAS;
                store_narrow_times(steps, cells);
            }
            return;
        }
        let mut halves = picks.chunks(cell_bytes / 2);
        for layer in &mut self.layers {
            let cells = layer.group(group);
            cells[..used].fill(BIAS);
            for (lane, IndexedGame { game, .. }) in
                (0..u8::MAX / 2).zip(halves.next().unwrap_or_default())
            {
                let steps = &mut self.steps[..step_count(game.moves)];
                plan_steps(simd, coordinates, *game, shape, steps);
                let cells = &mut cells[usize::from(2 * lane)..];
                store_word(cells, size_at, u16::from(game.size) ^ WIDE_BIAS);
                store_word(cells, count_at, game.moves ^ WIDE_BIAS);
                store_wide_times(steps, cells);
            }
        }
    }

    /// The cells of a layer, from `first` on.
    #[inline(always)]
    fn cells(&self, layer: usize, first: usize) -> TimeCells<'_> {
        let Layer { storage, aligned_start } = &self.layers[layer];
        let bytes = storage[aligned_start + first * usize::from(self.vector_bytes)..].first_chunk();
        TimeCells(bytes.expect("allocated with slack"))
    }

    /// Row `x` and the three after it, unless the times are wide. Holes off the board have arbitrary times.
    #[inline(always)]
    pub fn rows_from(&self, x: usize) -> Rows<'_> {
        let row = |x: usize| self.cells(0, x * self.side());
        Rows([row(x), row(x + 1), row(x + 2), row(x + 3)])
    }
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
        let x = pairs & 0xFF;
        let y = pairs >> 8;
        let (x, y) = if cfg!(target_endian = "little") { (x, y) } else { (y, x) };
        let wanted = x.max(y).simd_le(u16::from(game.size)) & indices.simd_lt(game.moves);
        let addresses = x * row_units + (y + FIRST_HOLE_CELL as u16) * cell_units;
        *step = wanted.select(addresses, u16x16::splat(simd, 0)).bitcast::<u32x8<S>>().to_array();
        indices += MOVES_PER_STEP as u16;
    }
}

/// The longest game is unrolled, so that each time is a constant in its instruction.
#[inline(always)]
fn store_narrow_times(steps: &[Step], cells: &mut [u8]) {
    unroll!(STEP in 0..16 => {
        let Some(step) = steps.get(STEP) else { return };
        unroll!(PAIR in 0..8 => {
            let time = STEP * MOVES_PER_STEP + 2 * PAIR + 1;
            let [first, second] = unpair(step[PAIR]);
            cells[first] = time as u8 ^ BIAS;
            cells[second] = (time + 1) as u8 ^ BIAS;
        });
    });
}

#[inline(always)]
fn store_wide_times(steps: &[Step], cells: &mut [u8]) {
    for (step, earlier) in steps.iter().zip((0..=u16::MAX).step_by(MOVES_PER_STEP)) {
        // Only a step's last time can carry into a biased bit.
        let biased = earlier ^ WIDE_BIAS;
        let last = (earlier + MOVES_PER_STEP as u16) ^ WIDE_BIAS;
        unroll!(PAIR in 0..8 => {
            let time = biased + 2 * PAIR as u16 + 1;
            let [first, second] = unpair(step[PAIR]);
            store_word(cells, first, time);
            store_word(cells, second, if PAIR == 7 { last } else { time + 1 });
        });
    }
}

#[inline(always)]
fn store_word(cells: &mut [u8], address: usize, word: u16) {
    cells[address..address + 2].copy_from_slice(&word.to_le_bytes());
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
