//! A move as people write it, in any format that has column letters and a row number.

use std::ops::Range;

use super::squares::{keyword, leading_column, leading_square};
use super::{link_edits, openspiel};
use crate::game::MAX_SIDE;
use crate::records::fault::{FaultCause, RecordFault, quoted};
use crate::records::parsed::{Action, Capitals, ParsedGame};

impl ParsedGame {
    /// Adds the word at `range` as the next move.
    pub(super) fn add_move(&mut self, text: &[u8], range: Range<usize>) -> Result<(), RecordFault> {
        let word = &text[range.clone()];
        let action = match (leading_square(word, self.capital_shift()), keyword(word)) {
            _ if openspiel::is_move(word) => {
                self.is_from_openspiel = true;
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

/// A side of the board, as a header gives it.
pub(super) fn side(text: &[u8], range: Range<usize>) -> Result<u8, RecordFault> {
    let written = text[range.clone()].trim_ascii();
    let side = str::from_utf8(written).ok().and_then(|digits| digits.parse().ok());
    side.filter(|side| (3..=MAX_SIDE).contains(side))
        .ok_or_else(|| FaultCause::Size(quoted(written)).at(range))
}
