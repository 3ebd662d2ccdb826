//! `f6 swap m16 resign`, with or without move numbers.

use super::fault::RecordFault;
use super::notation::side;
use super::parsed::{Action, ParsedGame};
use super::squares::leading_square;
use super::words::{next_word, size_word_split};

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
        // Nearly every move is a square on the board, and then a space.
        while let Some((square, length)) = leading_square(&text[offset..], capital_shift)
            && square.column < 64
            && text.get(offset + length) == Some(&b' ')
        {
            game.actions.push((Action::Peg(square), offset..offset + length));
            offset += length + 1;
        }
        let Some(word) = next_word(text, offset) else { return game.check_letter_case(text) };
        offset = word.end + usize::from(text.get(word.end) == Some(&b' '));
        game.add_move(text, word)?;
    }
}
