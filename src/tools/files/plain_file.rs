//! Files that many threads can read at once, each at its own offset.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Deref;
use std::time::SystemTime;

use crate::suite::input::decode::fill;
use crate::suite::input::file_format::{FileFormat, SIGNATURE_BYTES};
use crate::suite::input::stitch::Ending;
use crate::suite::pipeline::block_source::{Block, BlockSource, ChangeableFile};
use crate::suite::pipeline::ordered::Next;
use crate::tools::system::streams::read_at;

/// Files that the kernel makes up on demand claim to hold a page or nothing, whatever they hold.
const MIN_TRUSTED_LENGTH: u64 = 1 << 16;

/// An ordinary file that needs no decoding.
pub struct PlainFile {
    file: File,
    start: u64,
    length: u64,
    modified: Option<SystemTime>,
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
        let own =
            file.try_clone().ok().filter(|_| FileFormat::of(&signature) == FileFormat::Plain)?;
        // Whoever shares standard input with us should find it consumed.
        file.seek(SeekFrom::End(0)).ok()?;
        let length = metadata.len().saturating_sub(start);
        Some(Self { file: own, start, length, modified: metadata.modified().ok() })
    }
}

impl ChangeableFile for PlainFile {
    fn check_unchanged(&self) -> io::Result<()> {
        let now = self.file.metadata()?;
        let cause = if now.len() < self.start + self.length {
            "the file shrank while it was read"
        } else if now.len() > self.start + self.length || now.modified().ok() != self.modified {
            "the file changed while it was read"
        } else {
            return Ok(());
        };
        Err(io::Error::other(cause))
    }
}

/// Taking blocks by offset keeps the system's work out of the steps that threads take in turn.
impl<'a> BlockSource for &'a PlainFile {
    /// The file, and the block's offset in it.
    type Claim = (&'a PlainFile, u64);

    fn claim(&mut self, offset: u64, buffer: &mut [u8]) -> (Self::Claim, Next) {
        let is_last = offset + buffer.len() as u64 >= self.length;
        ((self, offset), if is_last { Next::Nothing } else { Next::More })
    }

    fn complete((file, offset): Self::Claim, buffer: &mut [u8]) -> Block {
        let wanted = (file.length - offset).min(buffer.len() as u64) as usize;
        let is_last = offset + wanted as u64 == file.length;
        let mut reader = ReadAt(&file.file, file.start + offset);
        let (length, outcome) = fill(&mut reader, &mut buffer[..wanted]);
        match outcome {
            Err(error) => Block::failed(length, error),
            Ok(()) if length < wanted => Block::failed(length, io::ErrorKind::UnexpectedEof.into()),
            Ok(()) => Block {
                length,
                ending: if is_last { Ending::EndOfInput } else { Ending::Full },
                failure: None,
            },
        }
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
