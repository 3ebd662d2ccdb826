//! Lists zip and tar archives, and reads their members.

mod compressed_tar;
mod member;
mod tar_listing;
mod zip_listing;

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use self::compressed_tar::is_systems;
use self::member::ListedMember;
pub use self::member::Member;
pub use self::zip_listing::member_name;
use super::names::{has_extension, is_hidden, uncompressed_name};
use crate::common::characters::printable;
use crate::suite::input::Stream;
use crate::suite::input::decode::{decompressed, fill, unsupported};
use crate::suite::input::file_format::{FileFormat, JOIN, SPLIT_ZIP, TAR_BLOCK_BYTES};

/// The members with wanted names, or `None` if the file is no archive.
pub fn list(path: &Path, mut is_wanted: impl FnMut(&Path) -> bool) -> Option<Vec<ListedMember>> {
    let mut entries = Vec::new();
    let reason = match add_members(path, &mut is_wanted, &mut entries) {
        Ok(is_archive) => return is_archive.then_some(entries),
        // The system's trouble, such as too many open files, is not the archive's fault.
        Err(error) if is_systems(&error) => error.to_string(),
        Err(error) if error.kind() == ErrorKind::Unsupported => error.to_string(),
        Err(error) => format!("the archive is damaged: {}", printable(error.to_string())),
    };
    entries.push((PathBuf::new(), Err(reason)));
    Some(entries)
}

/// The archive's path, and then the name of the one folder that holds all its members, if one does.
/// Hidden files at the top, such as a Mac adds, do not count. It is `None` if this is no archive.
pub fn top_folder(path: &Path) -> Option<PathBuf> {
    let mut tops = HashSet::new();
    let note_top = |name: &Path| {
        let mut parts = name.iter().map(PathBuf::from);
        if let Some(first) = parts.next().filter(|first| !is_hidden(first)) {
            tops.insert(parts.next().map(|_| first));
        }
        false
    };
    // Opening a FIFO would take bytes that its reader needs.
    path.is_file().then(|| list(path, note_top))??;
    Some(match &Vec::from_iter(tops)[..] {
        [Some(top)] => path.join(top),
        _ => path.to_owned(),
    })
}

/// Returns whether the file is an archive.
fn add_members(
    path: &Path,
    is_wanted: &mut dyn FnMut(&Path) -> bool,
    entries: &mut Vec<ListedMember>,
) -> io::Result<bool> {
    let is_named_tar = has_extension(&uncompressed_name(path), &["tar", "tgz"]);
    let form = |mut stream: Stream<'_>| {
        let mut start = [0; 2 * TAR_BLOCK_BYTES];
        let (length, _) = fill(&mut stream, &mut start);
        // An empty tar is nothing but the two blank blocks that end every tar.
        let is_blank = length == start.len() && start.iter().all(|&byte| byte == 0);
        let is_cut_to_nothing = length == 0 && is_named_tar;
        if is_blank || is_cut_to_nothing {
            FileFormat::Tar
        } else {
            FileFormat::of(&start[..length])
        }
    };
    let open = || File::open(path).map(Box::new);
    let holds_tar = |file: Stream<'_>| {
        decompressed(file).is_ok_and(|(_, inner)| form(inner) == FileFormat::Tar)
    };
    let outer_form = form(open()?);
    let is_compressed =
        matches!(outer_form, FileFormat::Gzip | FileFormat::Zstd) && holds_tar(open()?);
    if outer_form == FileFormat::Tar || is_compressed {
        tar_listing::list(path.into(), is_compressed, is_wanted, entries)?;
    } else if has_extension(path, &["zip"]) && zip_listing::is_last_part(&mut *open()?) {
        return Err(io::Error::new(ErrorKind::Unsupported, unsupported(SPLIT_ZIP, JOIN)));
    } else if outer_form == FileFormat::Zip {
        zip_listing::list(path.into(), is_wanted, entries)?;
    } else {
        return Ok(false);
    }
    Ok(true)
}
