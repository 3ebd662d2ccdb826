//! From a byte for each game to a bit for each game.
//!
//! A *plane* is a vector with one bit for each lane: bit g of byte b is the game at byte b of group
//! g. Everything after the survey works on planes, and so on all the games at once.

use fearless_simd::{Simd, prelude::*};

use super::Bits;
use super::scatter::{BIAS, Groups};
use super::tables::unroll;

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
    if V::LEN == 64 {
        // AVX-512's comparisons give a mask instead, under which a bit can be set directly.
        let mut bits = zeros;
        unroll!(GROUP in 0..8 => { bits = test(GROUP).select(bits + (1 << GROUP), bits); });
        return bits;
    }
    let mut bits = test(0).select(V::splat(simd, 0x80), zeros);
    // With link-time optimisation, the compiler would leave a loop over the groups rolled up.
    unroll!(GROUP in 1..8 => {
        let new = test(GROUP).select(ones, zeros);
        // The compiler knows this loop as the vector instruction.
        for (bits, &new) in bits.as_mut_slice().iter_mut().zip(new.as_slice()) {
            *bits = ((u16::from(*bits) + u16::from(new) + 1) >> 1) as u8;
        }
    });
    bits
}

/// The plane of one bit of each game's byte, as it was before the bias.
#[inline(always)]
pub fn bit_plane<S: Simd, V: Bits<S>>(simd: S, bytes: &Groups<V>, bit: usize) -> V {
    let mut bits = V::splat(simd, 0);
    unroll!(GROUP in 0..8 => { bits |= ((bytes[GROUP] ^ BIAS) >> bit as u32 & 1) << GROUP as u32; });
    bits
}

/// A number for each game, as [`BIAS`] says. The high bytes count only if `WIDE`.
#[derive(Clone, Copy)]
pub struct LaneNumbers<'a, V, const WIDE: bool> {
    pub low: &'a Groups<V>,
    pub high: &'a Groups<V>,
}

impl<V, const WIDE: bool> LaneNumbers<'_, V, WIDE> {
    #[inline(always)]
    pub fn equal<S: Simd>(self, simd: S, other: Self) -> V
    where
        V: Bits<S>,
    {
        plane(
            simd,
            #[inline(always)]
            |group| {
                let low = self.low[group].simd_eq(other.low[group]);
                if WIDE { low & self.high[group].simd_eq(other.high[group]) } else { low }
            },
        )
    }

    #[inline(always)]
    pub fn less<S: Simd>(self, simd: S, other: Self) -> V
    where
        V: Bits<S>,
    {
        plane(
            simd,
            #[inline(always)]
            |group| {
                let low = (self.low[group] ^ BIAS).simd_lt(other.low[group] ^ BIAS);
                // Where the low byte is less, the high one may be equal.
                let high = low.select(other.high[group] + 1, other.high[group]);
                if WIDE { (self.high[group] ^ BIAS).simd_lt(high ^ BIAS) } else { low }
            },
        )
    }
}
