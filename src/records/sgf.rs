//! Little Golem's `.tsgf`: `(;FF[4]SZ[24];b[ei];r[swap];b[lm];r[resign])`.

use std::ops::Range;

use super::notation::{Square, keyword, quoted, side};
use super::{Action, Fault, ParsedGame};

/// The index of the `]` that closes a value starting at `offset`.
#[inline]
fn value_end(text: &[u8], mut offset: usize) -> Option<usize> {
    loop {
        match text.get(offset)? {
            b']' => return Some(offset),
            b'\\' => offset += 2,
            _ => offset += 1,
        }
    }
}

/// The length of the game, or of the stray text, that `text` starts with. `None` if it may go on.
pub fn record_length(text: &[u8]) -> Option<usize> {
    if text.first() != Some(&b'(') {
        return memchr::memchr(b'(', text);
    }
    let (mut offset, mut depth) = (1, 1);
    loop {
        let at = offset + memchr::memchr2(b'(', b')', &text[offset..])?;
        // A bracket counts unless it is in a value, such as a player's name.
        if let Some(open) = memchr::memrchr(b'[', &text[offset..at])
            && let end = value_end(text, offset + open + 1)?
            && end > at
            && !starts_game(&text[at..])
        {
            offset = end + 1;
            continue;
        }
        if starts_game(&text[at..]) {
            // This game was cut short, and must not take the next with it.
            return Some(at);
        }
        depth += if text[at] == b'(' { 1 } else { -1 };
        offset = at + 1;
        if depth == 0 {
            return Some(offset);
        }
    }
}

pub fn starts_game(text: &[u8]) -> bool {
    text.starts_with(b"(;FF[")
}

pub fn parse(text: &[u8], record: &mut ParsedGame) -> Result<(), Fault> {
    if text.first() != Some(&b'(') {
        return Err((
            0..text.len(),
            "this text is outside any game; a game starts with `(;`".into(),
        ));
    }
    let cut_short = || {
        let end = text.trim_ascii_end().len();
        (end..end, String::from("the record ends before its closing `)`"))
    };
    let (mut offset, mut name) = (1, 0..0);
    loop {
        match *text.get(offset).ok_or_else(cut_short)? {
            b')' => return Ok(()),
            b'[' => {
                let value = offset + 1..value_end(text, offset + 1).ok_or_else(cut_short)?;
                offset = value.end;
                property(text, name.clone(), value, record)?;
            }
            letter if letter.is_ascii_alphabetic() => {
                name = if name.end == offset { name.start } else { offset }..offset + 1;
            }
            b';' => name = 0..0,
            b'(' => return Err((offset..offset + 1, "variations are not supported".into())),
            blank if blank.is_ascii_whitespace() => {}
            other => {
                return Err((
                    offset..offset + 1,
                    format!("`{}` is out of place", quoted(&[other])),
                ));
            }
        }
        offset += 1;
    }
}

#[inline]
fn property(
    text: &[u8],
    name: Range<usize>,
    value: Range<usize>,
    record: &mut ParsedGame,
) -> Result<(), Fault> {
    let whole = name.start..value.end + 1;
    match &text[name] {
        &[colour @ (b'b' | b'r')] => {
            let written = &text[value];
            let action = action(written)
                .ok_or_else(|| (whole.clone(), format!("`{}` is not a move", quoted(written))))?;
            let due = [b'b', b'r'][record.actions.len() % 2];
            if colour != due && action != Action::Draw {
                return Err((
                    whole,
                    format!(
                        "`{}` moves, but it is `{}`'s turn",
                        char::from(colour),
                        char::from(due)
                    ),
                ));
            }
            record.actions.push((action, whole));
        }
        b"SZ" => {
            let colon = value.clone().find(|&at| text[at] == b':');
            let columns = side(text, value.start..colon.unwrap_or(value.end))?;
            let rows = colon.map_or(Ok(columns), |colon| side(text, colon + 1..value.end))?;
            record.size = [Some(columns), Some(rows)];
        }
        [] => return Err((value, "this value has no property name".into())),
        b"B" | b"W" | b"R" | b"w" => {
            return Err((
                whole,
                "Little Golem's Twixt moves are `b[..]` and `r[..]`; is this another game?".into(),
            ));
        }
        _ => {}
    }
    Ok(())
}

#[inline]
fn action(value: &[u8]) -> Option<Action> {
    // A move may carry a draw offer. Anywhere else `|` is a coordinate.
    let value = value.strip_suffix(b"|draw").unwrap_or(value);
    let square = || {
        let (column, rest) = coordinate(value)?;
        let (row, rest) = coordinate(rest)?;
        rest.is_empty().then_some(Action::Peg(Square { column, row }))
    };
    square().or_else(|| keyword(value))
}

/// A character code minus 97. From 0x80 up it is one byte, or two in UTF-8.
#[inline]
fn coordinate(text: &[u8]) -> Option<(u8, &[u8])> {
    match text {
        [0xC2, code @ 0x80..=0xBF, rest @ ..] | [code @ b'a'..=0xBF, rest @ ..] => {
            Some((code - b'a', rest))
        }
        _ => None,
    }
}
