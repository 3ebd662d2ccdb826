//! Files, folders and standard input.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::characters::printable;
use super::decode::{Stream, decode};
use super::pause::ReportPauses;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Stdin,
    File(PathBuf),
}

/// What a folder stands for.
#[derive(Clone, Copy)]
pub struct FolderRule(pub &'static [&'static str]);

pub const SUITES: FolderRule = FolderRule(&["in"]);

impl Source {
    /// `-` is standard input.
    pub fn named(path: &Path) -> Self {
        if path.as_os_str() == "-" { Self::Stdin } else { Self::File(path.to_owned()) }
    }

    /// The sources that a command line names. None means standard input, and a folder means its
    /// files with the rule's extensions, compressed or not, in sorted order. A folder that has none
    /// or cannot be listed stays, and is refused when its turn comes.
    pub fn expand(paths: &[PathBuf], rule: FolderRule) -> Vec<Self> {
        if paths.is_empty() {
            return vec![Self::Stdin];
        }
        let mut sources = Vec::new();
        for path in paths {
            match (Self::named(path), list(path, rule)) {
                (Self::File(_), Ok(files)) if !files.is_empty() => {
                    sources.extend(files.into_iter().map(Self::File));
                }
                (source, _) => sources.push(source),
            }
        }
        sources
    }

    pub fn open(&self) -> io::Result<File> {
        match self {
            Self::File(path) if path.is_dir() => Err(io::Error::new(
                ErrorKind::IsADirectory,
                "it is a folder, and has no files with a name that this command looks for",
            )),
            _ => self.open_file(),
        }
    }

    /// As [`Self::open`], for a source that is known not to be a folder.
    pub fn open_file(&self) -> io::Result<File> {
        match self {
            Self::Stdin => duplicate(io::stdin()),
            Self::File(path) => File::open(path),
        }
    }

    /// The size in bytes, if this is an ordinary file with a name.
    pub fn size(&self) -> Option<u64> {
        let Self::File(path) = self else { return None };
        fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len())
    }

    /// The decoded text. Reading it may report a [pause](super::pause::pause).
    pub fn text(&self) -> io::Result<Stream<'static>> {
        text_of(self.open()?)
    }

    /// The name exactly, for output that has its own escaping.
    pub fn name(&self) -> String {
        match self {
            Self::Stdin => "<stdin>".to_owned(),
            Self::File(path) => path.to_string_lossy().into_owned(),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&printable(self.name()))
    }
}

/// A standard stream as a file, without the standard library's buffer and lock.
#[cfg(unix)]
pub fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
pub fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

pub fn text_of(file: File) -> io::Result<Stream<'static>> {
    if file.metadata()?.is_file() { decode(file) } else { decode(ReportPauses::new(file)) }
}

/// `path` without a last `.gz` or `.zst`.
pub fn unpacked_name(path: &Path) -> PathBuf {
    if has_extension(path, &["gz", "zst", "zstd"]) {
        path.with_extension("")
    } else {
        path.to_owned()
    }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

fn list(folder: &Path, rule: FolderRule) -> io::Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        if has_extension(&unpacked_name(name.as_ref()), rule.0) && !entry.file_type()?.is_dir() {
            names.push(name);
        }
    }
    names.sort_unstable();
    Ok(names.into_iter().map(|name| folder.join(name)).collect())
}
