//! From a byte for each game to a bit for each game.
//!
//! A *plane* is a vector with one bit for each lane: bit g of byte b is the game at byte b of group
//! g. Everything after the survey works on planes, and so on all the games at once.

use fearless_simd::{Simd, prelude::*};

use super::Bits;
use super::scatter::Groups;
use super::tables::unroll;

/// A time, or a count of pegs, has this many bits at most.
pub const MAX_BITS: usize = 12;

/// A number for each game, as a plane for each of its bits, lowest first.
pub type Sliced<V> = [V; MAX_BITS];

/// The plane of a test that is made on each group.
///
/// A comparison gives 0xFF or 0 in each byte. A rounding average with that shifts the bits so far
/// to the right and brings the new one in at the top, in one instruction:
///
/// ```text
/// group 0 true    1000 0000
/// group 1 false   0100 0000    the average of 0x80 and 0
/// group 2 true    1010 0000    the average of 0x40 and 0xFF
/// ```
#[inline(always)]
pub fn plane<S: Simd, V: Bits<S>>(simd: S, test: impl Fn(usize) -> V::Mask) -> V {
    let ones = V::splat(simd, 0xFF);
    let zeros = V::splat(simd, 0);
    let mut bits = test(0).select(V::splat(simd, 0x80), zeros);
    // The compiler might leave a loop over the groups rolled up.
    unroll!(GROUP in 1..8 => {
        let new = test(GROUP).select(ones, zeros);
        // The compiler knows this loop as the vector instruction.
        for (bits, &new) in bits.as_mut_slice().iter_mut().zip(new.as_slice()) {
            *bits = ((u16::from(*bits) + u16::from(new) + 1) >> 1) as u8;
        }
    });
    bits
}

/// The plane of each of the eight bits of the games' bytes.
///
/// At each byte position, the groups form a square of 8 by 8 bits, which this transposes. It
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
pub fn bit_planes<S: Simd, V: Bits<S>>(mut rows: Groups<V>) -> [V; 8] {
    exchange::<S, V, 4, 0b0000_1111>(&mut rows);
    exchange::<S, V, 2, 0b0011_0011>(&mut rows);
    exchange::<S, V, 1, 0b0101_0101>(&mut rows);
    rows
}

/// `KEPT` has the bits that stay in the upper row of each pair.
#[inline(always)]
fn exchange<S: Simd, V: Bits<S>, const DISTANCE: usize, const KEPT: u8>(rows: &mut [V; 8]) {
    unroll!(PAIR in 0..4 => {
        let upper = PAIR / DISTANCE * 2 * DISTANCE + PAIR % DISTANCE;
        let differences = (rows[upper] >> DISTANCE as u32 ^ rows[upper + DISTANCE]) & KEPT;
        rows[upper + DISTANCE] ^= differences;
        rows[upper] ^= differences << DISTANCE as u32;
    });
}

/// One step of comparing two sliced numbers, from the lowest bit up: whether `one` is now the
/// greater. Where the bits differ they decide, and elsewhere the lower bits' answer stands.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn carry_greater<S: Simd, V: Bits<S>>(simd: S, was_greater: V, one: V, other: V) -> V {
    // AVX-512 has any function of three bits as one instruction, but the compiler finds only two.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        let wide = |plane: V| fearless_simd::u8x64::from_slice(avx512, plane.as_slice());
        let is_greater = avx512::carry_greater(avx512, wide(was_greater), wide(one), wide(other));
        return V::from_slice(simd, is_greater.as_slice());
    }
    one & !other | was_greater & (one | !other)
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::x86_64::_mm512_ternarylogic_epi32;

    use fearless_simd::{Avx512, SimdInto, u8x64};

    type Plane = u8x64<Avx512>;

    /// The formula, worked out for all eight values of its three bits at once.
    const TRUTH_TABLE: i32 = {
        let [was_greater, one, other] = [0b1111_0000, 0b1100_1100, 0b1010_1010];
        one & !other | was_greater & (one | !other)
    };

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn carry_greater(
            avx512: Avx512,
            was_greater: Plane,
            one: Plane,
            other: Plane,
        ) -> Plane {
            _mm512_ternarylogic_epi32::<TRUTH_TABLE>(was_greater.into(), one.into(), other.into())
                .simd_into(avx512)
        }
    );
}
