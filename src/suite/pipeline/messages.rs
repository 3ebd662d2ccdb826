//! The wording of the faults that every problem shares.

use super::reader::ParseState;
use crate::common::characters::first_char;
use crate::common::diagnostic::place::Excerpt;
use crate::common::diagnostic::{Cause, Diagnostic, Label};
use crate::game::CONTEST_DATASETS;
use crate::suite::input::tokens::{Kind, MAX_DIGITS, Token};

/// For the token of `text` that the lexer stopped at.
pub fn bad_token(token: &Token, text: &[u8], excerpt: Excerpt, state: ParseState) -> Diagnostic {
    let word = &text[token.range.clone()];
    let (label, expected) = match state {
        ParseState::Inside { cut_short, expected } => (cut_short.label, expected),
        ParseState::Unclosed { next, expected, .. } => (Some(next), expected),
        _ => (None, "allowed"),
    };
    let shown = &excerpt.marked;
    let is_negative = matches!(word, [b'-', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit));
    let message = match token.kind {
        Kind::TooLong => format!("a number may have at most {MAX_DIGITS} digits"),
        Kind::Huge => format!("{shown} is past the limit of {}", u64::MAX),
        _ if is_negative => format!("{shown} is not {expected}: it is negative"),
        _ => format!("`{shown}` is not a number"),
    };
    let stray =
        word.iter().position(|byte| !byte.is_ascii_digit()).map(|at| first_char(&word[at..]));
    let help = stray.and_then(|stray| match stray {
        _ if text.contains(&0) => Some(
            "the file has a NUL byte, so it is damaged, or may be UTF-16 without a byte-order mark",
        ),
        None | Some('\u{FFFD}') => {
            Some("this is not text in UTF-8 or UTF-16, or the file mixes them")
        }
        Some('O' | 'o') if word.len() <= 3 => Some("this is the letter O; the digit is 0"),
        Some('l' | 'I') if word.len() <= 3 => Some("this is a letter; the digit is 1"),
        Some('０'..='９') => Some("digits must be the ASCII ones, not full-width"),
        Some('.') => Some("numbers are whole, with no point"),
        Some(letter) if letter.is_alphabetic() => Some("start a comment with `#`"),
        Some(_) => None,
    });
    Diagnostic::error(message).at(excerpt).labelled(label).with_help(help)
}

/// A suite of more cases than a contest allows was not typed, so a missing end means that it was cut.
const MOST_TYPED_CASES: u64 = CONTEST_DATASETS as u64;

/// How an input ended, apart from the state of its parser.
pub struct EndOfInput {
    pub last_number: Option<Excerpt>,
    /// Whether the last number has nothing after it, so that it may have lost digits.
    pub ends_in_number: bool,
    pub cases: u64,
    pub has_title: bool,
}

/// What there is to say when an input ends.
pub fn at_end(state: ParseState, end: EndOfInput) -> Option<Diagnostic> {
    let last_number = Label::Note("the last number");
    let message = match state {
        ParseState::Empty if end.has_title => {
            return Some(Diagnostic::error("the input has text, but no line of numbers"));
        }
        ParseState::Empty => Diagnostic::error("the input is empty"),
        ParseState::Inside { cut_short, .. } => cut_short,
        ParseState::Unclosed { closing, .. } if end.cases > MOST_TYPED_CASES => {
            Diagnostic::error(format!("there is no final `{closing}`, so the input was cut short"))
                .labelled(last_number)
                .with_help(Some(format!("if it is whole, end it with `{closing}`")))
        }
        ParseState::Unclosed { closing, .. } => {
            let message = format!("there is no final `{closing}`, so the file may be cut short");
            Diagnostic::warning(message).labelled(last_number)
        }
        ParseState::AllCounted if end.ends_in_number => {
            Diagnostic::warning("no line end follows the last number, so it may be cut short")
        }
        ParseState::AllCounted | ParseState::Closed | ParseState::Refused => return None,
    };
    Some(message.because(Cause::CutShort).at(end.last_number))
}

pub fn title(excerpt: Excerpt) -> Diagnostic {
    Diagnostic::warning("skipped the text above the first line of numbers").at(excerpt)
}

pub fn ambiguous_title(excerpt: Excerpt) -> Diagnostic {
    let help = "remove the words to have it judged, or start the line with `#` to skip it";
    let message = "this line reads as a title, but it holds a whole dataset";
    Diagnostic::error(message).at(excerpt).with_help(Some(help))
}
