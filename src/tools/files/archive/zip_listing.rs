//! The members of a zip, whose directory is checked against their own headers.
//!
//! The `zip` crate trusts the directory and keeps one member for each name, so a test could be lost unnoticed. The tests
//! `a_zips_directory_must_agree_with_its_members` and `no_member_hides_behind_another_or_behind_the_end_of_a_tar` show that.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zip::read::ZipFile;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::compressed_tar::is_systems;
use super::member::{ListedMember, Member, Storage, safe_name};

/// Where a kind of header has its name.
struct HeaderLayout {
    signature: &'static [u8],
    name_length_at: usize,
    name_at: usize,
}

const OWN_HEADER: HeaderLayout =
    HeaderLayout { signature: b"PK\x03\x04", name_length_at: 26, name_at: 30 };
const DIRECTORY_HEADER: HeaderLayout =
    HeaderLayout { signature: b"PK\x01\x02", name_length_at: 28, name_at: 46 };
/// A member's data may be followed by a data descriptor of one of these lengths.
const DATA_DESCRIPTOR_BYTES: [u64; 5] = [0, 12, 16, 20, 24];

impl HeaderLayout {
    /// The name in such a header at `offset`, if one is there.
    fn name(&self, file: &mut BufReader<File>, offset: u64) -> io::Result<Option<Vec<u8>>> {
        match self.read_name(file, offset) {
            Err(error) if is_systems(&error) => Err(error),
            name => Ok(name.ok()),
        }
    }

    fn read_name(&self, file: &mut BufReader<File>, offset: u64) -> io::Result<Vec<u8>> {
        // A relative seek keeps what is buffered.
        let offset = i64::try_from(offset).map_err(io::Error::other)?;
        let distance = offset - file.stream_position()? as i64;
        let mut header = vec![0; self.name_at];
        file.seek_relative(distance)?;
        file.read_exact(&mut header)?;
        if !header.starts_with(self.signature) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let length = [header[self.name_length_at], header[self.name_length_at + 1]];
        let mut name = vec![0; u16::from_le_bytes(length).into()];
        file.read_exact(&mut name)?;
        Ok(name.into_iter().map(|byte| if byte == b'\\' { b'/' } else { byte }).collect())
    }
}

/// The library's own conversion hides the code of an error that came from the system.
fn true_cause(error: ZipError) -> io::Error {
    match error {
        ZipError::Io(error) => error,
        other => io::Error::other(other),
    }
}

pub fn list(
    archive: Arc<Path>,
    is_wanted: &mut dyn FnMut(&Path) -> bool,
    entries: &mut Vec<ListedMember>,
) -> io::Result<()> {
    let open = || File::open(&archive).map(BufReader::new);
    let mut zip = ZipArchive::new(open()?).map_err(true_cause)?;
    let mut directory = open()?;
    let mut members = open()?;
    let mut names = HashSet::new();
    // The library keeps only the last of two members with one name, so each member that is stored
    // must be found among the offsets that it lists.
    let mut listed = HashSet::new();
    let mut stored = Vec::from_iter(OWN_HEADER.name(&mut members, 0)?.map(|name| (0, name)));
    let mut disputed = None;
    for index in 0..zip.len() {
        let file = zip.by_index_raw(index).map_err(true_cause)?;
        let listed_name = DIRECTORY_HEADER.name(&mut directory, file.central_header_start())?;
        let own_name = OWN_HEADER.name(&mut members, file.header_start())?;
        if own_name.is_none() || own_name != listed_name {
            disputed.get_or_insert(own_name.unwrap_or_else(|| file.name_raw().into()));
            continue;
        }
        listed.insert(file.header_start());
        let data =
            file.data_start().map(|start| start..start.saturating_add(file.compressed_size()));
        let end = data.as_ref().map_or(u64::MAX, |data| data.end);
        for offset in DATA_DESCRIPTOR_BYTES.map(|gap| end.saturating_add(gap)) {
            if let Some(name) = OWN_HEADER.name(&mut members, offset)? {
                stored.push((offset, name));
                break;
            }
        }

        let name = member_name(&file)?;
        if !file.is_dir() && !names.insert(name.clone()) {
            return Err(two_members(&name.to_string_lossy()));
        } else if file.is_dir() || !is_wanted(&name) {
            continue;
        }
        let is_deflated = file.compression() == CompressionMethod::DEFLATE;
        let member = match data {
            _ if file.encrypted() => Err("it is encrypted".into()),
            _ if file.is_symlink() => Err("it is a link, which is not followed in a zip".into()),
            Some(stored) if is_deflated || file.compression() == CompressionMethod::STORE => {
                let storage = Storage::Zip { stored, is_deflated, checksum: file.crc32() };
                let is_executable = file.unix_mode().is_some_and(|mode| mode & 0o111 != 0);
                Ok(Member { archive: archive.clone(), size: file.size(), is_executable, storage })
            }
            _ => {
                Err("it is compressed by another method than deflate, which is not supported"
                    .into())
            }
        };
        entries.push((name, member));
    }
    let unlisted =
        stored.into_iter().find(|(at, name)| !listed.contains(at) && !name.ends_with(b"/"));
    let Some(name) = disputed.or(unlisted.map(|(_, name)| name)) else { return Ok(()) };
    let name = String::from_utf8_lossy(&name);
    Err(match names.contains(&safe_name(name.as_ref().as_ref())) {
        true => two_members(&name),
        false => io::Error::other(format!("its directory disagrees with the member `{name:.100}`")),
    })
}

/// Many programs write UTF-8 without saying so. Any other name is in code page 437.
pub fn member_name(file: &ZipFile<'_, impl Read>) -> io::Result<PathBuf> {
    let name = str::from_utf8(file.name_raw()).map(Into::into).or_else(|_| file.name())?;
    Ok(safe_name(name.replace('\\', "/").as_ref()))
}

fn two_members(name: &str) -> io::Error {
    io::Error::other(format!("it has two members named `{name:.100}`"))
}

/// Whether the record that ends a zip gives a number other than 0 for this part of it. Only a
/// comment can follow that record.
pub fn is_last_part(file: &mut File) -> bool {
    const END_BYTES: u64 = 22 + u16::MAX as u64;
    let start = file.metadata().map_or(0, |file| file.len().saturating_sub(END_BYTES));
    let mut end = Vec::new();
    let _ = file.seek(SeekFrom::Start(start)).and_then(|_| file.read_to_end(&mut end));
    let record = memchr::memmem::rfind(&end, b"PK\x05\x06");
    // All ones stands for a number that is kept in another record.
    record
        .and_then(|at| end.get(at + 4..at + 6))
        .is_some_and(|part| part != [0; 2] && part != [0xFF; 2])
}
