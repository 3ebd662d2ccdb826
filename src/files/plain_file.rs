//! Files that many threads can read at once, each at its own offset.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Deref;

use crate::input::form::{Form, SIGNATURE_BYTES};
use crate::sys::streams::read_at;

/// Files that the kernel makes up on demand claim to hold a page or nothing, whatever they hold.
const MIN_TRUSTED_LENGTH: u64 = 1 << 16;

/// An ordinary file that needs no decoding.
pub struct PlainFile {
    file: File,
    start: u64,
    pub length: u64,
}

impl PlainFile {
    /// Takes over the rest of `file`, or leaves it as it was. Only on Unix does reading at an
    /// offset leave a file's position alone.
    pub fn recognise(file: &mut File) -> Option<Self> {
        let metadata = file.metadata().ok()?;
        if !cfg!(unix) || !metadata.is_file() || metadata.len() <= MIN_TRUSTED_LENGTH {
            return None;
        }
        let start = file.stream_position().ok()?;
        let mut signature = [0; SIGNATURE_BYTES];
        ReadAt(&*file, start).read_exact(&mut signature).ok()?;
        let own = file.try_clone().ok().filter(|_| Form::of(&signature) == Form::Plain)?;
        // Whoever shares standard input with us should find it consumed.
        let length = file.seek(SeekFrom::End(0)).ok()?.saturating_sub(start);
        Some(Self { file: own, start, length })
    }

    pub fn at(&self, offset: u64) -> impl Read {
        ReadAt(&self.file, self.start + offset)
    }
}

/// Reads from an offset of its own.
pub struct ReadAt<F>(pub F, pub u64);

impl<F: Deref<Target = File>> Read for ReadAt<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = read_at(&self.0, buffer, self.1)?;
        self.1 += length as u64;
        Ok(length)
    }
}
