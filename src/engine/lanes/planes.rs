//! A *plane* is a vector that answers one question for a whole row, with a bit for each hole of
//! each game. Everything after scatter works on planes, and so on all those holes at once. This
//! is bit slicing.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::tables::unroll;

pub trait Plane<S: Simd>: SimdInt<S, Element = u64> {
    const BYTES: usize = 8 * Self::LEN;

    #[inline(always)]
    fn is_any_set(self) -> bool {
        self.simd_eq(0).any_false()
    }

    /// Gives each column y the bit that column `y + along` has.
    #[inline(always)]
    fn look(self, along: i8) -> Self {
        let distance = u32::from(along.unsigned_abs());
        if along < 0 { self << distance } else { self >> distance }
    }
}

impl<S: Simd, V: SimdInt<S, Element = u64>> Plane<S> for V {}

#[inline(always)]
pub fn in_any_row<S: Simd, V: Plane<S>>(simd: S, rows: &[V]) -> V {
    let mut found = V::splat(simd, 0);
    for &row in rows {
        found |= row;
    }
    found
}

/// A time has this many bits at most.
pub const MAX_BITS: usize = 12;

/// A number for each column, as a plane for each of its bits, lowest first.
pub type Sliced<V> = [V; MAX_BITS];

/// Slices numbers of one byte. Byte b of vector v goes to column `8 * b + v`.
///
/// At each byte position, the vectors form a square of 8 by 8 bits, which this transposes. It
/// exchanges the two off-diagonal quarters, then does the same within each quarter, and again.
/// With 4 by 4 bits that would be:
///
/// ```text
/// a b c d      a b i j      a e i m
/// e f g h      e f m n      b f j n
/// i j k l      c d k l      c g k o
/// m n o p      g h o p      d h l p
/// ```
#[inline(always)]
pub fn bit_planes<S: Simd, V: Plane<S>>(mut vectors: [V; 8]) -> [V; 8] {
    exchange_all::<S, V, 4>(&mut vectors);
    exchange_all::<S, V, 2>(&mut vectors);
    exchange_all::<S, V, 1>(&mut vectors);
    vectors
}

#[inline(always)]
fn exchange_all<S: Simd, V: Plane<S>, const DISTANCE: usize>(vectors: &mut [V; 8]) {
    unroll!(PAIR in 0..4 => {
        let first = PAIR / DISTANCE * 2 * DISTANCE + PAIR % DISTANCE;
        let second = first + DISTANCE;
        [vectors[first], vectors[second]] = exchange::<S, V, DISTANCE>(vectors[first], vectors[second]);
    });
}

/// Takes the bits in runs of `RUN`. The odd runs of `first` change places with the even runs of `second`.
#[inline(always)]
fn exchange<S: Simd, V: Plane<S>, const RUN: usize>(first: V, second: V) -> [V; 2] {
    let even_runs = u64::MAX / ((1 << RUN) + 1);
    let differences = (first >> RUN as u32 ^ second) & even_runs;
    [first ^ differences << RUN as u32, second ^ differences]
}

/// One step of comparing two sliced numbers, from the lowest bit up: whether `one` is now the
/// greater. Where the bits differ they decide, and elsewhere the lower bits' answer stands.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn carry_greater<S: Simd, V: Plane<S>>(simd: S, was_greater: V, one: V, other: V) -> V {
    // AVX-512 has any function of three bits as one instruction, but the compiler finds only two.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        let wide = |plane: V| fearless_simd::u64x8::from_slice(avx512, plane.as_slice());
        let is_greater = avx512::carry_greater(avx512, wide(was_greater), wide(one), wide(other));
        return V::from_slice(simd, is_greater.as_slice());
    }
    was_greater ^ (one ^ other) & (one ^ was_greater)
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::x86_64::_mm512_ternarylogic_epi32;

    use fearless_simd::{Avx512, SimdInto, u64x8};

    type Vector = u64x8<Avx512>;

    /// The formula, worked out for all eight values of its three bits at once.
    const TRUTH_TABLE: i32 = {
        let [was_greater, one, other] = [0b1111_0000, 0b1100_1100, 0b1010_1010];
        was_greater ^ (one ^ other) & (one ^ was_greater)
    };

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn carry_greater(
            avx512: Avx512,
            was_greater: Vector,
            one: Vector,
            other: Vector,
        ) -> Vector {
            _mm512_ternarylogic_epi32::<TRUTH_TABLE>(was_greater.into(), one.into(), other.into())
                .simd_into(avx512)
        }
    );
}
