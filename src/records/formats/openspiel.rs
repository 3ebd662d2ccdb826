//! OpenSpiel's moves, as it prints them (`xc3 oe2`) and as action numbers.
//!
//! In both, the second player swaps by repeating the first move.

use super::squares::leading_square;
use super::words;
use crate::game::{Square, SwapKind};
use crate::records::fault::{FaultCause, RecordFault, quoted};
use crate::records::parsed::{Action, ParsedGame};

/// No board has a column that starts with `x` or `o`, so these cannot be taken for other moves.
pub fn is_move(word: &[u8]) -> bool {
    matches!(word, [b'x' | b'o', b'a'..=b'z', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit))
}

pub fn action(word: &[u8], game: &ParsedGame) -> Result<Action, FaultCause> {
    let due = [b'x', b'o'][game.actions.len() % 2];
    let (square, _) =
        leading_square(&word[1..], 0).ok_or_else(|| FaultCause::NotAMove(quoted(word)))?;
    if word[0] == due {
        Ok(peg_or_swap(square, game))
    } else {
        Err(FaultCause::OutOfTurn(word[0].into(), due.into()))
    }
}

fn peg_or_swap(square: Square, game: &ParsedGame) -> Action {
    match game.actions[..] {
        [(Action::Peg(first), _)] if first == square => Action::Swap(Some(SwapKind::Rotate)),
        _ => Action::Peg(square),
    }
}

/// Actions count up each column from the bottom, starting at the left.
pub fn parse_numbers(text: &[u8], game: &mut ParsedGame) -> Result<(), RecordFault> {
    game.is_from_openspiel = true;
    let rows = u32::from(game.size[1]);
    for word in words::words(text) {
        let written = &text[word.clone()];
        let number = str::from_utf8(written).ok().and_then(|digits| digits.parse::<u32>().ok());
        let number =
            number.ok_or_else(|| FaultCause::NotAMove(quoted(written)).at(word.clone()))?;
        let square = Square {
            column: (number / rows).min(255) as u8,
            row: (rows - 1 - number % rows) as u8,
        };
        game.actions.push((peg_or_swap(square, game), word));
    }
    Ok(())
}
