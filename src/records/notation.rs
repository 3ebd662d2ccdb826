//! A move as people write it, in any format that has column letters and a row number.

use std::ops::Range;

use super::fault::{FaultCause, RecordFault, quoted};
use super::{Action, Capitals, ParsedGame, link_edits, openspiel};
use crate::game::MAX_SIDE;
pub use crate::game::Square;

pub(super) fn keyword(word: &[u8]) -> Option<Action> {
    [
        ("resign", Action::Resign),
        ("swap", Action::Swap),
        ("swap-pieces", Action::Swap),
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
    let (mut row, mut length) = (0u8, 0);
    while let Some(digit) = word.get(length).filter(|byte| byte.is_ascii_digit()) {
        (row, length) = (row.saturating_mul(10).saturating_add(digit - b'0'), length + 1);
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

impl ParsedGame {
    pub(super) fn capital_shift(&self) -> u8 {
        if self.capitals == Capitals::Columns27To52 && self.size[0] > 26 { 26 } else { 0 }
    }

    /// Adds the word at `range` as the next move.
    pub(super) fn add_move(&mut self, text: &[u8], range: Range<usize>) -> Result<(), RecordFault> {
        let word = &text[range.clone()];
        let action = match (leading_square(word, self.capital_shift()), keyword(word)) {
            _ if openspiel::is_move(word) => {
                openspiel::action(word, self).map_err(|cause| cause.at(range.clone()))?
            }
            (Some((square, length)), _) if length == word.len() => Action::Peg(square),
            (_, Some(action)) => action,
            _ if link_edits::has_edits(word) => {
                Action::EditedPeg(link_edits::parse(text, range.clone(), self)?)
            }
            _ => return Err(FaultCause::NotAMove(quoted(word)).at(range)),
        };
        self.actions.push((action, range));
        Ok(())
    }

    /// Refuses moves that can be read in two ways. Twixt Commentator goes on after `z` with `A`,
    /// and other programs with `AA`. A column of two letters, or a capital that would be off the
    /// board, shows that case means nothing.
    pub(super) fn check_letter_case(&mut self, text: &[u8]) -> Result<(), RecordFault> {
        if self.size[0] <= 26 || self.capitals != Capitals::Unknown {
            return Ok(());
        }
        let columns = || {
            let pegs = self
                .actions
                .iter()
                .filter(|(action, _)| matches!(action, Action::Peg(_) | Action::EditedPeg(_)));
            pegs.filter_map(|(_, range)| Some((leading_column(&text[range.clone()], 26)?, range)))
        };
        let is_telling =
            columns().any(|((column, letters), _)| letters == 2 || column > self.size[0]);
        let capital =
            columns().find(|&((column, _), _)| column > 26).map(|(_, range)| range.clone());
        match capital.filter(|_| !is_telling && columns().any(|((column, _), _)| column <= 26)) {
            Some(capital) => {
                // Either reading of the moves would be a guess, so none is played.
                self.actions.clear();
                Err(FaultCause::MixedCase.at(capital))
            }
            None => Ok(()),
        }
    }
}

pub(super) fn is_move(word: &[u8]) -> bool {
    let is_square = leading_square(word, 0).is_some_and(|(_, length)| length == word.len());
    is_square || keyword(word).is_some() || link_edits::has_edits(word)
}

/// A side of the board, as a header gives it.
pub(super) fn side(text: &[u8], range: Range<usize>) -> Result<u8, RecordFault> {
    let written = text[range.clone()].trim_ascii();
    let side = str::from_utf8(written).ok().and_then(|digits| digits.parse().ok());
    side.filter(|side| (3..=MAX_SIDE).contains(side))
        .ok_or_else(|| FaultCause::Size(quoted(written)).at(range))
}
