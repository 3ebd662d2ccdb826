//! T1j's `.T1` files: a header, and then a move a line.
//!
//! The header has a version, two names, the height, the width, two flags `H` or `C`, the starting
//! player and three more settings. T1j skips comments and blank lines between them. Other programs
//! count on there being exactly thirteen lines, and leave blank the ones that they have no use for.

use std::ops::Range;

use super::notation::side;
use super::{move_list, words};
use crate::common::characters::lines;
use crate::game::OwnLinks;
use crate::records::fault::{FaultCause, RecordFault, quoted};
use crate::records::parsed::{Capitals, ParsedGame};

const FIXED_LINES: usize = 13;
const COMMENTATOR: &[u8] = b"File created by Twixt Commentator";

#[derive(Default)]
struct T1jHeader {
    /// The height, the width and the starting player. One that is not given is empty.
    settings: [Range<usize>; 3],
    names: [Range<usize>; 2],
    end: usize,
}

#[derive(Clone)]
struct Line<'a> {
    /// Without its comment and padding.
    value: &'a [u8],
    place: Range<usize>,
    has_comment: bool,
    next: usize,
}

impl Line<'_> {
    fn is_number(&self) -> bool {
        !self.value.is_empty() && self.value.iter().all(u8::is_ascii_digit)
    }

    fn is_player_flag(&self) -> bool {
        matches!(self.value, [b'H' | b'C' | b'h' | b'c'])
    }

    /// A name or a first move, as opposed to a line of a list of games or of a suite.
    fn is_single(&self) -> bool {
        words::count_moves(self.value) <= 1
            && !self.value.iter().all(|byte| byte.is_ascii_digit() || *byte == b' ')
            || !self.value.contains(&b' ')
    }
}

fn header_lines(text: &[u8]) -> impl Iterator<Item = Line<'_>> {
    lines(text).map(|(line, next)| {
        let content = text[line.clone()].split(|&byte| byte == b'#').next().unwrap_or_default();
        let value = content.trim_ascii();
        let start = line.start + content.len() - content.trim_ascii_start().len();
        Line {
            value,
            place: start..start + value.len(),
            has_comment: content.len() < line.len(),
            next,
        }
    })
}

impl T1jHeader {
    fn of(text: &[u8]) -> Option<Self> {
        Self::by_values(text).or_else(|| Self::by_lines(text))
    }

    /// The evidence is a version, and after at most two names, two numbers and two flags.
    fn by_values(text: &[u8]) -> Option<Self> {
        let mut values = header_lines(text).filter(|line| !line.value.is_empty());
        values.next().filter(Line::is_number)?;
        let values = Vec::from_iter(values.take(10));
        let is_size_and_flags = |lines: &[Line<'_>]| {
            lines[..2].iter().all(Line::is_number) && lines[2..].iter().all(Line::is_player_flag)
        };
        let height = values.windows(4).take(3).position(is_size_and_flags)?;
        let settings = values[height + 4..]
            .iter()
            .take(4)
            .take_while(|line| line.value.len() == 1 || line.is_number());
        let starter = settings.clone().next().map(|line| line.place.clone()).unwrap_or_default();
        let end = settings.last().unwrap_or(&values[height + 3]).next;
        Some(Self {
            settings: [values[height].place.clone(), values[height + 1].place.clone(), starter],
            names: [0, 1].map(|line| if height == 2 { values[line].place.clone() } else { 0..0 }),
            end,
        })
    }

    /// The evidence is two comments, and then lines that each fit their place and are not all blank.
    fn by_lines(text: &[u8]) -> Option<Self> {
        let mut lines = header_lines(text);
        if lines.by_ref().take(2).any(|line| !line.value.is_empty()) {
            return None;
        }
        let lines = Vec::from_iter(lines.take(FIXED_LINES - 1));
        let [version, first, second, height, width, settings @ ..] =
            lines.get(..FIXED_LINES - 2)?
        else {
            return None;
        };
        let fits = [version, height, width]
            .iter()
            .all(|line| line.value.is_empty() || line.is_number())
            && [first, second].into_iter().chain(lines.get(FIXED_LINES - 2)).all(Line::is_single)
            && settings[..2].iter().all(|line| line.value.is_empty() || line.is_player_flag())
            && settings.iter().all(|line| line.value.len() <= 1);
        // Blank lines alone, after two moves of a list, must not turn those into names.
        let is_shown = [version, height, width].iter().any(|line| line.is_number())
            || height.has_comment && !(first.value.is_empty() && second.value.is_empty());
        let places = [height, width, &settings[2]].map(|line| line.place.clone());
        (fits && is_shown).then(|| Self {
            settings: places,
            names: [first.place.clone(), second.place.clone()],
            end: settings[settings.len() - 1].next,
        })
    }
}

pub fn starts_with_header(text: &[u8]) -> bool {
    T1jHeader::of(text).is_some()
}

/// The length of the game that `text` starts with, or `None` if it runs to the end.
pub fn record_length(text: &[u8]) -> Option<usize> {
    let moves = T1jHeader::of(text).map_or(1, |header| header.end);
    // Only the start of a header is looked at, so that a long comment is not read again from each line.
    let starts_header = |&start: &usize| {
        matches!(text[start], b'#' | b'0'..=b'9')
            && starts_with_header(&text[start..text.len().min(start + 2048)])
    };
    lines(text).map(|(line, _)| line.start).filter(|&start| start >= moves).find(starts_header)
}

pub fn parse(text: &[u8], game: &mut ParsedGame) -> Result<(), RecordFault> {
    let T1jHeader { settings: [height, width, starter], names, end } =
        T1jHeader::of(text).ok_or(FaultCause::NoHeader.at(0..0))?;
    if memchr::memmem::find(&text[..end], COMMENTATOR).is_some() {
        game.own_links = OwnLinks::Cross;
        game.capitals = Capitals::Columns27To52;
    }
    for (size, value) in
        game.size.iter_mut().zip([width, height]).filter(|(_, value)| !value.is_empty())
    {
        *size = side(text, value)?;
    }
    game.first_joins_sides = match &text[starter.clone()] {
        b"" | b"1" => false,
        b"2" => true,
        other => return Err(FaultCause::StartingPlayer(quoted(other)).at(starter)),
    };
    game.names = names;
    if game.first_joins_sides {
        game.names.reverse();
    }
    move_list::parse(text, end, game)
}
