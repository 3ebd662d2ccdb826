//! T1j's `.T1` files: thirteen header lines, then a move a line.

use std::ops::Range;

use super::notation::{quoted, side};
use super::{Fault, ParsedGame, move_list};
use crate::input::characters::lines;

pub const HEADER_LINES: usize = 13;
const VERSION: usize = 2;
const NAMES: [usize; 2] = [3, 4];
const HEIGHT: usize = 5;
const WIDTH: usize = 6;
const STARTING_PLAYER: usize = 9;

/// Each line without its comment and padding, and where the next starts.
fn values(text: &[u8]) -> impl Iterator<Item = (Range<usize>, usize)> {
    lines(text).map(|(line, next)| {
        let content = text[line.clone()].split(|&byte| byte == b'#').next().unwrap_or_default();
        let start = line.start + content.len() - content.trim_ascii_start().len();
        (start..start + content.trim_ascii().len(), next)
    })
}

/// A header starts with two comments. Then either it has a version, or all but the names is blank
/// or a short setting, which a commented list of games is not.
pub fn starts_with_header(text: &[u8]) -> bool {
    let mut values = values(text).map(|(value, _)| &text[value]);
    if !values.by_ref().take(VERSION).all(<[u8]>::is_empty) {
        return false;
    }
    let rest: Vec<&[u8]> = values.take(HEADER_LINES + 1 - VERSION).collect();
    let is_number = |value: &[u8]| !value.is_empty() && value.iter().all(u8::is_ascii_digit);
    let is_setting = |(line, value): (usize, &&[u8])| match line {
        HEADER_LINES => move_list::count_moves(value) <= 1,
        _ => NAMES.contains(&line) || value.len() <= 1 || is_number(value),
    };
    rest.first().is_some_and(|version| is_number(version))
        || rest.len() >= HEADER_LINES - VERSION && (VERSION..).zip(&rest).all(is_setting)
}

pub fn parse(text: &[u8], record: &mut ParsedGame) -> Result<(), Fault> {
    let header: Vec<_> = values(text).take(HEADER_LINES).collect();
    let Some(&(_, moves_start)) = header.get(HEADER_LINES - 1) else {
        return Err((
            text.len()..text.len(),
            format!("the header ends after {} of its {HEADER_LINES} lines", header.len()),
        ));
    };
    let given = |line: usize| Some(header[line].0.clone()).filter(|value| !value.is_empty());
    for (size, line) in record.size.iter_mut().zip([WIDTH, HEIGHT]) {
        *size = given(line).map(|value| side(text, value)).transpose()?;
    }
    let starter = header[STARTING_PLAYER].0.clone();
    record.first_joins_sides = match &text[starter.clone()] {
        b"" | b"1" => false,
        b"2" => true,
        other => {
            return Err((
                starter,
                format!("the starting player is `{}`, but must be 1 or 2", quoted(other)),
            ));
        }
    };
    move_list::parse(text, moves_start, record)
}
