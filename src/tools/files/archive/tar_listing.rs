//! The members of a tar, as they would be after unpacking it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::compressed_tar::CompressedTar;
use super::member::{ListedMember, Member, Storage, safe_name};
use crate::suite::input::Stream;
use crate::suite::input::decode::decompressed;
use crate::suite::input::file_format::TAR_BLOCK_BYTES;

/// A chain of more links than this is taken for a loop, as Linux takes it.
const MAX_LINKS: usize = 40;
/// Where a header has its type, and the type of the label that `tar -V` puts first.
const TYPE_AT: usize = 156;
const LABEL: u8 = b'V';

#[derive(Clone)]
enum TarEntry {
    /// `place` is in the decompressed archive.
    File {
        place: Range<u64>,
        is_executable: bool,
    },
    /// The name that it leads to, from the archive's root.
    SymbolicLink(PathBuf),
    Unreadable(&'static str),
}

const CUT_SHORT: &str = "it was cut short, since it lacks the blank blocks that end a tar";
const LEADS_NOWHERE: &str = "it is a link that leads to no file in the archive";

pub fn list(
    archive: Arc<Path>,
    is_compressed: bool,
    is_wanted: &mut dyn FnMut(&Path) -> bool,
    members: &mut Vec<ListedMember>,
) -> io::Result<()> {
    let file = Box::new(File::open(&archive)?);
    let mut entries = BTreeMap::new();
    let listed =
        read_entries(if is_compressed { decompressed(file)?.1 } else { file }, &mut entries);

    let mut files = Vec::new();
    for (name, entry) in entries.iter().filter(|(name, _)| is_wanted(name.as_ref())) {
        let follow = |entry: &&TarEntry| match entry {
            TarEntry::SymbolicLink(target) => entries.get(target.as_os_str()),
            _ => None,
        };
        match std::iter::successors(Some(entry), follow).take(MAX_LINKS).last() {
            Some(TarEntry::File { place, is_executable }) => {
                files.push((name, place.clone(), *is_executable))
            }
            Some(&TarEntry::Unreadable(cause)) => members.push((name.into(), Err(cause.into()))),
            _ => members.push((name.into(), Err(LEADS_NOWHERE.into()))),
        }
    }
    let tar = Arc::new(CompressedTar::new(
        archive.clone(),
        files.iter().map(|(_, place, _)| place.clone()).collect(),
    ));
    for (name, Range { start, end }, is_executable) in files {
        let storage = match is_compressed {
            true => Storage::CompressedTar { tar: tar.clone(), offset: start },
            false => Storage::Tar { offset: start },
        };
        members.push((
            name.into(),
            Ok(Member { archive: archive.clone(), size: end - start, is_executable, storage }),
        ));
    }
    listed
}

/// A later entry replaces an earlier one of the same name, which is how `tar -u` updates a file.
fn read_entries(stream: Stream<'_>, entries: &mut BTreeMap<OsString, TarEntry>) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    // A label has no size, without which the library refuses a header.
    let label_bytes =
        if stream.fill_buf()?.get(TYPE_AT) == Some(&LABEL) { TAR_BLOCK_BYTES } else { 0 };
    stream.consume(label_bytes);
    let mut tar = tar::Archive::new(NotesEnd { inner: stream, has_ended: false });
    for entry in tar.entries()? {
        let entry = entry?;
        let name = safe_name(&entry.path()?);
        let target = entry.link_name()?.unwrap_or_default();
        let start = label_bytes as u64 + entry.raw_file_position();
        let found = match entry.header().entry_type() {
            kind if kind.is_dir() || entry.path_bytes().ends_with(b"/") => continue,
            // `git archive` notes its commit in a header of this kind.
            kind if kind.is_pax_global_extensions() => continue,
            kind if kind.is_file() || kind.is_contiguous() => {
                let is_executable = entry.header().mode().is_ok_and(|mode| mode & 0o111 != 0);
                Some(TarEntry::File {
                    place: start..start.saturating_add(entry.size()),
                    is_executable,
                })
            }
            // A hard link shares what its target held at the time.
            kind if kind.is_hard_link() => entries.get(safe_name(&target).as_os_str()).cloned(),
            kind if kind.is_symlink() => within_archive(&name, &target).map(TarEntry::SymbolicLink),
            _ => {
                Some(TarEntry::Unreadable("it is a special file, which is not read in an archive"))
            }
        };
        entries.insert(name.into(), found.unwrap_or(TarEntry::Unreadable(LEADS_NOWHERE)));
    }
    // The library stops at a blank block, and takes the end of the file for one.
    let rest = tar.into_inner();
    if rest.has_ended {
        return Err(io::Error::other(CUT_SHORT));
    }
    // Reading to the end also reaches the checksum of a compressed tar.
    match rest.inner.bytes().find(|byte| !matches!(byte, Ok(0))).transpose()? {
        Some(_) => Err(io::Error::other("more follows its end, such as a second tar")),
        None => Ok(()),
    }
}

/// Without this, a tar that is cut between two members would lose the rest unnoticed.
struct NotesEnd<R> {
    inner: R,
    has_ended: bool,
}

impl<R: Read> Read for NotesEnd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.has_ended |= length == 0 && !buffer.is_empty();
        Ok(length)
    }
}

/// The name that a symbolic link leads to, unless the way there leaves the archive.
fn within_archive(link: &Path, target: &Path) -> Option<PathBuf> {
    let mut name = link.parent()?.to_owned();
    for part in target.components() {
        match part {
            Component::Normal(part) => name.push(part),
            Component::CurDir => {}
            Component::ParentDir if name.pop() => {}
            _ => return None,
        }
    }
    Some(name)
}
