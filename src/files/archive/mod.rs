//! Lists zip and tar archives, and reads their members.

mod packed_tar;
mod tar_listing;
mod zip_listing;

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use flate2::Crc;
use flate2::read::DeflateDecoder;

use self::packed_tar::PackedTar;
use super::folder::has_extension;
use crate::characters::printable;
use crate::input::decode::{Stream, fill, unpack, unsupported};
use crate::input::form::{Form, JOIN, SPLIT_ZIP, TAR_BLOCK_BYTES};

pub struct Member {
    archive: Arc<Path>,
    /// After unpacking.
    pub size: u64,
    pub has_run_bit: bool,
    storage: Storage,
}

enum Storage {
    Tar { offset: u64 },
    Zip { stored: Range<u64>, is_deflated: bool, checksum: u32 },
    PackedTar { tar: Arc<PackedTar>, index: usize },
}

/// A member's name, and the member or why it cannot be read. An empty name is the archive itself.
type ListedMember = (PathBuf, Result<Member, String>);

/// The members with wanted names, or `None` if the file is no archive.
pub fn list(path: &Path, is_wanted: impl Fn(&Path) -> bool) -> Option<Vec<ListedMember>> {
    // An empty tar is nothing but the two blank blocks that end every tar.
    let form = |mut stream: Stream<'_>| {
        let mut start = [0; 2 * TAR_BLOCK_BYTES];
        let (length, _) = fill(&mut stream, &mut start);
        let is_blank = length == start.len() && start.iter().all(|&byte| byte == 0);
        if is_blank { Form::Tar } else { Form::of(&start[..length]) }
    };
    let open = || File::open(path).ok().map(Box::new);
    let mut entries = Vec::new();
    let listed = match form(open()?) {
        Form::Tar => tar_listing::list(path.into(), false, &is_wanted, &mut entries),
        Form::Gzip | Form::Zstd if form(unpack(open()?).ok()?.1) == Form::Tar => {
            tar_listing::list(path.into(), true, &is_wanted, &mut entries)
        }
        _ if has_extension(path, &["zip"]) && zip_listing::is_last_part(&mut *open()?) => {
            return Some(vec![(PathBuf::new(), Err(unsupported(SPLIT_ZIP, JOIN).to_string()))]);
        }
        Form::Zip => zip_listing::list(path.into(), &is_wanted, &mut entries),
        _ => return None,
    };
    entries.extend(listed.err().map(|error| {
        (PathBuf::new(), Err(format!("the archive is damaged: {}", printable(error.to_string()))))
    }));
    Some(entries)
}

/// The name is only ever shown, so `/` and `..` in it can do no harm. They are left out all the same.
fn relative(name: &Path) -> PathBuf {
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
            Storage::PackedTar { tar, index } => (tar.open(*index)?, None),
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
