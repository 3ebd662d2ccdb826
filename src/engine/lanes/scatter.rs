//! Stage 1: each move's number is written into its hole.

use std::ops::RangeInclusive;

use fearless_simd::{Simd, prelude::*, u8x32, u16x16};

use super::Bits;
use crate::engine::{Batch, Span};

pub const MOVES_PER_STEP: usize = 16;
const MOST_MOVES: usize = 4096;

/// Addresses count in units that x86 can scale for free. Any `u16` of them stays within `REACH`
/// bytes, so the store for a move needs no bounds check.
const UNIT: usize = 8;
const REACH: usize = UNIT << 16;

/// Cells in front of the holes. The first takes whatever is off the board or past the last move.
pub const WASTE_CELL: usize = 0;
pub const SIZE_CELL: usize = 1;
pub const MOVE_COUNT_CELL: usize = 2;
pub const FIRST_HOLE_CELL: usize = 3;

/// A byte for each cell and game. Lanes come in eight groups, each a vector wide and contiguous,
/// so that the stores for one game stay in the first-level cache.
pub struct Times {
    /// The low bytes and the high bytes. Reading a cell clears it for the next run.
    layers: [Layer; 2],
    vector_bytes: usize,
    group_bytes: usize,
    addresses: Vec<[u16; MOVES_PER_STEP]>,
    pub sizes: RangeInclusive<usize>,
    pub most_moves: u16,
}

struct Layer {
    storage: Vec<u8>,
    aligned_start: usize,
}

impl Layer {
    fn new(vector_bytes: usize) -> Self {
        // Mostly never touched, and so never mapped.
        let storage = vec![0; 8 * (FIRST_HOLE_CELL + MOST_MOVES) * vector_bytes + REACH + 64];
        Self { aligned_start: storage.as_ptr().addr().wrapping_neg() % 64, storage }
    }

    #[inline(always)]
    fn reach(&mut self, start: usize) -> &mut [u8; REACH] {
        self.storage[self.aligned_start + start..].first_chunk_mut().expect("allocated with slack")
    }
}

impl Times {
    pub fn new(vector_bytes: usize) -> Self {
        Self {
            layers: [Layer::new(vector_bytes), Layer::new(vector_bytes)],
            vector_bytes,
            group_bytes: 0,
            addresses: vec![[0; MOVES_PER_STEP]; MOST_MOVES / MOVES_PER_STEP],
            sizes: 0..=0,
            most_moves: 0,
        }
    }

    pub fn side(&self) -> usize {
        self.sizes.end() + 1
    }

    #[inline(never)]
    pub fn scatter<S: Simd>(&mut self, simd: S, batch: Batch<'_>, picks: &[u32]) {
        let (mut smallest, mut largest, mut most_moves) = (u8::MAX, 0, 0);
        for &pick in picks {
            let game = batch.games[pick as usize];
            (smallest, largest) = (smallest.min(game.size), largest.max(game.size));
            most_moves = most_moves.max(game.moves);
        }
        (self.sizes, self.most_moves) = (smallest.into()..=largest.into(), most_moves);
        self.group_bytes = (FIRST_HOLE_CELL + self.side() * self.side()) * self.vector_bytes;
        simd.vectorize(
            #[inline(always)]
            || {
                for (group, picks) in picks.chunks(self.vector_bytes).enumerate() {
                    for (byte, &pick) in picks.iter().enumerate() {
                        let start = group * self.group_bytes + byte;
                        self.scatter_game(
                            simd,
                            batch.coordinates,
                            batch.games[pick as usize],
                            start,
                        );
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn scatter_game<S: Simd>(&mut self, simd: S, coordinates: &[u8], game: Span, start: usize) {
        let steps = usize::from(game.moves).div_ceil(MOVES_PER_STEP);
        let (cell_units, side) = ((self.vector_bytes / UNIT) as u16, self.side() as u16);
        let pairs = coordinates[game.start as usize..][..steps * 2 * MOVES_PER_STEP].as_chunks().0;
        let addresses = &mut self.addresses[..steps];
        let mut indices = u16x16::from_fn(simd, |index| index as u16);
        for (addresses, pairs) in addresses.iter_mut().zip(pairs) {
            let pairs: u16x16<S> = u8x32::load_array_ref(simd, pairs).bitcast();
            let (x, y) = (pairs & 0xFF, pairs >> 8);
            let (x, y) = if cfg!(target_endian = "little") { (x, y) } else { (y, x) };
            let wanted = x.max(y).simd_le(u16::from(game.size)) & indices.simd_lt(game.moves);
            let cells = x * side + y + FIRST_HOLE_CELL as u16;
            wanted.select(cells * cell_units, u16x16::splat(simd, 0)).store_array(addresses);
            indices += MOVES_PER_STEP as u16;
        }

        let [low, high] = &mut self.layers;
        let low = low.reach(start);
        low[SIZE_CELL * self.vector_bytes] = game.size;
        low[MOVE_COUNT_CELL * self.vector_bytes] = game.moves as u8;
        let mut time = 0u8;
        for addresses in &*addresses {
            for &address in addresses {
                time = time.wrapping_add(1);
                low[usize::from(address) * UNIT] = time;
            }
        }
        if game.moves > 255 {
            let high = high.reach(start);
            high[MOVE_COUNT_CELL * self.vector_bytes] = (game.moves >> 8) as u8;
            for (time, addresses) in (1..).zip(addresses.as_flattened()[255..].chunks(256)) {
                for &address in addresses {
                    high[usize::from(address) * UNIT] = time;
                }
            }
        }
    }

    /// Takes the numbers in a cell as `BITS` vectors: the lowest bit of every lane, and so on up.
    #[inline(always)]
    pub fn take<S: Simd, V: Bits<S>, const BITS: usize>(
        &mut self,
        simd: S,
        cell: usize,
    ) -> [V; BITS] {
        let mut planes = [V::splat(simd, 0); BITS];
        for (layer, planes) in self.layers.iter_mut().zip(planes.chunks_mut(8)) {
            let mut groups = [V::splat(simd, 0); 8];
            for (group, vector) in groups.iter_mut().enumerate() {
                let start = layer.aligned_start + group * self.group_bytes + cell * V::LEN;
                let bytes = &mut layer.storage[start..start + V::LEN];
                *vector = V::from_slice(simd, bytes);
                V::splat(simd, 0).store_slice(bytes);
            }
            transpose_bits(&mut groups);
            planes.copy_from_slice(&groups[..planes.len()]);
        }
        planes
    }
}

/// In every byte position, exchanges bit `i` of vector `j` with bit `j` of vector `i`.
#[inline(always)]
fn transpose_bits<S: Simd, V: Bits<S>>(vectors: &mut [V; 8]) {
    swap_bits::<S, V, 4>(vectors, 0x0F);
    swap_bits::<S, V, 2>(vectors, 0x33);
    swap_bits::<S, V, 1>(vectors, 0x55);
}

#[inline(always)]
fn swap_bits<S: Simd, V: Bits<S>, const DISTANCE: usize>(vectors: &mut [V; 8], mask: u8) {
    for pair in 0..4 {
        let low = pair / DISTANCE * 2 * DISTANCE + pair % DISTANCE;
        let differing = ((vectors[low] >> DISTANCE as u32) ^ vectors[low + DISTANCE]) & mask;
        vectors[low + DISTANCE] ^= differing;
        vectors[low] ^= differing << DISTANCE as u32;
    }
}
