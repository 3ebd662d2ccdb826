//! Column letters and row numbers, and the words that stand in place of them.

use crate::game::Square;
use crate::records::parsed::Action;

pub(super) fn keyword(word: &[u8]) -> Option<Action> {
    [
        ("resign", Action::Resign),
        ("swap", Action::Swap(None)),
        ("swap-pieces", Action::Swap(None)),
        ("forfeit", Action::Forfeit),
        ("draw", Action::Draw),
    ]
    .into_iter()
    .find_map(|(name, action)| word.eq_ignore_ascii_case(name.as_bytes()).then_some(action))
}

/// The column that `word` starts with, from 1, and its length. A lone capital gets `capital_shift`
/// added. Values saturate, and so stay off the board.
#[inline]
pub(super) fn leading_column(word: &[u8], capital_shift: u8) -> Option<(u8, usize)> {
    match *word {
        [first, second, ..] if first.is_ascii_alphabetic() && second.is_ascii_alphabetic() => {
            Some(((first & 31).saturating_mul(26).saturating_add(second & 31), 2))
        }
        [letter @ b'a'..=b'z', ..] => Some((letter & 31, 1)),
        [letter @ b'A'..=b'Z', ..] => Some(((letter & 31) + capital_shift, 1)),
        _ => None,
    }
}

/// The row that `word` starts with, from 1, and its length.
#[inline]
pub(super) fn leading_row(word: &[u8]) -> Option<(u8, usize)> {
    let mut row = 0u8;
    let mut length = 0;
    while let Some(digit) = word.get(length).filter(|byte| byte.is_ascii_digit()) {
        row = row.saturating_mul(10).saturating_add(digit - b'0');
        length += 1;
    }
    (length > 0).then_some((row, length))
}

/// The square that `word` starts with, and its length.
#[inline]
pub(super) fn leading_square(word: &[u8], capital_shift: u8) -> Option<(Square, usize)> {
    let (column, letters) = leading_column(word, capital_shift)?;
    let (row, digits) = leading_row(&word[letters..])?;
    Some((Square { column: column - 1, row: row.wrapping_sub(1) }, letters + digits))
}
