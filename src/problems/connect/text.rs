//! Reads one game from text, with the separators and comments of a suite.

use std::str::FromStr;

use thiserror::Error;

use crate::common::characters::printable;
use crate::common::diagnostic::place::Position;
use crate::game::Game;
use crate::suite::input::tokens::{Kind, Tokens};

/// Text that is not one dataset. It displays the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("line {}, column {}: {cause}", place.line + 1, place.column + 1)]
pub struct ParseGameError {
    place: Position,
    cause: String,
}

/// Reads `N M` and M pairs, with the separators and comments of a suite, and then perhaps `0 0`.
/// As with [`Game::new`], the moves are not checked until the game is judged.
///
/// ```
/// let game: twixt_judge::Game = "4 3  (0, 2) (2, 4) (4, 2)".parse()?;
/// assert_eq!(game.to_string(), "4 3\n0 2 2 4 4 2");
/// # Ok::<(), twixt_judge::ParseGameError>(())
/// ```
impl FromStr for Game {
    type Err = ParseGameError;

    fn from_str(text: &str) -> Result<Self, ParseGameError> {
        let text = text.as_bytes();
        let mut tokens = Tokens::new(text);
        let refuse =
            |at: usize, cause| ParseGameError { place: Position::after(&text[..at]), cause };
        let mut number = |name: &str, most: u64| {
            let token = tokens.next().ok_or_else(|| {
                refuse(text.trim_ascii_end().len(), format!("the text ends where {name} is due"))
            })?;
            match token.kind {
                Kind::Number(value) if value <= most => Ok(value),
                _ => Err(refuse(
                    token.range.start,
                    format!(
                        "{name} is `{}`, but must be a number up to {most}",
                        printable(&text[token.range])
                    ),
                )),
            }
        };
        let size = number("N", 255)? as u8;
        let count = number("M", u32::MAX.into())?;
        let moves = (0..count).map(|_| Ok((number("x", 255)? as u8, number("y", 255)? as u8)));
        let game = Self::new(size, moves.collect::<Result<Vec<_>, _>>()?);
        let rest = Vec::from_iter(tokens.take(3));
        match &rest[..] {
            [] => Ok(game),
            [first, second] if [first.kind, second.kind] == [Kind::Number(0); 2] => Ok(game),
            [first, ..] => Err(refuse(
                first.range.start,
                format!("M = {count}, but more follows the last move"),
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_game_reads_back_as_it_was_written() {
        for game in
            [Game::new(255, (0..=255).map(|value| (value, !value))), Game::new(0, [(0, 0); 0])]
        {
            assert_eq!(game.to_string().parse(), Ok(game.clone()));
            assert_eq!(format!("{game}\n0 0\n").parse(), Ok(game));
        }
    }

    #[test]
    fn faults_have_a_place_and_a_cause() {
        for (text, message) in [
            ("4 2\n1 1 2\n", "line 2, column 6: the text ends where y is due"),
            ("4 1\n260 1", "line 2, column 1: x is `260`, but must be a number up to 255"),
            ("4 \x1b", r"line 1, column 3: M is `\u{1b}`, but must be a number up to 4294967295"),
            ("4 1 1 1 2 2", "line 1, column 9: M = 1, but more follows the last move"),
        ] {
            assert_eq!(text.parse::<Game>().unwrap_err().to_string(), message);
        }
    }
}
