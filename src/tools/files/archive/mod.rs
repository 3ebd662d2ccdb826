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
use super::names::{has_extension, unpacked_name};
use crate::suite::characters::printable;
use crate::suite::input::decode::{Stream, fill, unpack, unsupported};
use crate::suite::input::form::{Form, JOIN, SPLIT_ZIP, TAR_BLOCK_BYTES};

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
    let mut entries = Vec::new();
    let reason = match add_members(path, &is_wanted, &mut entries) {
        Ok(is_archive) => return is_archive.then_some(entries),
        // The system's trouble, such as too many open files, is not the archive's fault.
        Err(error) if is_systems(&error) => error.to_string(),
        Err(error) if error.kind() == ErrorKind::Unsupported => error.to_string(),
        Err(error) => format!("the archive is damaged: {}", printable(error.to_string())),
    };
    entries.push((PathBuf::new(), Err(reason)));
    Some(entries)
}

/// Seeking to an absurd offset fails with a code of the system's too, but the file gave the offset.
fn is_systems(error: &io::Error) -> bool {
    error.raw_os_error().is_some() && error.kind() != ErrorKind::InvalidInput
}

/// Returns whether the file is an archive.
fn add_members(
    path: &Path,
    is_wanted: &dyn Fn(&Path) -> bool,
    entries: &mut Vec<ListedMember>,
) -> io::Result<bool> {
    let is_named_tar = has_extension(&unpacked_name(path), &["tar", "tgz"]);
    let form = |mut stream: Stream<'_>| {
        let mut start = [0; 2 * TAR_BLOCK_BYTES];
        let (length, _) = fill(&mut stream, &mut start);
        // An empty tar is nothing but the two blank blocks that end every tar.
        let is_blank = length == start.len() && start.iter().all(|&byte| byte == 0);
        let is_cut_to_nothing = length == 0 && is_named_tar;
        if is_blank || is_cut_to_nothing { Form::Tar } else { Form::of(&start[..length]) }
    };
    let open = || File::open(path).map(Box::new);
    let holds_tar =
        |file: Stream<'_>| unpack(file).is_ok_and(|(_, inner)| form(inner) == Form::Tar);
    let outer_form = form(open()?);
    let is_packed = matches!(outer_form, Form::Gzip | Form::Zstd) && holds_tar(open()?);
    if outer_form == Form::Tar || is_packed {
        tar_listing::list(path.into(), is_packed, is_wanted, entries)?;
    } else if has_extension(path, &["zip"]) && zip_listing::is_last_part(&mut *open()?) {
        return Err(io::Error::new(ErrorKind::Unsupported, unsupported(SPLIT_ZIP, JOIN)));
    } else if outer_form == Form::Zip {
        zip_listing::list(path.into(), is_wanted, entries)?;
    } else {
        return Ok(false);
    }
    Ok(true)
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
