//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, SpooledTempFile, TempPath};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::files::source::shown;
use crate::sys::permissions::copy_owner;
use crate::sys::signals::Deferral;

const MAX_BYTES_IN_MEMORY: usize = 1 << 20;

/// Until it is committed the contents have no name, so even a killed run leaves nothing behind.
pub struct AtomicFile {
    path: PathBuf,
    contents: SpooledTempFile,
}

pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Box<Diagnostic> {
    move |error| {
        let message = format!("cannot write the file: {error}");
        Diagnostic::error(message).within(shown(path)).into()
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where symbolic links lead, even if no file is there yet. It gives up where Linux does.
pub fn past_links(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default()
}

impl AtomicFile {
    pub(super) fn new(path: &Path) -> Self {
        let folder =
            if is_special(path) { std::env::temp_dir() } else { folder_of(path).to_owned() };
        Self {
            path: path.to_owned(),
            contents: SpooledTempFile::new_in(MAX_BYTES_IN_MEMORY, folder),
        }
    }

    pub fn with(mut self, contents: &[u8]) -> Fallible<Self> {
        self.append(contents).map(|()| self)
    }

    pub fn append(&mut self, bytes: &[u8]) -> Fallible {
        self.contents.write_all(bytes).map_err(cannot_write(&self.path))
    }

    pub fn commit(self) -> Fallible {
        Self::commit_together([self])
    }

    /// Writes all the files before any gets its name, and puts off signals until all have theirs.
    pub fn commit_together(files: impl IntoIterator<Item = Self>) -> Fallible {
        // Writing to a pipe can wait for ever, and leaves nothing to clean up.
        let (special, ordinary): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| is_special(&file.path));
        for mut file in special {
            let target = File::options().append(true).open(&file.path);
            target
                .and_then(|mut target| file.copy_to(&mut target))
                .map_err(cannot_write(&file.path))?;
        }
        let _deferral = Deferral::start();
        let draft = |mut file: Self| file.draft().map_err(cannot_write(&file.path));
        for (draft, path) in ordinary.into_iter().map(draft).collect::<Fallible<Vec<_>>>()? {
            draft.persist(&path).map_err(|failure| cannot_write(&path)(failure.error))?;
        }
        Ok(())
    }

    fn copy_to(&mut self, target: &mut File) -> io::Result<()> {
        self.contents.rewind()?;
        io::copy(&mut self.contents, target).map(drop)
    }

    /// The contents under a temporary name, and the name that they are to have.
    fn draft(&mut self) -> io::Result<(TempPath, PathBuf)> {
        // A link is written through, not replaced.
        let path = past_links(&self.path);
        if path.is_symlink() {
            return Err(io::Error::other("it is a loop of symbolic links"));
        }
        let mut draft = Builder::new()
            .prefix(".twixt-")
            .make_in(folder_of(&path), |name| File::create_new(name))?;
        if let Ok(old) = path.metadata() {
            copy_owner(&old, draft.as_file());
            draft.as_file().set_permissions(old.permissions())?;
        }
        self.copy_to(draft.as_file_mut())?;
        Ok((draft.into_temp_path(), path))
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.contents.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.contents.flush()
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.contents.seek(to)
    }
}

/// A device or a pipe, which must not be replaced. So is whatever `/dev/stdout` and its like lead to.
pub fn is_special(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|special| path.starts_with(special))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}
