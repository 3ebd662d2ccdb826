//! Little Golem's JSON: `{"gtid":"twixt","variant":"SIZE30","moves":[{"dmove":"g8"}]}`.

use std::borrow::Cow;
use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::notation::side;
use crate::common::characters::printable;
use crate::game::{OwnLinks, Player};
use crate::records::fault::{FaultCause, RecordFault};
use crate::records::parsed::{Capitals, ParsedGame};
use crate::records::result::RecordResult;

/// Its strings are borrowed from the text, which is how their places are known.
#[derive(Deserialize)]
struct JsonGame<'a> {
    #[serde(borrow)]
    gtid: &'a RawValue,
    #[serde(borrow)]
    variant: Option<&'a RawValue>,
    /// 0 while the game is running.
    status: Option<u64>,
    results: Option<Vec<Option<u64>>>,
    #[serde(borrow)]
    moves: Vec<JsonMove<'a>>,
}

#[derive(Deserialize)]
struct JsonMove<'a> {
    #[serde(borrow)]
    dmove: &'a RawValue,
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
    game.own_links = OwnLinks::Cross;
    game.capitals = Capitals::Columns27To52;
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
    let (name, place) = string(text, gtid)?;
    if name != "twixt" {
        return Err(FaultCause::OtherGame("has `twixt` as its `gtid`").at(place));
    }
    if let Some((variant, place)) = variant.map(|variant| string(text, variant)).transpose()? {
        let holes = if variant == "DEFAULT" { "24" } else { variant.trim_start_matches("SIZE") };
        game.size =
            [side(holes.as_bytes(), 0..holes.len()).map_err(|fault| fault.cause.at(place))?; 2];
    }
    for JsonMove { dmove } in moves {
        match string(text, dmove)? {
            (Cow::Borrowed(""), _) => {}
            (Cow::Borrowed(_), place) => game.add_move(text, place)?,
            (Cow::Owned(word), place) => add_escaped_move(&word, place, game)?,
        }
    }
    // A finished game whose moves do not end it was lost on time.
    let to_move = [Player::Black, Player::White][game.actions.len() % 2];
    let claim = match results.as_deref() {
        _ if status.unwrap_or(0) == 0 => return Ok(()),
        Some([Some(1), Some(1)]) => (RecordResult::Drawn, None),
        Some([Some(2), Some(0)]) => (RecordResult::Forfeited, Some(Player::Black)),
        Some([Some(0), Some(2)]) => (RecordResult::Forfeited, Some(Player::White)),
        _ => (RecordResult::Forfeited, Some(to_move.opponent())),
    };
    let at = memchr::memmem::find(text, b"\"results\"").unwrap_or(0);
    game.claim = Some((claim, at..at));
    Ok(())
}

/// What a string says once its escapes are undone, and where it is written.
fn string<'a>(
    text: &[u8],
    value: &'a RawValue,
) -> Result<(Cow<'a, str>, Range<usize>), RecordFault> {
    let written = value.get();
    let start = written.as_ptr().addr() - text.as_ptr().addr();
    let borrowed = serde_json::from_str(written).map(Cow::Borrowed);
    match borrowed.or_else(|_| serde_json::from_str(written).map(Cow::Owned)) {
        Ok(string) => Ok((string, start + 1..start + written.len() - 1)),
        Err(_) => {
            Err(FaultCause::Json("this should be a string".into()).at(start..start + written.len()))
        }
    }
}

/// Places within `word` mean nothing in the record, so each becomes the place of the whole move.
fn add_escaped_move(
    word: &str,
    place: Range<usize>,
    game: &mut ParsedGame,
) -> Result<(), RecordFault> {
    let actions = game.actions.len();
    let edits = game.edits.len();
    let added = game.add_move(word.as_bytes(), 0..word.len());
    game.actions[actions..].iter_mut().for_each(|(_, written)| *written = place.clone());
    game.edits[edits..].iter_mut().for_each(|edit| edit.written = place.clone());
    added.map_err(|fault| fault.cause.at(place))
}

/// The players' names, which replaying a game does not need.
pub fn names(text: &[u8]) -> [String; 2] {
    let game: serde_json::Value = serde_json::from_slice(text).unwrap_or_default();
    let name = |turn: usize| game["players"][turn]["player"]["real_name"].as_str();
    [0, 1].map(|turn| name(turn).unwrap_or_default().into())
}
