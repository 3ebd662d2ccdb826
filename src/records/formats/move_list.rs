//! `f6 swap m16 resign`, with or without move numbers.

use std::hint::select_unpredictable;

use super::notation::side;
use super::words::{next_word, size_word_split};
use crate::game::Square;
use crate::records::fault::RecordFault;
use crate::records::parsed::{Action, ParsedGame};

/// Parses a list that may start with its board's size.
pub fn parse_with_size(text: &[u8], game: &mut ParsedGame) -> Result<(), RecordFault> {
    let Some(word) = next_word(text, 0) else { return Ok(()) };
    let Some(split) = size_word_split(&text[word.clone()]) else { return parse(text, 0, game) };
    game.size = [
        side(text, word.start..word.start + split)?,
        side(text, word.start + split + 1..word.end)?,
    ];
    game.has_size = true;
    parse(text, word.end, game)
}

/// Parses the moves from `offset` on.
pub fn parse(text: &[u8], mut offset: usize, game: &mut ParsedGame) -> Result<(), RecordFault> {
    let capital_shift = game.capital_shift();
    loop {
        while let Some((square, length)) =
            text[offset..].first_chunk().and_then(|&start| usual_move(start, capital_shift))
        {
            game.actions.push((Action::Peg(square), offset..offset + length));
            offset += length + 1;
        }
        let Some(word) = next_word(text, offset) else { return game.check_letter_case(text) };
        offset = word.end + usize::from(text.get(word.end) == Some(&b' '));
        game.add_move(text, word)?;
    }
}

/// Nearly every move is a letter, one or two digits and a blank. The number of digits cannot be
/// predicted, so this has no branch on it. It returns the square and its length.
#[inline(always)]
fn usual_move(
    [letter, first, second, third]: [u8; 4],
    capital_shift: u8,
) -> Option<(Square, usize)> {
    let has_two_digits = second.is_ascii_digit();
    let [first_value, second_value] = [first, second].map(|digit| digit & 0x0F);
    let row = select_unpredictable(has_two_digits, 10 * first_value + second_value, first_value);
    let next = select_unpredictable(has_two_digits, third, second);
    let column = (letter & 31) + if letter.is_ascii_uppercase() { capital_shift } else { 0 };
    let is_usual =
        letter.is_ascii_alphabetic() & first.is_ascii_digit() & ((next == b' ') | (next == b'\n'));
    is_usual.then(|| {
        (Square { column: column - 1, row: row.wrapping_sub(1) }, 2 + usize::from(has_two_digits))
    })
}
