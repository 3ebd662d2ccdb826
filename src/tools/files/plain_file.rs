//! Files that many threads can read at once, each at its own offset.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::{Deref, Range};
use std::time::SystemTime;

use crate::suite::input::decode::fill;
use crate::suite::input::form::{Form, SIGNATURE_BYTES};
use crate::suite::input::stitch::Ending;
use crate::suite::memory::memory_limit;
use crate::suite::pipeline::block_source::{Block, BlockSource, ChangeableFile};
use crate::suite::pipeline::ordered::Next;
use crate::tools::system::raw::Mapping;
use crate::tools::system::streams::read_at;

/// Files that the kernel makes up on demand claim to hold a page or nothing, whatever they hold.
const MIN_TRUSTED_LENGTH: u64 = 1 << 16;
/// A mapping's pages are released this many bytes at a time.
const STRIDE: usize = 2 << 20;

/// An ordinary file that needs no decoding.
pub struct PlainFile {
    file: File,
    start: u64,
    length: u64,
    modified: Option<SystemTime>,
    /// Mapping spares the system's copy of each block.
    mapping: Option<Mapping>,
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
        file.seek(SeekFrom::End(0)).ok()?;
        let length = metadata.len().saturating_sub(start);
        // Under a cap on address space, a mapping would take what the threads need.
        let mapped_length = usize::try_from(length).ok().filter(|_| memory_limit().is_none());
        let mapping = mapped_length.and_then(|length| Mapping::new(&own, start, length));
        Some(Self { file: own, start, length, modified: metadata.modified().ok(), mapping })
    }

    pub fn blocks(&self, threads: usize) -> PlainBlocks<'_> {
        PlainBlocks { file: self, threads, released: 0 }
    }
}

impl ChangeableFile for PlainFile {
    fn mapped(&self) -> Option<&[u8]> {
        self.mapping.as_ref().map(Mapping::bytes)
    }

    fn check_unchanged(&self) -> io::Result<()> {
        let now = self.file.metadata()?;
        let cause = if now.len() < self.start + self.length {
            "the file shrank while it was read"
        } else if now.len() > self.start + self.length || now.modified().ok() != self.modified {
            "the file changed while it was read"
        } else if self.mapping.as_ref().is_some_and(Mapping::is_lost) {
            "the system could not read part of the file"
        } else {
            return Ok(());
        };
        Err(io::Error::other(cause))
    }
}

/// Taking blocks by offset keeps the system's work out of the steps that threads take in turn.
pub struct PlainBlocks<'a> {
    file: &'a PlainFile,
    threads: usize,
    /// How much of the mapping has been released.
    released: usize,
}

pub struct PlainClaim<'a> {
    file: &'a PlainFile,
    offset: u64,
    to_release: Range<usize>,
}

impl<'a> BlockSource for PlainBlocks<'a> {
    type Claim = PlainClaim<'a>;

    fn claim(&mut self, offset: u64, buffer: &mut [u8]) -> (Self::Claim, Next) {
        let file = self.file;
        // Each other thread may still be at work on a block before this one.
        let oldest = (offset as usize).saturating_sub(self.threads * buffer.len());
        let to_release = self.released..oldest / STRIDE * STRIDE;
        self.released = to_release.end;
        let claim = PlainClaim { file, offset, to_release };
        let is_last = offset + buffer.len() as u64 >= file.length;
        (claim, if is_last { Next::Nothing } else { Next::More })
    }

    fn complete(claim: Self::Claim, buffer: &mut [u8]) -> Block {
        let PlainClaim { file, offset, to_release } = claim;
        let wanted = (file.length - offset).min(buffer.len() as u64) as usize;
        let is_last = offset + wanted as u64 == file.length;
        let (length, outcome) = match &file.mapping {
            Some(mapping) => {
                if !to_release.is_empty() {
                    mapping.release(to_release);
                }

                (wanted, Ok(()))
            }
            None => fill(&mut ReadAt(&file.file, file.start + offset), &mut buffer[..wanted]),
        };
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
