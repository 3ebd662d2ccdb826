//! A move with link edits, in its two spellings.
//!
//! By chains, `P14-Q7/R9/T10,Q13/R15+P7/R8` is the hole, the links to remove and the links to add.
//! The slashes may be left out.
//!
//! By centres, `-f'5/g6'h4` is the edits and then the hole. `f'5` lies between columns f and g in
//! row 5, and `g6'` between rows 6 and 7. `\` and `/` add the link of that slope through the
//! centre, and `-` removes whichever is there.

use std::ops::Range;

use super::squares::{leading_column, leading_row, leading_square};
use crate::game::Square;
use crate::records::fault::{FaultCause, RecordFault, quoted};
use crate::records::parsed::{Edit, ParsedGame};

pub fn has_edits(word: &[u8]) -> bool {
    match leading_square(word, 0) {
        Some((_, length)) => matches!(word.get(length), Some(b'-' | b'+')),
        None => matches!(word, [b'-' | b'/' | b'\\', ..]) && word.contains(&b'\''),
    }
}

/// Adds the edits of the word at `range` to `game`, and returns its hole.
pub fn parse(
    text: &[u8],
    range: Range<usize>,
    game: &mut ParsedGame,
) -> Result<Square, RecordFault> {
    let through_word = &text[..range.end];
    let parsed = match text[range.start].is_ascii_alphabetic() {
        true => by_chains(through_word, range.start, game),
        false => by_centres(through_word, range.start, game),
    };
    parsed.ok_or_else(|| FaultCause::NotAnEdit(quoted(&text[range.clone()])).at(range))
}

fn by_chains(text: &[u8], start: usize, game: &mut ParsedGame) -> Option<Square> {
    let (hole, length) = leading_square(&text[start..], game.capital_shift())?;
    let mut offset = start + length;
    let mut is_removal = false;
    while let Some(&sign) = text.get(offset) {
        if sign != b',' {
            is_removal = [b'+', b'-'].iter().position(|&known| known == sign)? == 1;
        }
        let (mut from, length) = leading_square(&text[offset + 1..], game.capital_shift())?;
        let mut from_at = offset + 1;
        let links_before = game.edits.len();
        offset = from_at + length;
        while let to_at = offset + usize::from(text.get(offset) == Some(&b'/'))
            && let Some((to, length)) = leading_square(&text[to_at..], game.capital_shift())
        {
            offset = to_at + length;
            game.edits.push(Edit {
                candidates: [[from, to]; 2],
                is_removal,
                written: from_at..offset,
            });
            from = to;
            from_at = to_at;
        }
        if game.edits.len() == links_before {
            return None;
        }
    }
    Some(hole)
}

fn by_centres(text: &[u8], mut offset: usize, game: &mut ParsedGame) -> Option<Square> {
    while let Some(&sign @ (b'-' | b'/' | b'\\')) = text.get(offset) {
        // SGF doubles a backslash.
        let start = offset;
        offset += if text[offset..].starts_with(br"\\") { 2 } else { 1 };
        let (column, letters) = leading_column(&text[offset..], game.capital_shift())?;
        let is_steep = text.get(offset + letters) == Some(&b'\'');
        offset += letters + usize::from(is_steep);
        let (row, digits) = leading_row(&text[offset..])?;
        offset += digits + usize::from(!is_steep);
        if !is_steep && text.get(offset - 1) != Some(&b'\'') {
            return None;
        }

        // Columns and rows count from 1 here, and from 0 in a square.
        let square = |across: i8, down: i8| Square {
            column: column.wrapping_add_signed(across - 1),
            row: row.wrapping_add_signed(down - 1),
        };
        let (left, top) = if is_steep { (0, -1) } else { (-1, 0) };
        let [falling, rising] =
            [[square(left, top), square(1, 1)], [square(left, 1), square(1, top)]];
        let candidates = match sign {
            b'-' => [falling, rising],
            b'/' => [rising; 2],
            _ => [falling; 2],
        };
        game.edits.push(Edit { candidates, is_removal: sign == b'-', written: start..offset });
    }
    let (hole, length) = leading_square(&text[offset..], game.capital_shift())?;
    (offset + length == text.len()).then_some(hole)
}
