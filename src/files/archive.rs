//! Lists zip and tar archives, and reads their members without unpacking them to disk.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use flate2::Crc;
use flate2::read::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use super::packed_tar::PackedTar;
use crate::input::decode::{Stream, fill, unpack};
use crate::input::form::Form;

const TAR_MAGIC: Range<usize> = 257..262;

pub struct Member {
    archive: Arc<Path>,
    /// After unpacking.
    pub size: u64,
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
    let head = |mut stream: Stream<'_>| {
        let mut bytes = [0; TAR_MAGIC.end];
        let _ = fill(&mut stream, &mut bytes);
        bytes
    };
    let is_tar = |head: [u8; TAR_MAGIC.end]| head[TAR_MAGIC] == *b"ustar";
    let open = || File::open(path).ok().map(Box::new);
    let (start, mut entries) = (head(open()?), Vec::new());
    let listed = match Form::of(&start) {
        _ if is_tar(start) => list_tar(path.into(), false, is_wanted, &mut entries),
        Form::Zip => list_zip(path.into(), is_wanted, &mut entries),
        Form::Gzip | Form::Zstd if is_tar(head(unpack(open()?).ok()?.1)) => {
            list_tar(path.into(), true, is_wanted, &mut entries)
        }
        _ => return None,
    };
    entries.extend(
        listed.err().map(|error| (PathBuf::new(), Err(format!("the archive is damaged: {error}")))),
    );
    Some(entries)
}

/// The name is only ever shown, so `/` and `..` in it can do no harm. They are left out all the same.
fn relative(name: &Path) -> PathBuf {
    name.components().filter(|part| matches!(part, Component::Normal(_))).collect()
}

fn list_zip(
    archive: Arc<Path>,
    is_wanted: impl Fn(&Path) -> bool,
    entries: &mut Vec<ListedMember>,
) -> io::Result<()> {
    let mut zip = ZipArchive::new(BufReader::new(File::open(&archive)?))?;
    for index in 0..zip.len() {
        let file = zip.by_index_raw(index)?;
        let name = relative(String::from_utf8_lossy(file.name_raw()).replace('\\', "/").as_ref());
        if file.is_dir() || !is_wanted(&name) {
            continue;
        }
        let is_deflated = file.compression() == CompressionMethod::DEFLATE;
        let member = match file.data_start() {
            _ if file.encrypted() => Err("it is encrypted".into()),
            _ if file.is_symlink() => {
                Err("it is a link, which is not followed in an archive".into())
            }
            Some(start) if is_deflated || file.compression() == CompressionMethod::STORE => {
                let stored = start..start.saturating_add(file.compressed_size());
                let storage = Storage::Zip { stored, is_deflated, checksum: file.crc32() };
                Ok(Member { archive: archive.clone(), size: file.size(), storage })
            }
            _ => Err("it is packed by another method than deflate, which is not supported".into()),
        };
        entries.push((name, member));
    }
    Ok(())
}

fn list_tar(
    archive: Arc<Path>,
    is_packed: bool,
    is_wanted: impl Fn(&Path) -> bool,
    entries: &mut Vec<ListedMember>,
) -> io::Result<()> {
    let file = File::open(&archive)?;
    let mut tar = tar::Archive::new(if is_packed {
        unpack(Box::new(file))?.1
    } else {
        Box::new(BufReader::new(file))
    });
    let mut files = Vec::new();
    let listed = tar.entries()?.try_for_each(|entry| {
        let entry = entry?;
        let name = relative(&entry.path()?);
        let kind = entry.header().entry_type();
        if kind.is_file() && is_wanted(&name) {
            files.push((name, entry.raw_file_position(), entry.size()));
        } else if !kind.is_dir() && is_wanted(&name) {
            entries.push((
                name,
                Err("it is a link or a special file, which is not followed in an archive".into()),
            ));
        }
        Ok(())
    });
    // A checksum comes after the last member.
    let listed = listed.and_then(|()| io::copy(&mut tar.into_inner(), &mut io::sink()).map(drop));

    files.sort_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
    let places = files.iter().map(|&(_, offset, size)| offset..offset.saturating_add(size));
    let tar = Arc::new(PackedTar::new(archive.clone(), places.collect()));
    for (index, (name, offset, size)) in files.into_iter().enumerate() {
        let storage = if is_packed {
            Storage::PackedTar { tar: tar.clone(), index }
        } else {
            Storage::Tar { offset }
        };
        entries.push((name, Ok(Member { archive: archive.clone(), size, storage })));
    }
    listed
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
