//! Little Golem's JSON: `{"gtid":"twixt","variant":"SIZE30","moves":[{"dmove":"g8"}]}`.

use serde::Deserialize;

use super::fault::{FaultCause, RecordFault};
use super::game_result::GameResult;
use super::notation::side;
use super::parsed::{Capitals, ParsedGame};
use crate::characters::printable;
use crate::game::{OwnLinks, Player};

/// Its strings are borrowed from the text, which is how their places are known.
#[derive(Deserialize)]
struct JsonGame<'a> {
    gtid: &'a str,
    variant: Option<&'a str>,
    /// 0 while the game is running.
    status: Option<u64>,
    results: Option<Vec<Option<u64>>>,
    moves: Vec<JsonMove<'a>>,
}

#[derive(Deserialize)]
struct JsonMove<'a> {
    dmove: &'a str,
}

/// The length of the object, or of the stray text, that `text` starts with. `None` if it may go on.
pub fn record_length(text: &[u8]) -> Option<usize> {
    if text.first() != Some(&b'{') {
        return memchr::memchr(b'{', text);
    }
    let mut depth = 0;
    let mut is_in_string = false;
    let mut bytes = text.iter().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match (byte, is_in_string) {
            (b'\\', true) => _ = bytes.next(),
            (b'"', _) => is_in_string = !is_in_string,
            (b'{', false) => depth += 1,
            (b'}', false) if depth == 1 => return Some(offset + 1),
            (b'}', false) => depth -= 1,
            _ => {}
        }
    }
    None
}

pub fn parse(text: &[u8], game: &mut ParsedGame) -> Result<(), RecordFault> {
    (game.own_links, game.capitals) = (OwnLinks::Cross, Capitals::Columns27To52);
    let JsonGame { gtid, variant, status, results, moves } =
        serde_json::from_slice(text).map_err(|error| {
            let line_start: usize = text
                .split_inclusive(|&byte| byte == b'\n')
                .take(error.line().saturating_sub(1))
                .map(<[u8]>::len)
                .sum();
            let at = text.len().min(line_start + error.column().saturating_sub(1));
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            FaultCause::Json(printable(&cause.as_bytes()[..cause.len().min(200)])).at(at..at)
        })?;
    let place = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    };
    if gtid != "twixt" {
        return Err(FaultCause::OtherGame("has `twixt` as its `gtid`").at(place(gtid)));
    }
    match variant {
        Some("DEFAULT") => game.size = [24; 2],
        Some(other) => {
            game.size = [side(text, place(other.strip_prefix("SIZE").unwrap_or(other)))?; 2]
        }
        None => {}
    }
    for written in moves.iter().map(|entry| entry.dmove).filter(|written| !written.is_empty()) {
        game.add_move(text, place(written))?;
    }
    // A finished game whose moves do not end it was lost on time.
    let to_move = [Player::Black, Player::White][game.actions.len() % 2];
    let claim = match results.as_deref() {
        _ if status.unwrap_or(0) == 0 => return Ok(()),
        Some([Some(1), Some(1)]) => GameResult::Drawn,
        Some([Some(2), Some(0)]) => GameResult::Forfeited { winner: Player::Black },
        Some([Some(0), Some(2)]) => GameResult::Forfeited { winner: Player::White },
        _ => GameResult::Forfeited { winner: to_move.opponent() },
    };
    let at = memchr::memmem::find(text, b"\"results\"").unwrap_or(0);
    game.claim = Some((claim, at..at));
    Ok(())
}
