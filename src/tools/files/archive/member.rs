//! One file in an archive, and how to read it.
//!
//! A reader from `zip` or `tar` borrows its whole archive, so only one member could be open at a time. Those crates
//! find where a member lies, and it is read from there, which lets every core read its own.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use flate2::Crc;
use flate2::read::DeflateDecoder;

use super::compressed_tar::CompressedTar;
use crate::suite::input::Stream;

pub struct Member {
    pub(super) archive: Arc<Path>,
    /// After decompressing.
    pub size: u64,
    pub is_executable: bool,
    pub(super) storage: Storage,
}

pub(super) enum Storage {
    Tar { offset: u64 },
    Zip { stored: Range<u64>, is_deflated: bool, checksum: u32 },
    CompressedTar { tar: Arc<CompressedTar>, offset: u64 },
}

/// A member's name, and the member or why it cannot be read. An empty name is the archive itself.
pub type ListedMember = (PathBuf, Result<Member, String>);

/// A member's name without its root and its `..` parts, so that joining it to a folder stays inside.
///
/// `run` creates and removes files under these names, so every name that a listing gives must come
/// from here. No link is ever created for a member, so no name can leave through one either.
pub(super) fn safe_name(name: &Path) -> PathBuf {
    name.components().filter(|part| matches!(part, Component::Normal(_))).collect()
}

impl Member {
    pub fn archive(&self) -> &Path {
        &self.archive
    }

    pub fn open(&self) -> io::Result<Stream<'static>> {
        let part = |offset, length| {
            let mut file = File::open(&self.archive)?;
            file.seek(SeekFrom::Start(offset)).map(|_| file.take(length))
        };
        let (inner, checksum): (Stream<'_>, _) = match &self.storage {
            Storage::Tar { offset } => (Box::new(part(*offset, self.size)?), None),
            Storage::CompressedTar { tar, offset } => (tar.open(*offset, self.size)?, None),
            Storage::Zip { stored, is_deflated, checksum } => {
                let part = part(stored.start, stored.end - stored.start)?;
                (
                    if *is_deflated { Box::new(DeflateDecoder::new(part)) } else { Box::new(part) },
                    Some(*checksum),
                )
            }
        };
        Ok(Box::new(Verified { inner, size: self.size, read: 0, checksum, crc: Crc::new() }))
    }
}

/// Fails at the end of a member that is not what the archive's listing promised.
struct Verified {
    inner: Stream<'static>,
    size: u64,
    read: u64,
    checksum: Option<u32>,
    crc: Crc,
}

impl Read for Verified {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.read += length as u64;
        self.crc.update(&buffer[..length]);
        let is_end = length == 0 && !buffer.is_empty();
        let is_sound =
            self.read == self.size && self.checksum.is_none_or(|sum| sum == self.crc.sum());
        // Failing with the last bytes withholds them, and with them the verdicts of a small member.
        if (is_end || self.read >= self.size) && !is_sound {
            return Err(io::Error::new(
                ErrorKind::InvalidData,
                "the archive is damaged or cut off",
            ));
        }
        Ok(length)
    }
}
