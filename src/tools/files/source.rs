//! One input: a file, a member of an archive, or standard input.

use std::fs::{File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use std::{fmt, io};

use super::archive::Member;
use super::names::shown;
use super::pipe::{ReportPauses, USUAL_PATIENCE};
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::suite::input::Stream;
use crate::suite::input::decode::{IgnorePauses, decode};
use crate::tools::system::file_id::FileId;
use crate::tools::system::streams::duplicate;

pub struct Source {
    path: PathBuf,
    origin: Origin,
    /// Kept, since asking twice would slow a folder of small files by a tenth.
    metadata: OnceLock<Option<Metadata>>,
}

pub enum Origin {
    Stdin,
    File,
    Member(Member),
    /// Known to be unreadable, for this reason. It is refused when its turn comes.
    Refused(String),
}

impl Source {
    pub fn new(path: PathBuf, origin: Origin) -> Self {
        Self { path, origin, metadata: OnceLock::new() }
    }

    /// `-` is standard input.
    pub fn named(path: &Path) -> Self {
        match path.as_os_str() == "-" {
            true => Self::new("<stdin>".into(), Origin::Stdin),
            false => Self::new(path.into(), Origin::File),
        }
    }

    pub fn is_stdin(&self) -> bool {
        matches!(self.origin, Origin::Stdin)
    }

    /// For a member, this is the archive's path and then the member's name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path, unless this is standard input or lies in an archive.
    pub fn own_path(&self) -> Option<&Path> {
        matches!(self.origin, Origin::File | Origin::Refused(_)).then_some(&self.path)
    }

    /// The open file, unless this lies in an archive or cannot be read.
    pub fn file(&self) -> Option<io::Result<File>> {
        match self.origin {
            Origin::Stdin => Some(duplicate(io::stdin())),
            Origin::File => Some(File::open(&self.path)),
            _ => None,
        }
    }

    /// The bytes as they are stored. Reading them may report a [pause](crate::suite::input::pause::pause).
    pub fn bytes(&self) -> io::Result<Stream<'static>> {
        match &self.origin {
            Origin::Member(member) => member.open(),
            Origin::Refused(reason) => Err(io::Error::other(reason.clone())),
            Origin::Stdin => duplicate(io::stdin()).map(bytes_of),
            Origin::File => File::open(&self.path).map(bytes_of),
        }
    }

    /// The decoded text. Reading it may report a pause too.
    pub fn text(&self) -> io::Result<Stream<'static>> {
        decode(self.bytes()?)
    }

    /// All the decoded text of an input that is held in memory. `what` names such an input in the error
    /// for one that is too long.
    pub fn whole_text(&self, most_mebibytes: u64, what: &str) -> Fallible<Vec<u8>> {
        let mut text = Vec::new();
        let read =
            |stream| IgnorePauses(stream).take((most_mebibytes << 20) + 1).read_to_end(&mut text);
        let error = match self.text().and_then(read) {
            Ok(length) if length as u64 <= most_mebibytes << 20 => return Ok(text),
            Ok(_) => Diagnostic::error(format!("{what} may have {most_mebibytes} MiB")),
            Err(error) => Diagnostic::unreadable(error),
        };
        Err(error.within(self).into())
    }

    /// As [`Self::text`], for a writer who may wait for the answer to each line.
    pub fn prompt_text(&self) -> io::Result<Stream<'static>> {
        match self.file() {
            Some(file) => decode(with_pauses(file?, Duration::from_micros(200))),
            None => self.text(),
        }
    }

    pub(super) fn metadata(&self) -> Option<&Metadata> {
        let ask = || match &self.origin {
            Origin::Stdin => duplicate(io::stdin()).and_then(|file| file.metadata()).ok(),
            Origin::Member(member) => member.archive().metadata().ok(),
            _ => self.path.metadata().ok(),
        };
        self.metadata.get_or_init(ask).as_ref()
    }

    /// Whether an ordinary file has been replaced or written to since it was first looked at.
    pub fn has_changed(&self) -> bool {
        let version =
            |file: &Metadata| (FileId::new(&self.path, file), file.len(), file.modified().ok());
        let before = self.metadata().filter(|file| file.is_file()).map(version);
        before.is_some() && before != self.path.metadata().ok().as_ref().map(version)
    }

    /// The size in bytes, if this is an ordinary file with a name or a member of an archive.
    pub fn size(&self) -> Option<u64> {
        match &self.origin {
            Origin::Member(member) => Some(member.size),
            Origin::File => self.metadata().filter(|file| file.is_file()).map(Metadata::len),
            _ => None,
        }
    }

    /// The path of the archive that holds this input, or else its own.
    pub fn stored_in(&self) -> &Path {
        match &self.origin {
            Origin::Member(member) => member.archive(),
            Origin::Stdin => "-".as_ref(),
            _ => &self.path,
        }
    }

    /// The ordinary file that holds this input, if one does.
    pub fn file_id(&self) -> Option<FileId> {
        FileId::new(self.stored_in(), self.metadata().filter(|file| file.is_file())?)
    }

    /// The name exactly, for output that has its own escaping.
    pub fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&shown(&self.path))
    }
}

pub fn bytes_of(file: File) -> Stream<'static> {
    with_pauses(file, USUAL_PATIENCE)
}

/// A console on Windows has no metadata, and is read as a pipe is.
fn with_pauses(file: File, patience: Duration) -> Stream<'static> {
    let is_ordinary = file.metadata().is_ok_and(|metadata| metadata.is_file());
    if is_ordinary { Box::new(file) } else { Box::new(ReportPauses::new(file, patience)) }
}
