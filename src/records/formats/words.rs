//! Splits a list of moves into its words.

use std::ops::Range;

use super::link_edits;
use super::squares::{keyword, leading_square};
use crate::common::characters::{Class, classify, first_line_end};

/// The place of the `x` in a word such as `24x24`, which gives a game's columns and rows.
pub fn size_word_split(word: &[u8]) -> Option<usize> {
    let is_number = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    let at = word.iter().position(|byte| !byte.is_ascii_digit())?;
    (matches!(word[at], b'x' | b'X') && is_number(&word[..at]) && is_number(&word[at + 1..]))
        .then_some(at)
}

pub fn starts_with_size(line: &[u8]) -> bool {
    next_word(line, 0).is_some_and(|word| size_word_split(&line[word]).is_some())
}

pub fn is_move(word: &[u8]) -> bool {
    let is_square = leading_square(word, 0).is_some_and(|(_, length)| length == word.len());
    is_square || keyword(word).is_some() || link_edits::has_edits(word)
}

/// Where the next word starts, past separators and comments.
#[inline]
fn skip_blanks(text: &[u8], mut offset: usize) -> Option<usize> {
    loop {
        offset += match classify(&text[offset..])? {
            (Class::Digit | Class::Other, _) => return Some(offset),
            (Class::CommentStart, _) => first_line_end(&text[offset..])?.end,
            (_, length) => length,
        };
    }
}

/// The length of a move number such as `12.` at the start of `text`, or 0.
#[inline]
fn number_length(text: &[u8]) -> usize {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    if digits > 0 && text.get(digits) == Some(&b'.') { digits + 1 } else { 0 }
}

/// The next word that is not a move number.
pub fn next_word(text: &[u8], mut offset: usize) -> Option<Range<usize>> {
    let start = loop {
        offset = skip_blanks(text, offset)?;
        match number_length(&text[offset..]) {
            0 => break offset,
            length => offset += length,
        }
    };
    loop {
        while let Some((Class::Digit | Class::Other, length)) = classify(&text[offset..]) {
            offset += length;
        }
        if !starts_another_chain(&text[start..offset], &text[offset..]) {
            return Some(start..offset);
        }
        offset += 1;
    }
}

/// A comma separates moves, but also the chains of one edit. A chain has at least two holes.
fn starts_another_chain(word: &[u8], rest: &[u8]) -> bool {
    let [b',', rest @ ..] = rest else { return false };
    let after_hole = leading_square(rest, 0).and_then(|(_, length)| rest.get(length));
    after_hole.is_some_and(|&next| next == b'/' || next.is_ascii_alphabetic())
        && link_edits::has_edits(word)
}

pub fn words(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    std::iter::successors(next_word(text, 0), |word| next_word(text, word.end))
}

pub fn is_blank(line: &[u8]) -> bool {
    skip_blanks(line, 0).is_none()
}

pub fn count_moves(line: &[u8]) -> usize {
    words(line).filter(|word| is_move(&line[word.clone()])).count()
}

/// The move number that a line starts with.
pub fn leading_number(line: &[u8]) -> Option<&[u8]> {
    let rest = &line[skip_blanks(line, 0)?..];
    Some(&rest[..number_length(rest).checked_sub(1)?])
}
