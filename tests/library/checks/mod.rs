//! Properties that hold for any bytes. Each is a fuzz target, and a seeded property test.

pub mod archives;
pub mod games;
pub mod impartial;
pub mod lexer;
pub mod records;
pub mod search;
pub mod suites;
pub mod texts;

use std::io::{self, Read};

use twixt_judge::internals::suite::input::pause::pause;

pub type Check = fn(&[u8]);

/// Each fuzz target's name, and its property.
pub const TARGETS: &[(&str, Check)] = &[
    ("legal_games", games::legal_games),
    ("any_moves", games::any_moves),
    ("search", search::any_search),
    ("outcomes", search::any_lists),
    ("first_wins", search::first_wins),
    ("lexer", lexer::any_bytes),
    ("impartial", impartial::any_case),
    ("input", suites::any_input),
    ("files", suites::any_files),
    ("archives", archives::any_archive),
    ("records", records::any_record),
    ("answers", texts::any_answers),
    ("replies", texts::any_replies),
    ("validate", texts::any_contest_file),
    ("sources", texts::any_source),
];

/// Splits an input into at most eight parts, at each byte 255. Each part is one game, so a change
/// to the bytes of one, even an insertion, leaves the others as they were.
pub fn parts(data: &[u8]) -> impl Iterator<Item = Choices<'_>> {
    data.split(|&byte| byte == u8::MAX).take(8).map(Choices)
}

/// Hands out bytes as choices. After the last it gives zeros.
pub struct Choices<'a>(pub &'a [u8]);

impl Choices<'_> {
    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub fn word(&mut self) -> u64 {
        u64::from_le_bytes([(); 8].map(|()| self.byte()))
    }
}

/// A reader like a slow pipe: it pauses after every `stride` bytes.
pub struct Trickle<'a> {
    text: &'a [u8],
    stride: usize,
    until_pause: usize,
}

impl<'a> Trickle<'a> {
    pub fn new(text: &'a [u8], stride: usize) -> Self {
        Self { text, stride, until_pause: stride }
    }
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.until_pause == 0 {
            self.until_pause = self.stride;
            return Err(pause());
        }
        let most = buffer.len().min(self.until_pause);
        let length = self.text.read(&mut buffer[..most])?;
        self.until_pause -= length;
        Ok(length)
    }
}
