//! The SIMD lexer against one that is written here, as plainly as it can be.

use twixt_judge::internals::engine::simd::SimdLevel;
use twixt_judge::internals::suite::input::lexer::{Numbers, lex, lex_scalar};
use twixt_judge::internals::suite::input::stitch::{Ending, HEADROOM, Stitcher};
use twixt_judge::internals::suite::input::tokens::{Kind, Token, Tokens};

use super::Choices;

/// The numbers, saturated, up to the first bad word. Then the line ends passed, and whether all was read.
pub fn plain_lex(text: &[u8]) -> (Vec<u64>, u64, bool) {
    let text = String::from_utf8_lossy(text).replace("\r\n", "\n");
    let is_separator = |c: char| {
        c.is_whitespace()
            || "()[]{}<>,;（）［］｛｝【】《》，、；\u{1A}\u{FEFF}\u{200B}".contains(c)
    };
    let mut numbers = Vec::new();
    let mut line_ends = 0;
    for (index, line) in (0..).zip(text.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'])) {
        line_ends = index;
        for word in line
            .split(['#', '＃'])
            .next()
            .unwrap()
            .split(is_separator)
            .filter(|word| !word.is_empty())
        {
            if word.len() > 100 || !word.bytes().all(|byte| byte.is_ascii_digit()) {
                return (numbers, line_ends, false);
            }
            numbers.push(word.parse().unwrap_or(u64::MAX).min(u32::MAX.into()));
        }
    }
    (numbers, line_ends, true)
}

fn values(numbers: &Numbers) -> Vec<u64> {
    (0..numbers.count()).map(|index| numbers.value(index).into()).collect()
}

/// Turns bytes into text that is mostly lexable, so that vector steps get far.
pub fn plausible_text(data: &[u8]) -> Vec<u8> {
    const RARE: [&str; 16] = [
        "#",
        "] [",
        "# é 12 #\u{85}",
        "\u{C}>",
        "\r",
        "\t",
        ",",
        "(",
        "\u{A0}",
        "，",
        "\u{2028}",
        "# 1 x\n",
        "255",
        "00000000000000000000000000000000007",
        "4294967297",
        ";",
    ];
    let piece = |&byte: &u8| match byte {
        ..=129 => vec![b'0' + byte % 10],
        130..=219 => vec![b' '],
        220..=231 => vec![b'\n'],
        232..=239 => b"\r\n".to_vec(),
        _ => RARE[usize::from(byte - 240)].into(),
    };
    data.iter().flat_map(piece).collect()
}

/// For the lexer's plain steps, which end at the first byte that is not a digit, space or line feed.
fn plain_text(data: &[u8]) -> Vec<u8> {
    let piece =
        |&byte: &u8| if byte == 255 { vec![b'0'; 49] } else { plausible_text(&[byte % 233]) };
    data.iter().flat_map(piece).collect()
}

fn assert_whole_text_is_lexed(text: &[u8]) {
    let expected = plain_lex(text);
    let mut numbers = Numbers::default();
    let scalar = lex_scalar(text, &mut numbers);
    assert_eq!((values(&numbers), scalar.line_ends, scalar.refused.is_none()), expected);

    let mut tokens = Tokens::new(text);
    let number = |token: Token| match token.kind {
        Kind::Number(value) => Some(value.min(u32::MAX.into())),
        kind => (kind == Kind::Huge).then_some(u32::MAX.into()),
    };
    assert_eq!(tokens.by_ref().map_while(number).collect::<Vec<_>>(), expected.0);
    assert_eq!(tokens.line_ends, expected.1);

    for level in SimdLevel::available() {
        numbers.clear();
        assert_eq!(lex(level, text, &mut numbers), scalar, "{}", level.name());
        assert_eq!(values(&numbers), expected.0, "{}", level.name());
    }
}

pub fn any_bytes(data: &[u8]) {
    let mut choices = Choices(data);
    let style = choices.byte();
    let block_bytes = 1 + 2 * usize::from(choices.byte());
    let body = [plausible_text, plain_text, <[u8]>::to_vec][usize::from(style % 3)](choices.0);
    assert_whole_text_is_lexed(&body);

    // A first line of numbers keeps titles out of it.
    let text = [&b"1 2\n"[..], &body].concat();
    let expected = plain_lex(&text);
    for level in SimdLevel::available() {
        let mut numbers = Numbers::default();
        let mut stitcher = Stitcher::default();
        let mut line_ends = 0;
        let ending = if style % 4 < 2 { Ending::Full } else { Ending::Paused };
        let mut blocks = text
            .chunks(block_bytes)
            .map(|block| (block, ending))
            .chain([(&[][..], Ending::EndOfInput)]);
        let mut buffer = vec![0; HEADROOM + block_bytes];
        let is_complete = blocks.all(|(block, ending)| {
            buffer[HEADROOM..][..block.len()].copy_from_slice(block);
            let stitched =
                stitcher.stitch(&mut buffer, HEADROOM..HEADROOM + block.len(), ending, &|_| false);
            let lexed = lex(level, &buffer[stitched.text], &mut numbers);
            line_ends += lexed.line_ends;
            lexed.refused.is_none()
        });
        assert_eq!(
            (values(&numbers), line_ends, is_complete),
            expected,
            "{} by {block_bytes}",
            level.name()
        );
    }
}
