//! Stage 1: each move's number, its *time*, is written into its hole.
//!
//! In: each game's coordinates. Out: [`Times`], a byte for each hole and game, 0 if it is empty.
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
//! overwrites it. Either way the survey finds a peg too few.

use std::ops::RangeInclusive;

use fearless_simd::{Simd, prelude::*, u8x32, u16x16};

use super::{Bits, IndexedGame};

pub const MOVES_PER_STEP: usize = 16;
/// The moves before the step that holds move 256, the first whose number has a high byte.
const FIRST_HIGH_STEP: u16 = 256 - MOVES_PER_STEP as u16;
const WIDEST_VECTOR: usize = 64;
/// The same for every board, so that the groups of a cell are constant displacements apart.
const GROUP_BYTES: usize = (FIRST_HOLE_CELL + 64 * 64) * WIDEST_VECTOR;

/// Addresses count in units that x86 can scale for free. Any `u16` of them stays within `REACH`
/// bytes from any `u8` lane, so the store for a move needs no bounds check.
const UNIT: usize = 8;
const REACH: usize = (UNIT << 16) + 256;

/// Cells in front of the holes. The first takes whatever is off the board or past the last move.
pub const SIZE_CELL: usize = 1;
pub const MOVE_COUNT_CELL: usize = 2;
pub const FIRST_HOLE_CELL: usize = 3;

/// The bytes of one cell, as a vector for each group.
pub type Groups<V> = [V; 8];

/// A byte for each cell and game. Lanes come in eight groups, each a vector wide and contiguous,
/// so that the stores for one game stay in the first-level cache.
pub struct Times {
    /// The low bytes and the high bytes. Each cell must be cleared before the next run.
    layers: [Layer; 2],
    vector_bytes: usize,
    steps: Vec<Step>,
    pub sizes: RangeInclusive<usize>,
    pub most_moves: u16,
}

/// Consecutive moves of one game.
#[derive(Clone, Copy, Default)]
struct Step {
    addresses: [u16; MOVES_PER_STEP],
    earlier_moves: u16,
    /// Within its group.
    lane: u8,
}

impl Step {
    #[inline(always)]
    fn store(&self, cells: &mut [u8; REACH], byte_of: impl Fn(u16) -> u8) {
        let (cells, earlier) = (&mut cells[self.lane.into()..], self.earlier_moves);
        for (index, &address) in self.addresses.iter().enumerate() {
            cells[usize::from(address) * UNIT] = byte_of(earlier + index as u16 + 1);
        }
    }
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
    fn reach<const BYTES: usize>(&mut self, start: usize) -> &mut [u8; BYTES] {
        self.storage[self.aligned_start + start..].first_chunk_mut().expect("allocated with slack")
    }
}

impl Times {
    pub fn new(vector_bytes: usize) -> Self {
        Self {
            layers: [Layer::new(), Layer::new()],
            vector_bytes,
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
        let (mut smallest, mut largest, mut most_moves) = (u8::MAX, 0, 0);
        for IndexedGame { game, .. } in picks {
            (smallest, largest) = (smallest.min(game.size), largest.max(game.size));
            most_moves = most_moves.max(game.moves);
        }
        (self.sizes, self.most_moves) = (smallest.into()..=largest.into(), most_moves);

        let most_steps = self.vector_bytes * usize::from(most_moves).div_ceil(MOVES_PER_STEP);
        self.steps.resize(most_steps.max(self.steps.len()), Step::default());
        simd.vectorize(
            #[inline(always)]
            || {
                // Games lie all over the batch. With the stores in a loop of their own, the cache
                // misses for many games overlap.
                for (group, picks) in picks.chunks(self.vector_bytes).enumerate() {
                    let steps = self.plan_steps(simd, coordinates, picks);
                    self.store_times(group, steps, picks);
                }
            },
        );
    }

    /// Works out where each move of a group goes, and returns the number of steps.
    #[inline(always)]
    fn plan_steps<S: Simd>(&mut self, simd: S, coordinates: &[u8], picks: &[IndexedGame]) -> usize {
        let cell_units = (self.vector_bytes / UNIT) as u16;
        let row_units = self.side() as u16 * cell_units;
        let (steps, mut planned) = (self.steps.as_mut_slice(), 0);
        for (lane, IndexedGame { game, .. }) in (0..).zip(picks) {
            let count = usize::from(game.moves).div_ceil(MOVES_PER_STEP);
            let pairs =
                coordinates[game.start as usize..][..count * 2 * MOVES_PER_STEP].as_chunks().0;
            let mut indices = u16x16::from_fn(simd, |index| index as u16);
            let mut earlier_moves = 0;
            for (step, pairs) in steps[planned..][..count].iter_mut().zip(pairs) {
                let pairs: u16x16<S> = u8x32::load_array_ref(simd, pairs).bitcast();
                let (x, y) = (pairs & 0xFF, pairs >> 8);
                let (x, y) = if cfg!(target_endian = "little") { (x, y) } else { (y, x) };
                let wanted = x.max(y).simd_le(u16::from(game.size)) & indices.simd_lt(game.moves);
                let addresses = x * row_units + (y + FIRST_HOLE_CELL as u16) * cell_units;
                let addresses = wanted.select(addresses, u16x16::splat(simd, 0)).to_array();
                *step = Step { addresses, earlier_moves, lane };
                indices += MOVES_PER_STEP as u16;
                earlier_moves += MOVES_PER_STEP as u16;
            }
            planned += count;
        }
        planned
    }

    #[inline(always)]
    fn store_times(&mut self, group: usize, steps: usize, picks: &[IndexedGame]) {
        let layers = 1 + usize::from(self.is_wide());
        for (layer, shift) in self.layers[..layers].iter_mut().zip([0, 8]) {
            let cells = layer.reach::<REACH>(group * GROUP_BYTES);
            for (lane, IndexedGame { game, .. }) in picks.iter().enumerate() {
                cells[MOVE_COUNT_CELL * self.vector_bytes + lane] = (game.moves >> shift) as u8;
            }
        }
        let [low, high] = &mut self.layers;
        let cells = low.reach(group * GROUP_BYTES);
        for (lane, IndexedGame { game, .. }) in picks.iter().enumerate() {
            cells[SIZE_CELL * self.vector_bytes + lane] = game.size;
        }
        for step in &self.steps[..steps] {
            step.store(cells, |time| time as u8);
        }
        if layers == 2 {
            let cells = high.reach(group * GROUP_BYTES);
            for step in
                self.steps[..steps].iter().filter(|step| step.earlier_moves >= FIRST_HIGH_STEP)
            {
                step.store(cells, |time| (time >> 8) as u8);
            }
        }
    }

    /// The low bytes of a cell, or with `layer` 1 the high ones.
    #[inline(always)]
    pub fn read<S: Simd, V: Bits<S>>(
        &mut self,
        simd: S,
        layer: usize,
        cell: usize,
        clears: bool,
    ) -> Groups<V> {
        let cells = self.layers[layer].reach::<{ 7 * GROUP_BYTES + WIDEST_VECTOR }>(cell * V::LEN);
        let mut vectors = [V::splat(simd, 0); 8];
        for (group, vector) in vectors.iter_mut().enumerate() {
            let bytes = &mut cells[group * GROUP_BYTES..][..V::LEN];
            let (zero, found) = (*vector, V::from_slice(simd, bytes));
            if clears {
                zero.store_slice(bytes);
            }
            *vector = found;
        }
        vectors
    }

    /// For a run in which the holes were read without clearing them.
    pub fn clear_holes(&mut self) {
        let (layers, side) = (1 + usize::from(self.is_wide()), self.side());
        let holes = FIRST_HOLE_CELL * self.vector_bytes
            ..(FIRST_HOLE_CELL + side * side) * self.vector_bytes;
        for layer in &mut self.layers[..layers] {
            (0..8).for_each(|group| {
                layer.reach::<GROUP_BYTES>(group * GROUP_BYTES)[holes.clone()].fill(0)
            });
        }
    }
}
