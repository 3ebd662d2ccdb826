//! Times of a byte each: putting them in a plane's order, and comparing them.
//!
//! A comparison gives a byte of all ones or all zeros. The rounded average of that and another byte
//! shifts the other down by a bit, and puts the answer on top. So eight vectors of answers become one
//! plane in eight instructions, and the first answer ends in the lowest bit:
//!
//! ```text
//! so far      answer      (so far + answer + 1) / 2
//! 00000000    11111111    10000000
//! 10000000    00000000    01000000
//! 01000000    11111111    10100000
//! ```
//!
//! That is half the work of comparing a bit at a time, and needs no slicing. AVX-512 does better
//! with planes, since it has a whole carry in one instruction.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::planes::Plane;
use super::tables::unroll;

/// Bytes are compared as signed numbers, so each time has its top bit turned over first.
pub const SIGN_BITS: u64 = 0x8080_8080_8080_8080;

/// Takes eight vectors with a byte for each column, in order. Gives byte b of vector v column
/// `8 * b + v`, so that a bit from each vector makes byte b of a plane.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn by_column_in_byte<S: Simd, V: Plane<S>>(simd: S, mut vectors: [V; 8]) -> [V; 8] {
    #[cfg(target_arch = "x86_64")]
    if let (4, Some(avx2)) = (V::LEN, simd.level().as_avx2()) {
        let mut typed = [fearless_simd::u64x4::splat(avx2, 0); 8];
        unroll!(AT in 0..8 => { typed[AT] = fearless_simd::u64x4::from_slice(avx2, vectors[AT].as_slice()); });
        let moved = x86::by_column_in_byte(avx2, typed);
        unroll!(AT in 0..8 => { vectors[AT] = V::from_slice(simd, moved[AT].as_slice()); });
        return vectors;
    }
    // A byte's place in all eight vectors is a number, whose lowest three bits must become its
    // highest. Unzipping turns that number right by a bit, and zipping, which is cheaper, turns it left.
    vectors = match V::LEN {
        2 => zip_all(zip_all(zip_all(zip_all(vectors)))),
        _ => unzip_all(unzip_all(unzip_all(vectors))),
    };
    if cfg!(target_endian = "big") {
        unroll!(AT in 0..8 => { vectors[AT] = vectors[AT].swap_bytes(); });
    }
    vectors
}

/// The bytes of the first four vectors, and those of the last four, by turns.
#[inline(always)]
fn zip_all<S: Simd, V: Plane<S>>(vectors: [V; 8]) -> [V; 8] {
    let mut zipped = vectors;
    unroll!(PAIR in 0..4 => {
        let (low, high) = vectors[PAIR].to_bytes().interleave(vectors[PAIR + 4].to_bytes());
        zipped[2 * PAIR] = V::from_bytes(low);
        zipped[2 * PAIR + 1] = V::from_bytes(high);
    });
    zipped
}

/// Of all the bytes in `vectors`, the even ones come first and then the odd ones.
#[inline(always)]
pub fn unzip_all<S: Simd, V: Plane<S>, const COUNT: usize>(vectors: [V; COUNT]) -> [V; COUNT] {
    let mut unzipped = vectors;
    unroll!(PAIR in 0..8 => {
        if let Some(&[first, second]) = vectors.as_chunks().0.get(PAIR) {
            let (even, odd) = first.to_bytes().deinterleave(second.to_bytes());
            unzipped[PAIR % COUNT] = V::from_bytes(even);
            unzipped[(COUNT / 2 + PAIR) % COUNT] = V::from_bytes(odd);
        }
    });
    unzipped
}

/// Whether [`push_greater`] exists for this kind of plane.
#[inline(always)]
pub const fn compares_bytes<S: Simd, V: Plane<S>>() -> bool {
    let has_average = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));
    has_average && V::LEN < 8
}

/// Shifts each byte of `so_far` down, and sets its top bit where `one` is the greater.
#[inline(always)]
pub fn push_greater<S: Simd, V: Plane<S>>(simd: S, so_far: V, one: V, other: V) -> V {
    macro_rules! call {
        ($function:path, $level:expr, $vector:ident) => {{
            let level = $level.expect("the plane has this level's width");
            let so_far = fearless_simd::$vector::from_slice(level, so_far.as_slice());
            let one = fearless_simd::$vector::from_slice(level, one.as_slice());
            let other = fearless_simd::$vector::from_slice(level, other.as_slice());
            V::from_slice(simd, $function(level, so_far, one, other).as_slice())
        }};
    }
    #[cfg(target_arch = "x86_64")]
    return match V::LEN {
        4 => call!(x86::with_avx2, simd.level().as_avx2(), u64x4),
        _ => call!(x86::with_sse2, simd.level().as_sse2(), u64x2),
    };
    #[cfg(target_arch = "aarch64")]
    return call!(arm::with_neon, simd.level().as_neon(), u64x2);
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    unreachable!("{:?} compares no bytes", (simd.level(), so_far, one, other))
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::{Avx2, SimdInto, Sse2, kernel, u64x2, u64x4};

    use super::unroll;

    kernel!(
        /// AVX2 zips cheaply only within each half of a vector. So the halves are first sorted, with
        /// words 0 and 1 in the low ones, and then both halves are zipped as SSE2's vectors are.
        #[inline(always)]
        pub fn by_column_in_byte(avx2: Avx2, vectors: [u64x4<Avx2>; 8]) -> [u64x4<Avx2>; 8] {
            let mut moved = [_mm256_setzero_si256(); 8];
            unroll!(PAIR in 0..4 => {
                let low: __m256i = vectors[PAIR].into();
                let high: __m256i = vectors[PAIR + 4].into();
                moved[2 * PAIR] = _mm256_permute2x128_si256::<0x20>(low, high);
                moved[2 * PAIR + 1] = _mm256_permute2x128_si256::<0x31>(low, high);
            });
            for _ in 0..4 {
                let before = moved;
                unroll!(PAIR in 0..4 => {
                    moved[2 * PAIR] = _mm256_unpacklo_epi8(before[PAIR], before[PAIR + 4]);
                    moved[2 * PAIR + 1] = _mm256_unpackhi_epi8(before[PAIR], before[PAIR + 4]);
                });
            }
            let mut result = vectors;
            unroll!(AT in 0..8 => { result[AT] = moved[AT].simd_into(avx2); });
            result
        }
    );

    kernel!(
        #[inline(always)]
        pub fn with_avx2(
            avx2: Avx2,
            so_far: u64x4<Avx2>,
            one: u64x4<Avx2>,
            other: u64x4<Avx2>,
        ) -> u64x4<Avx2> {
            _mm256_avg_epu8(so_far.into(), _mm256_cmpgt_epi8(one.into(), other.into()))
                .simd_into(avx2)
        }
    );

    kernel!(
        #[inline(always)]
        pub fn with_sse2(
            sse2: Sse2,
            so_far: u64x2<Sse2>,
            one: u64x2<Sse2>,
            other: u64x2<Sse2>,
        ) -> u64x2<Sse2> {
            _mm_avg_epu8(so_far.into(), _mm_cmpgt_epi8(one.into(), other.into())).simd_into(sse2)
        }
    );
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::*;

    use fearless_simd::{Neon, SimdInto, kernel, u64x2};

    kernel!(
        #[inline(always)]
        pub fn with_neon(
            neon: Neon,
            so_far: u64x2<Neon>,
            one: u64x2<Neon>,
            other: u64x2<Neon>,
        ) -> u64x2<Neon> {
            let answers =
                vcgtq_s8(vreinterpretq_s8_u64(one.into()), vreinterpretq_s8_u64(other.into()));
            vreinterpretq_u64_u8(vrhaddq_u8(vreinterpretq_u8_u64(so_far.into()), answers))
                .simd_into(neon)
        }
    );
}
