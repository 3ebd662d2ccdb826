//! Properties that hold for any bytes. Each is a fuzz target, and a seeded property test.

pub mod archives;
pub mod games;
pub mod impartial;
pub mod lexer;
pub mod records;
pub mod search;
pub mod suites;

use std::io::{self, Read};

use twixt_judge::internals::input::pause::pause;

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
