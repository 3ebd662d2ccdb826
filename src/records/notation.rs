//! Holes as people write them: column letters, then a row number.

use std::ops::Range;

use super::{Action, Fault};
use crate::game::MAX_SIDE;
pub use crate::game::Square;
use crate::input::characters::printable;

pub(super) fn keyword(word: &[u8]) -> Option<Action> {
    [
        ("resign", Action::Resign),
        ("swap", Action::Swap),
        ("forfeit", Action::Forfeit),
        ("draw", Action::Draw),
    ]
    .into_iter()
    .find_map(|(name, action)| word.eq_ignore_ascii_case(name.as_bytes()).then_some(action))
}

/// The square that `word` starts with, and its length. Values saturate, and so stay off the board.
#[inline]
pub(super) fn leading_square(word: &[u8]) -> Option<(Square, usize)> {
    let (mut column, mut row, mut length) = (0u8, 0u8, 0);
    while length < 2
        && let Some(letter) = word.get(length).filter(|byte| byte.is_ascii_alphabetic())
    {
        (column, length) = (column.saturating_mul(26).saturating_add(letter & 31), length + 1);
    }
    let letters = length;
    while let Some(digit) = word.get(length).filter(|byte| byte.is_ascii_digit()) {
        (row, length) = (row.saturating_mul(10).saturating_add(digit - b'0'), length + 1);
    }
    (letters > 0 && length > letters)
        .then(|| (Square { column: column - 1, row: row.wrapping_sub(1) }, length))
}

/// The word at `range` as a move.
#[inline]
pub(super) fn action(text: &[u8], range: Range<usize>) -> Result<(Action, Range<usize>), Fault> {
    let word = &text[range.clone()];
    let cause = match (leading_square(word), keyword(word)) {
        (Some((square, length)), _) if length == word.len() => {
            return Ok((Action::Peg(square), range));
        }
        (_, Some(action)) => return Ok((action, range)),
        (Some((_, length)), _) if matches!(word[length], b'+' | b'-') => {
            "has link edits, which are not supported yet"
        }
        _ => "is not a move",
    };
    Err((range, format!("`{}` {cause}", quoted(word))))
}

/// A side of the board, as a header gives it.
pub(super) fn side(text: &[u8], range: Range<usize>) -> Result<u8, Fault> {
    let written = text[range.clone()].trim_ascii();
    let side = str::from_utf8(written).ok().and_then(|digits| digits.parse().ok());
    let refuse = || {
        (
            range,
            format!(
                "the size is `{}`, but a board has 3 to {MAX_SIDE} holes a side",
                quoted(written)
            ),
        )
    };
    side.filter(|side| (3..=MAX_SIDE).contains(side)).ok_or_else(refuse)
}

pub(super) fn quoted(word: &[u8]) -> String {
    const MOST: usize = 24;
    printable(&word[..word.len().min(MOST)]) + if word.len() > MOST { "..." } else { "" }
}
