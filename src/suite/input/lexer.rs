//! The SIMD lexer: text to small numbers, 64 bytes a step.
//!
//! In: a block of text. Out: its [`Numbers`], a byte each, and how many lines it has.
//!
//! A step works out, at every byte, the value of a number that would end just before it. Then it
//! packs together the values at the bytes where a number does end:
//!
//! ```text
//! text            1  2  _  7  _  1  0  \n
//! is a digit      1  1  0  1  0  1  1  0
//! a number ends   0  0  1  0  1  0  0  1     no digit here, and one just before
//! value           .  1  12 .  7  .  1  10    the byte before, plus 10 times the one before that
//! packed          12 7  10
//! ```
//!
//! A block starts with *plain* steps, which know only digits, spaces and line feeds. At the first
//! other byte it changes to steps that also know comments and every ASCII separator. Whatever those
//! do not know goes to [`Tokens`], a character at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch, mask8x64, u8x16, u8x64, u64x2};

use super::tokens::{Kind, Lexed, MAX_DIGITS, Token, Tokens};
use crate::engine::simd::SimdLevel;

const STEP: usize = 64;
/// A step reads this many bytes before its own.
const LOOKBACK: usize = 2;
/// Bytes kept after the numbers, for whole-vector stores.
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
    let mut scalar_until = LOOKBACK;
    let mut is_plain = true;
    loop {
        lex_tokens(text, &mut tokens, scalar_until, numbers, &mut lexed);
        if lexed.refused.is_some() || tokens.offset == text.len() {
            lexed.line_ends = tokens.line_ends;
            return lexed;
        }
        let before = numbers.len;
        let stop = match is_plain {
            true => {
                dispatch!(simd.level, simd => lex_steps::<_, true>(simd, text, tokens.offset, numbers))
            }
            false => {
                dispatch!(simd.level, simd => lex_steps::<_, false>(simd, text, tokens.offset, numbers))
            }
        };
        tokens.offset = stop.offset;
        tokens.line_ends += stop.line_ends;
        if stop.is_in_comment {
            tokens.skip_line();
        } else {
            tokens.offset -= trailing_digits(&text[..stop.offset]);
        }
        if numbers.len > before {
            let last_digit = || text[..tokens.offset].iter().rposition(u8::is_ascii_digit);
            let end = if is_plain { last_digit().map_or(0, |at| at + 1) } else { stop.last_end };
            lexed.last_number = Some(end - trailing_digits(&text[..end])..end);
        }
        scalar_until = if std::mem::take(&mut is_plain) { 0 } else { stop.offset + STEP };
    }
}

/// As [`lex`], without vectors: the yardstick for its tests and benchmarks.
#[cfg(feature = "internals")]
pub fn lex_scalar(text: &[u8], numbers: &mut Numbers) -> Lexed {
    numbers.reserve(text.len().div_ceil(2));
    let mut tokens = Tokens::new(text);
    let mut lexed = Lexed::default();
    lex_tokens(text, &mut tokens, text.len(), numbers, &mut lexed);
    Lexed { line_ends: tokens.line_ends, ..lexed }
}

/// Goes on past `until` to just after a separator, so that no step sees the last number again.
fn lex_tokens(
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
            lexed.last_number = Some(range);
            after_number = false;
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

/// A byte is a separator if the entries for its low and its high four bits have a bit in common.
/// There is a bit for each of the rows `\t \n \r`, `space ( ) ,`, `; < >` and `[ ] { }` of ASCII.
const SEPARATORS: [[u8; 16]; 2] = [
    [2, 0, 0, 0, 0, 0, 0, 0, 2, 3, 1, 12, 6, 9, 4, 0],
    [1, 0, 2, 4, 0, 8, 0, 8, 0, 0, 0, 0, 0, 0, 0, 0],
];
/// For the low four bits of a byte, what it adds to the digit after it, less the `0` in that digit's
/// own code. Those bits are 0 in a space and 10 in a line feed, so both add nothing.
const TENS: [u8; 16] = {
    let mut table = [b'0'.wrapping_neg(); 16];
    let mut digit = 0;
    while digit < 10 {
        table[digit] = (10 * digit as u8).wrapping_sub(b'0');
        digit += 1;
    }
    table
};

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

/// Where the steps stopped, and what they passed.
#[derive(Default)]
struct Stop {
    offset: usize,
    line_ends: u64,
    is_in_comment: bool,
    /// Where the last number ends. Plain steps do not keep it.
    last_end: usize,
}

/// The digits and the line ends of a step, a bit for each byte.
struct Classes {
    digits: u64,
    line_ends: u64,
    ends_in_comment: bool,
}

#[inline(always)]
fn classify_plain<S: Simd>(bytes: u8x64<S>) -> Option<Classes> {
    let is_digit = (bytes - b'0').simd_le(9);
    let is_line_end = bytes.simd_eq(b'\n');
    let classes = Classes {
        digits: is_digit.to_bitmask(),
        line_ends: is_line_end.to_bitmask(),
        ends_in_comment: false,
    };
    (is_digit | is_line_end | bytes.simd_eq(b' ')).all_true().then_some(classes)
}

#[inline(always)]
fn classify_any<S: Simd>(
    simd: S,
    bytes: u8x64<S>,
    after_cr: bool,
    is_in_comment: bool,
) -> Option<Classes> {
    let low = u8x64::block_splat(u8x16::load_array(simd, SEPARATORS[0]))
        .swizzle_dyn_within_blocks(bytes & 0x0F);
    let high = u8x64::block_splat(u8x16::load_array(simd, SEPARATORS[1]))
        .swizzle_dyn_within_blocks(bytes >> 4);
    let digits = (bytes - b'0').simd_le(9).to_bitmask();
    let others = (low & high).simd_eq(0).to_bitmask() & !digits;
    let cr = bytes.simd_eq(b'\r').to_bitmask();
    let lf = bytes.simd_eq(b'\n').to_bitmask();
    let line_ends = cr | lf & !(cr << 1 | u64::from(after_cr));
    if others == 0 && !is_in_comment {
        return Some(Classes { digits, line_ends, ends_in_comment: false });
    }
    // Adding 1 at each `#` carries through the ones of its line, and stops at the line's end.
    let starts = bytes.simd_eq(b'#').to_bitmask() | u64::from(is_in_comment);
    let within_line = !(cr | lf);
    let comments =
        (within_line.wrapping_add(starts & within_line) ^ within_line | starts) & within_line;
    // Unicode's line ends, which would end a comment too, start with 0xC2 or 0xE2.
    let is_known = others & !comments == 0 && !(bytes | 0x20).simd_eq(0xE2).any_true();
    is_known.then_some(Classes {
        digits: digits & !comments,
        line_ends,
        ends_in_comment: comments >> 63 == 1,
    })
}

/// Takes steps from `offset`, which follows a separator, until one holds something that they do
/// not know or the text runs out.
#[inline(always)]
fn lex_steps<S: Simd, const PLAIN: bool>(
    simd: S,
    text: &[u8],
    offset: usize,
    numbers: &mut Numbers,
) -> Stop {
    let tens = u8x64::block_splat(u8x16::load_array(simd, TENS));
    let Numbers { bytes: output, len, wide } = numbers;
    let output = &mut output[..];
    let mut count = *len;
    let mut stop = Stop { offset, ..Stop::default() };
    // Which of the three bytes before a step are digits. Keeping the whole word would need shifts
    // across two words, which are slow on AMD's CPUs.
    let mut earlier_digits = 0;
    // The first step looks back at a byte that it has not classified. A plain step would take a tab
    // there for the digit 9, and would count the line feed after a CR again.
    let is_after_plain = matches!(text[offset - 1], b' ' | b'\n');
    let text = if PLAIN && !is_after_plain { &text[..offset] } else { text };

    for window in text[offset - LOOKBACK..].windows(LOOKBACK + STEP).step_by(STEP) {
        let bytes = u8x64::from_slice(simd, &window[LOOKBACK..]);
        let classes = match PLAIN {
            true => classify_plain(bytes),
            false => classify_any(simd, bytes, window[LOOKBACK - 1] == b'\r', stop.is_in_comment),
        };
        let Some(Classes { digits, line_ends, ends_in_comment }) = classes else { break };
        let digit_before =
            |distance: u32| (digits << distance) + (earlier_digits >> (3 - distance));
        let ends = digit_before(1) & !digits;

        let units = u8x64::from_slice(simd, &window[1..][..STEP]);
        let second = u8x64::from_slice(simd, &window[..STEP]);
        let tens_digit = if PLAIN { second & 0x0F } else { (second - b'0').min(10) };
        let values = units + tens.swizzle_dyn_within_blocks(tens_digit);
        let room = output[count..].first_chunk_mut().expect("reserved with slack");
        let packed = pack(simd, values, ends, room);

        // Longer numbers are about one a game, and are put right afterwards.
        let long = ends & digit_before(2) & digit_before(3);
        if long != 0
            && fix_long_numbers(text, stop.offset, [ends, long], room, wide, count).is_none()
        {
            break;
        }
        if !PLAIN && ends != 0 {
            stop.last_end = stop.offset + ends.ilog2() as usize;
        }
        count += packed;
        earlier_digits = digits >> 61;
        stop.offset += STEP;
        stop.is_in_comment = ends_in_comment;
        stop.line_ends += u64::from(line_ends.count_ones());
    }
    *len = count;
    stop
}

/// Corrects the `packed` values of a step's numbers that have three digits or more. `long` has those
/// of `ends` at which one ends, and `count` numbers came before the step.
///
/// It gives up at a number with too many digits. So long a number began before this step, and is
/// the first to end in it.
#[cold]
#[inline(never)]
fn fix_long_numbers(
    text: &[u8],
    offset: usize,
    [ends, mut long]: [u64; 2],
    packed: &mut [u8],
    wide: &mut Vec<(u32, u32)>,
    count: usize,
) -> Option<()> {
    while long != 0 {
        let index = (ends & (long - 1) & !long).count_ones() as usize;
        let value = number_ending(&text[..offset + long.trailing_zeros() as usize])?;
        packed[index] = narrow(wide, count + index, value);
        long &= long - 1;
    }
    Some(())
}

/// Returns how many values it packed.
#[inline(always)]
fn pack<S: Simd>(simd: S, values: u8x64<S>, ends: u64, output: &mut [u8; STEP]) -> usize {
    // Only AVX-512 has an instruction for this.
    if S::u8s::LEN == STEP {
        let (packed, _) = values.compress(mask8x64::from_bitmask(simd, ends)).split();
        packed.store_slice(&mut output[..STEP / 2]);
        return ends.count_ones() as usize;
    }
    let (low, high) = values.split();
    let (first, second) = low.split();
    let (third, fourth) = high.split();
    let mut count = 0;
    for (quarter, values) in [first, second, third, fourth].into_iter().enumerate() {
        let ends = (ends >> (16 * quarter)) as u16;
        let positions: u8x16<S> =
            u64x2::load_array(simd, [PACKINGS[usize::from(ends)].to_le(), 0]).bitcast();
        let packed: u64x2<S> = values.swizzle_dyn_within_blocks(positions).bitcast();
        output[count..][..8].copy_from_slice(&packed[0].to_ne_bytes());
        count += ends.count_ones() as usize;
    }
    count
}

/// The value, saturated, of the three or more digits that `text` ends with, unless they are too many.
#[inline(always)]
fn number_ending(text: &[u8]) -> Option<u64> {
    let append =
        |value: u64, digit: &u8| (value * 10 + u64::from(digit - b'0')).min(u32::MAX.into());
    match text.last_chunk::<4>() {
        Some([before, digits @ ..]) if !before.is_ascii_digit() => {
            Some(digits.iter().fold(0, append))
        }
        _ => Some(&text[text.len() - trailing_digits(text)..])
            .filter(|digits| digits.len() <= MAX_DIGITS)
            .map(|digits| digits.iter().fold(0, append)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_separator_before_the_first_step_is_read_as_a_digit() {
        for separator in "\t\r\u{B}\u{C}(),;<>[]{}\u{A0}\u{85}\u{3000}，、）".chars() {
            let text = format!("4{separator}5\n{}", "1 2 ".repeat(40));
            for level in SimdLevel::available() {
                let mut numbers = Numbers::default();
                lex(level, text.as_bytes(), &mut numbers);
                assert_eq!(numbers.padded()[..4], [4, 5, 1, 2], "{separator:?}");
            }
        }
    }
}
