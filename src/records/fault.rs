//! Everything that can be wrong with a record.

use std::ops::Range;

use thiserror::Error;

use crate::common::characters::printable;
use crate::game::board::editing::IllegalEdit;
use crate::game::{IllegalMove, MAX_SIDE};

/// A cause, and the text within the record that it is about.
pub struct RecordFault {
    pub marked: Range<usize>,
    pub cause: FaultCause,
}

/// Every string in it is safe to print.
#[derive(Debug, Error)]
pub enum FaultCause {
    #[error("`{0}` is not a move")]
    NotAMove(String),
    #[error("`{0}` is not a link edit such as `C2-B3/D4+A1/B3` or `-f'5h4`")]
    NotAnEdit(String),
    #[error("`{0}` moves, but it is `{1}`'s turn")]
    OutOfTurn(char, char),
    #[error(
        "the moves mix small and capital letters on a wide board, where a capital may mean column 27 or later; \
        say `--from commentator` if it does, and `--from list`, `t1j` or `sgf` if it does not"
    )]
    MixedCase,
    #[error("the size is `{0}`, but a board has 3 to {MAX_SIDE} holes a side")]
    Size(String),
    #[error("the starting player is `{0}`, but must be 1 or 2")]
    StartingPlayer(String),
    #[error(
        "this is not a T1j header, with a version, two names, the height, the width and six settings"
    )]
    NoHeader,
    #[error("this text is outside any game; a game starts with `(;`")]
    OutsideGame,
    #[error("the record ends before its closing `)`")]
    Unclosed,
    #[error("`{0}` is out of place")]
    OutOfPlace(String),
    #[error("{0} are not supported")]
    Unsupported(&'static str),
    #[error("this is not a record of Twixt, which {0}")]
    OtherGame(&'static str),
    #[error("the rule set `{0}` is not known; it must be `STD` or `PP`")]
    RuleSet(String),
    #[error("this is not a Little Golem game in JSON: {0}")]
    Json(String),
    #[error("move {0}, `{1}`, is illegal: {2}")]
    Illegal(usize, String, IllegalMove),
    #[error("move {number} cannot {} the link {link}: {cause}", if *is_removal { "remove" } else { "add" })]
    IllegalEdit { number: usize, is_removal: bool, link: String, cause: IllegalEdit },
    #[error("move {0}, `{1}`, comes after the end of the game: {2}")]
    AfterTheEnd(usize, String, String),
}

impl FaultCause {
    pub const fn at(self, marked: Range<usize>) -> RecordFault {
        RecordFault { marked, cause: self }
    }
}

/// The start of some text, safe to print.
pub fn quoted(word: &[u8]) -> String {
    const MAX_BYTES: usize = 24;
    printable(&word[..word.len().min(MAX_BYTES)]) + if word.len() > MAX_BYTES { "..." } else { "" }
}
