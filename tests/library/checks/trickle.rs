use std::io::{self, Read};

use twixt_judge::internals::suite::input::pause::pause;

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
