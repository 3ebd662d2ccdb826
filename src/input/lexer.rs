//! The SIMD lexer: text to small numbers, 64 bytes a step.
//!
//! A step works out, at every byte, the value of a number that would end just before it, then packs
//! the bytes where one does. Text that is not digits and plain separators goes to [`Tokens`].

use fearless_simd::{Simd, dispatch, prelude::*, u8x16, u8x64, u64x2};

use super::tokens::{Kind, Lexed, MAX_DIGITS, Token, Tokens};
use crate::simd::SimdLevel;

const STEP: usize = 64;
const _: () = assert!(STEP <= MAX_DIGITS);
/// A step reads this many bytes before its own.
const LOOKBACK: usize = 2;
/// Bytes kept after the numbers, for whole-vector stores here and loads in the engines.
const SLACK: usize = 64;

/// Numbers as bytes. Nearly all are coordinates; the few past 254 have their values on the side.
#[derive(Default)]
pub struct Numbers {
    bytes: Vec<u8>,
    len: usize,
    /// Index and value, in order. Values saturate, so none wraps into a legal one.
    wide: Vec<(u32, u32)>,
}

impl Numbers {
    pub fn count(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.wide.clear();
    }

    /// The numbers, saturated at 255, and then some slack.
    pub fn padded(&self) -> &[u8] {
        &self.bytes
    }

    /// A number, saturated at `u32::MAX`.
    #[inline]
    pub fn value(&self, index: usize) -> u32 {
        match self.bytes[index] {
            u8::MAX => self.wide[self.wide.partition_point(|&(at, _)| (at as usize) < index)].1,
            small => small.into(),
        }
    }

    /// Appends coordinates, for which `value` is not available.
    pub fn extend(&mut self, coordinates: &[u8]) {
        self.reserve(coordinates.len());
        self.bytes[self.len..][..coordinates.len()].copy_from_slice(coordinates);
        self.len += coordinates.len();
    }

    fn reserve(&mut self, more: usize) {
        if self.bytes.len() < self.len + more + SLACK {
            // A fresh zeroed allocation is mapped only as far as it is used.
            let mut larger = vec![0; 2 * (self.len + more) + SLACK];
            larger[..self.len].copy_from_slice(&self.bytes[..self.len]);
            self.bytes = larger;
        }
    }

    fn push(&mut self, value: u64) {
        self.bytes[self.len] = narrow(&mut self.wide, self.len, value);
        self.len += 1;
    }
}

#[inline]
fn narrow(wide: &mut Vec<(u32, u32)>, index: usize, value: u64) -> u8 {
    if value >= u8::MAX.into() {
        wide.push((index as u32, value.try_into().unwrap_or(u32::MAX)));
    }
    value.try_into().unwrap_or(u8::MAX)
}

/// Appends the numbers in `text`, up to the first token that is not one.
pub fn lex(simd: SimdLevel, text: &[u8], numbers: &mut Numbers) -> Lexed {
    numbers.reserve(text.len().div_ceil(2));
    let mut lexed = Lexed::default();
    let mut tokens = Tokens::new(text);
    let mut plain_until = LOOKBACK;
    loop {
        lex_plainly(text, &mut tokens, plain_until, numbers, &mut lexed);
        if lexed.refused.is_some() || tokens.offset == text.len() {
            lexed.line_ends = tokens.line_ends;
            return lexed;
        }
        let before = numbers.len;
        let (stop, line_ends) =
            dispatch!(simd.level, simd => lex_steps(simd, text, tokens.offset, numbers));
        tokens.line_ends += line_ends;
        tokens.offset = stop - trailing_digits(&text[..stop]);
        if numbers.len > before {
            let end =
                text[..tokens.offset].iter().rposition(u8::is_ascii_digit).map_or(0, |at| at + 1);
            lexed.last_number = Some(end - trailing_digits(&text[..end])..end);
        }
        plain_until = stop + STEP;
    }
}

/// As [`lex`], without vectors: the yardstick for its tests and benchmarks.
#[cfg(feature = "internals")]
pub fn lex_scalar(text: &[u8], numbers: &mut Numbers) -> Lexed {
    numbers.reserve(text.len().div_ceil(2));
    let (mut tokens, mut lexed) = (Tokens::new(text), Lexed::default());
    lex_plainly(text, &mut tokens, text.len(), numbers, &mut lexed);
    Lexed { line_ends: tokens.line_ends, ..lexed }
}

/// Goes on past `until` to just after a separator, so that no step sees the last number again.
fn lex_plainly(
    text: &[u8],
    tokens: &mut Tokens<'_>,
    until: usize,
    numbers: &mut Numbers,
    lexed: &mut Lexed,
) {
    let mut after_number = false;
    while tokens.offset < text.len() && (tokens.offset < until || after_number) {
        if let Some(Token { range, kind: Kind::Number(value) }) = tokens.plain_number() {
            numbers.push(value);
            (lexed.last_number, after_number) = (Some(range), false);
            continue;
        }
        let token = tokens.step();
        after_number = token.is_some();
        let Some(Token { range, kind }) = token else { continue };
        match kind {
            Kind::Number(value) => numbers.push(value),
            Kind::Huge => numbers.push(u64::MAX),
            Kind::TooLong | Kind::NotANumber => {
                lexed.refused = Some(Token { range, kind });
                return;
            }
        }
        lexed.last_number = Some(range);
    }
}

fn trailing_digits(text: &[u8]) -> usize {
    text.iter().rev().take_while(|byte| byte.is_ascii_digit()).count()
}

/// The separator, if any, with each low nibble.
const SEPARATORS: [u8; 16] = *b" \0\0\0\0\0\0\0\0\t\n;,\r\0\0";
const TENS: [u8; 16] = [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 0, 0, 0, 0, 0, 0];

/// For 16 bits, the positions of those that are set. Two numbers never end side by side, so there
/// are at most eight, and only 2,584 entries are ever read.
static PACKINGS: [u64; 1 << 16] = {
    let mut table = [0; 1 << 16];
    let mut ends = 1usize;
    while ends < table.len() {
        if ends & ends >> 1 == 0 {
            table[ends] = table[ends & (ends - 1)] << 8 | ends.trailing_zeros() as u64;
        }
        ends += 1;
    }
    table
};

/// Takes steps from `offset`, which follows a separator, until one holds something unusual or the
/// text runs out. Returns where that step starts, and the line ends passed.
#[inline(always)]
fn lex_steps<S: Simd>(
    simd: S,
    text: &[u8],
    mut offset: usize,
    numbers: &mut Numbers,
) -> (usize, u64) {
    let separators = u8x64::block_splat(u8x16::load_array(simd, SEPARATORS));
    let tens = u8x64::block_splat(u8x16::load_array(simd, TENS));
    let Numbers { bytes: output, len, wide } = numbers;
    let (output, mut count) = (output.as_mut_slice(), *len);
    let mut line_ends = 0;
    let mut previous_digits = 0u64;
    let mut previous_cr = u64::from(text[offset - 1] == b'\r');

    while let Some(window) = text[offset - LOOKBACK..].first_chunk::<{ LOOKBACK + STEP }>() {
        let bytes = u8x64::from_slice(simd, &window[LOOKBACK..]);
        let is_digit = (bytes - b'0').simd_le(9);
        let is_separator = separators.swizzle_dyn_within_blocks(bytes & 0x0F).simd_eq(bytes);
        let digits = is_digit.to_bitmask();
        // Stopping at 32 aligned digits keeps every number seen here within the length limit.
        let is_long_run = digits as u32 == u32::MAX || (digits >> 32) as u32 == u32::MAX;
        if (is_digit | is_separator).any_false() || is_long_run {
            break;
        }
        let digits_back = |distance: u32| digits << distance | previous_digits >> (64 - distance);
        let ends = digits_back(1) & !digits;

        let units = u8x64::from_slice(simd, &window[1..][..STEP]) - b'0';
        let second = u8x64::from_slice(simd, &window[..STEP]) - b'0';
        let values = units + tens.swizzle_dyn_within_blocks(second.min(10));
        pack(simd, values, ends, output[count..].first_chunk_mut().expect("reserved with slack"));

        // Longer numbers are about one a game, and are put right afterwards.
        let mut long = ends & digits_back(2) & digits_back(3);
        while long != 0 {
            let index = count + (ends & (long - 1) & !long).count_ones() as usize;
            let value = number_ending(&text[..offset + long.trailing_zeros() as usize]);
            output[index] = narrow(wide, index, value);
            long &= long - 1;
        }
        count += ends.count_ones() as usize;

        let (cr, lf) = (bytes.simd_eq(b'\r').to_bitmask(), bytes.simd_eq(b'\n').to_bitmask());
        line_ends += u64::from((cr | lf & !(cr << 1 | previous_cr)).count_ones());
        (previous_digits, previous_cr) = (digits, cr >> 63);
        offset += STEP;
    }
    *len = count;
    (offset, line_ends)
}

#[inline(always)]
fn pack<S: Simd>(simd: S, values: u8x64<S>, ends: u64, output: &mut [u8; STEP]) {
    let (low, high) = values.split();
    let ((first, second), (third, fourth)) = (low.split(), high.split());
    let mut count = 0;
    for (quarter, values) in [first, second, third, fourth].into_iter().enumerate() {
        let ends = (ends >> (16 * quarter)) as u16;
        let positions: u8x16<S> =
            u64x2::load_array(simd, [PACKINGS[usize::from(ends)].to_le(), 0]).bitcast();
        let packed: u64x2<S> = values.swizzle_dyn_within_blocks(positions).bitcast();
        output[count..][..8].copy_from_slice(&packed[0].to_ne_bytes());
        count += ends.count_ones() as usize;
    }
}

/// The value, saturated, of the digits that `text` ends with.
#[inline(always)]
fn number_ending(text: &[u8]) -> u64 {
    let digits = &text[text.len() - trailing_digits(text)..];
    digits
        .iter()
        .fold(0, |value, digit| (value * 10 + u64::from(digit - b'0')).min(u32::MAX.into()))
}
