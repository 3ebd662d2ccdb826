//! SGF, in Little Golem's dialect and in the standard one:
//!
//! ```text
//! (;FF[4]SZ[24];b[ei];r[swap];b[lm];r[resign])
//! (;FF[4]GM[21]SZ[24];W[e9];B[swap-pieces];W[l13];B[resign])
//! ```

use std::ops::Range;

use encoding_rs::Encoding;
use memchr::memmem;

use super::notation::side;
use super::squares::keyword;
use crate::game::{OwnLinks, Player, Square};
use crate::records::fault::{FaultCause, RecordFault, quoted};
use crate::records::parsed::{Action, ParsedGame, StatedResult};
use crate::records::result::RecordResult;

const ESCAPE: u8 = 0x1B;
/// How far into a game its encoding is looked for.
const MAX_HEADER_BYTES: usize = 4096;

/// The index of the `]` that closes a value starting at `start`, in the game that `text` starts with.
#[inline]
fn value_end(text: &[u8], start: usize) -> Option<usize> {
    let mut offset = start;
    loop {
        match *text.get(offset)? {
            b']' => return Some(offset),
            b'\\' => offset += 2,
            ESCAPE | 0x80.. => return end_in_declared_encoding(text, start),
            _ => offset += 1,
        }
    }
}

/// In some encodings a character's later byte may look like `\` or `]`. Text that is valid UTF-8 has
/// been converted since, whatever its header still says.
#[cold]
fn end_in_declared_encoding(text: &[u8], start: usize) -> Option<usize> {
    let end_with = |character_length: fn(&[u8]) -> usize| {
        let mut offset = start;
        loop {
            match *text.get(offset)? {
                b']' => return Some(offset),
                b'\\' => offset += 1 + character_length(&text[offset + 1..]),
                _ => offset += character_length(&text[offset..]),
            }
        }
    };
    let bytewise = end_with(|_| 1);
    let value = &text[start..bytewise.unwrap_or(text.len())];
    if str::from_utf8(value).is_ok() && !value.contains(&ESCAPE) {
        return bytewise;
    }
    match declared_encoding(text).map(Encoding::name) {
        Some("Shift_JIS") => {
            end_with(|rest| 1 + usize::from(matches!(rest, [0x81..=0x9F | 0xE0..=0xFC, ..])))
        }
        Some("GBK" | "gb18030" | "Big5") => {
            end_with(|rest| 1 + usize::from(matches!(rest, [0x81..=0xFE, ..])))
        }
        // Two-byte characters run from one escape sequence to the next.
        Some("ISO-2022-JP") => end_with(|rest| match rest {
            [ESCAPE, b'$', run @ ..] => 2 + memchr::memchr(ESCAPE, run).unwrap_or(run.len()),
            _ => 1,
        }),
        _ => bytewise,
    }
}

/// What the `CA` property of the first game in `text` names.
fn declared_encoding(text: &[u8]) -> Option<&'static Encoding> {
    let header = &text[..text.len().min(MAX_HEADER_BYTES)];
    let header = &header[..memmem::find(&header[1..], b"(;").unwrap_or(header.len())];
    let value = &header[memmem::find(header, b"CA[")? + "CA[".len()..];
    Encoding::for_label(&value[..memchr::memchr(b']', value)?])
}

/// The text of a value, in the game's declared encoding and without its escapes.
pub fn value_text(text: &[u8], value: Range<usize>) -> String {
    let value = &text[value];
    let is_converted = str::from_utf8(value).is_ok() && !value.contains(&ESCAPE);
    let encoding = match is_converted {
        true => encoding_rs::UTF_8,
        false => declared_encoding(text).unwrap_or(encoding_rs::WINDOWS_1252),
    };
    let (decoded, _) = encoding.decode_without_bom_handling(value);
    let mut characters = decoded.chars();
    let unescape = || {
        characters.next().and_then(|next| if next == '\\' { characters.next() } else { Some(next) })
    };
    std::iter::from_fn(unescape).collect()
}

/// The length of the game, or of the stray text, that `text` starts with. `None` if it may go on.
pub fn record_length(text: &[u8]) -> Option<usize> {
    if text.first() != Some(&b'(') {
        return memchr::memchr(b'(', text);
    }
    let mut offset = 1;
    let mut depth = 1;
    loop {
        let at = offset + memchr::memchr2(b'(', b')', &text[offset..])?;
        // A bracket counts unless it is in a value, such as a player's name.
        if let Some(open) = memchr::memrchr(b'[', &text[offset..at])
            && let end = value_end(text, offset + open + 1)?
            && end > at
            && !is_cut_off(text, offset + open, at, end)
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

fn starts_game(text: &[u8]) -> bool {
    text.starts_with(b"(;FF[")
}

/// Whether the value that opens at `open` was cut off by a new game at `at`, and only seems to end
/// at `end`. A comment may quote the start of a game too, but then escapes its bracket.
fn is_cut_off(text: &[u8], open: usize, at: usize, end: usize) -> bool {
    let is_likely = matches!(text[open - 1], b'b' | b'r' | b'B' | b'W' | b'Z')
        || matches!(text[at - 1], b'\n' | b'\r');
    starts_game(&text[at..]) && end == at + "(;FF[4".len() && is_likely
}

/// What the header has said so far.
#[derive(Default)]
struct SgfHeader {
    is_twixt: bool,
    /// Whether the moves are `W` and `B`, with letters and numbers.
    is_standard: bool,
    has_golem_moves: bool,
    rule: Option<OwnLinks>,
    result: Option<Range<usize>>,
}

pub fn parse(text: &[u8], game: &mut ParsedGame) -> Result<(), RecordFault> {
    let mut header = SgfHeader::default();
    let parsed = parse_properties(text, &mut header, game);
    let is_standard = header.is_twixt && !header.has_golem_moves;
    game.own_links =
        header.rule.unwrap_or(if is_standard { OwnLinks::Block } else { OwnLinks::Cross });
    parsed?;
    if is_standard {
        game.names.reverse();
    }
    if let Some(result) = header.result {
        game.claim = claim(&text[result.clone()], is_standard).map(|claim| (claim, result));
    }
    if header.is_standard { game.check_letter_case(text) } else { Ok(()) }
}

fn parse_properties(
    text: &[u8],
    header: &mut SgfHeader,
    game: &mut ParsedGame,
) -> Result<(), RecordFault> {
    if text.first() != Some(&b'(') {
        return Err(FaultCause::OutsideGame.at(0..text.len()));
    }
    let cut_short =
        || FaultCause::Unclosed.at(text.trim_ascii_end().len()..text.trim_ascii_end().len());
    let mut offset = 1;
    let mut name = 0..0;
    loop {
        match *text.get(offset).ok_or_else(cut_short)? {
            b')' => return Ok(()),
            b'[' => {
                let value = offset + 1..value_end(text, offset + 1).ok_or_else(cut_short)?;
                offset = value.end;
                match text[name.clone()] {
                    [colour @ (b'b' | b'r')] => {
                        golem_move(text, colour, name.start, value, header, game)?
                    }
                    _ => property(text, name.clone(), value, header, game)?,
                }
            }
            letter if letter.is_ascii_alphabetic() => {
                name = if name.end == offset { name.start } else { offset }..offset + 1;
            }
            b';' => name = 0..0,
            b'(' => return Err(FaultCause::Unsupported("variations").at(offset..offset + 1)),
            blank if blank.is_ascii_whitespace() => {}
            other => return Err(FaultCause::OutOfPlace(quoted(&[other])).at(offset..offset + 1)),
        }
        offset += 1;
    }
}

#[inline]
fn golem_move(
    text: &[u8],
    colour: u8,
    start: usize,
    value: Range<usize>,
    header: &mut SgfHeader,
    game: &mut ParsedGame,
) -> Result<(), RecordFault> {
    let whole = start..value.end + 1;
    let written = &text[value];
    let due = [b'b', b'r'][game.actions.len() % 2];
    let action =
        action(written).ok_or_else(|| FaultCause::NotAMove(quoted(written)).at(whole.clone()))?;
    if colour != due && action != Action::Draw {
        return Err(FaultCause::OutOfTurn(colour.into(), due.into()).at(whole));
    }
    header.has_golem_moves = true;
    game.actions.push((action, whole));
    Ok(())
}

fn property(
    text: &[u8],
    name: Range<usize>,
    value: Range<usize>,
    header: &mut SgfHeader,
    game: &mut ParsedGame,
) -> Result<(), RecordFault> {
    let whole = name.start..value.end + 1;
    let written = text[value.clone()].trim_ascii();
    let refuse = |cause: FaultCause| Err(cause.at(whole));
    match (&text[name], written) {
        (&[colour @ (b'W' | b'B')], _) if header.is_twixt => {
            let due = [b'W', b'B'][game.actions.len() % 2];
            if colour != due && keyword(written) != Some(Action::Draw) {
                return refuse(FaultCause::OutOfTurn(colour.into(), due.into()));
            }
            header.is_standard = true;
            game.add_move(text, value)?;
        }
        (b"SZ", _) => {
            let colon = value.clone().find(|&at| text[at] == b':');
            let columns = side(text, value.start..colon.unwrap_or(value.end))?;
            game.size =
                [columns, colon.map_or(Ok(columns), |colon| side(text, colon + 1..value.end))?];
        }
        (b"GM", b"21") => header.is_twixt = true,
        (b"RU", rule) if rule.eq_ignore_ascii_case(b"PP") => header.rule = Some(OwnLinks::Cross),
        (b"RU", rule) if rule.eq_ignore_ascii_case(b"STD") => header.rule = Some(OwnLinks::Block),
        (b"RU", b"3M" | b"3m") => {
            return refuse(FaultCause::Unsupported(
                "games with the three-move equalisation rule, `RU[3M]`,",
            ));
        }
        (b"RU", [_, ..]) => return refuse(FaultCause::RuleSet(quoted(written))),
        (b"PB", _) => game.names[0] = value,
        (b"PW", _) => game.names[1] = value,
        (b"RE", _) => header.result = Some(value),
        (b"HA", b"" | b"0") => {}
        (b"HA", _) => return refuse(FaultCause::Unsupported("handicaps")),
        (b"AB" | b"AW" | b"AE" | b"ab" | b"ar", _) => {
            return refuse(FaultCause::Unsupported("setup pegs"));
        }
        (b"PL", _) => return refuse(FaultCause::Unsupported("changes to whose turn it is")),
        (b"GM" | b"B" | b"W" | b"R" | b"w", _) => {
            return refuse(FaultCause::OtherGame(
                "has the moves `b[..]` and `r[..]`, or else `GM[21]` with `W[..]` and `B[..]`",
            ));
        }
        ([], _) => return Err(FaultCause::OutOfPlace(quoted(written)).at(value)),
        _ => {}
    }
    Ok(())
}

/// What `RE` says. A result that is not understood becomes a win for nobody, which no moves agree with.
fn claim(result: &[u8], is_standard: bool) -> Option<StatedResult> {
    let result = result.trim_ascii().to_ascii_uppercase();
    let (colour, reason) = match &result[..] {
        b"" | b"?" | b"VOID" => return None,
        b"0" | b"DRAW" => return Some((RecordResult::Drawn, None)),
        [colour @ (b'B' | b'W' | b'R'), b'+', reason @ ..] => (colour, reason),
        _ => return Some((RecordResult::Connected, None)),
    };
    let winner = if (*colour == b'B') == is_standard { Player::White } else { Player::Black };
    Some(match reason {
        [b'R', ..] => (RecordResult::Resigned, Some(winner)),
        [b'T' | b'F', ..] => (RecordResult::Forfeited, Some(winner)),
        _ => (RecordResult::Connected, Some(winner)),
    })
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

/// A character code minus 97. From 0x80 up it is one byte, or two in UTF-8. Twixt Commentator
/// reads Little Golem's games too, and takes `A` for the line after `z`.
#[inline]
fn coordinate(text: &[u8]) -> Option<(u8, &[u8])> {
    match text {
        [0xC2, code @ 0x80..=0xBF, rest @ ..] | [code @ b'a'..=0xBF, rest @ ..] => {
            Some((code - b'a', rest))
        }
        [capital @ b'A'..=b'Z', rest @ ..] => Some((26 + capital - b'A', rest)),
        _ => None,
    }
}
