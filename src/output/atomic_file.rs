//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, SpooledTempFile};

use crate::input::diagnostic::{Diagnostic, Fallible};
use crate::input::source::Source;

const MAX_BYTES_IN_MEMORY: usize = 1 << 20;

/// Until it is committed the contents have no name, so even a killed run leaves nothing behind.
pub struct AtomicFile {
    path: PathBuf,
    contents: SpooledTempFile,
}

pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Box<Diagnostic> {
    move |error| {
        let message = format!("cannot write the file: {error}");
        Diagnostic::error(message).within(Source::File(path.into())).into()
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl AtomicFile {
    pub fn new(path: &Path) -> Self {
        let folder =
            if is_special(path) { std::env::temp_dir() } else { folder_of(path).to_owned() };
        Self {
            path: path.to_owned(),
            contents: SpooledTempFile::new_in(MAX_BYTES_IN_MEMORY, folder),
        }
    }

    pub fn write(path: &Path, contents: &[u8]) -> Fallible {
        let mut file = Self::new(path);
        file.append(contents)?;
        file.commit()
    }

    pub fn append(&mut self, bytes: &[u8]) -> Fallible {
        self.contents.write_all(bytes).map_err(cannot_write(&self.path))
    }

    pub fn commit(mut self) -> Fallible {
        self.put_in_place().map_err(cannot_write(&self.path))
    }

    fn put_in_place(&mut self) -> io::Result<()> {
        self.contents.rewind()?;
        if is_special(&self.path) {
            return io::copy(
                &mut self.contents,
                &mut File::options().append(true).open(&self.path)?,
            )
            .map(drop);
        }
        // A link is written through, not replaced.
        let path =
            if self.path.is_symlink() { fs::canonicalize(&self.path)? } else { self.path.clone() };
        let mut draft = Builder::new()
            .prefix(".twixt-")
            .make_in(folder_of(&path), |name| File::create_new(name))?;
        io::copy(&mut self.contents, draft.as_file_mut())?;
        draft.persist(path)?;
        Ok(())
    }
}

/// A device or a pipe, which must not be replaced. So is whatever `/dev/stdout` and its like lead to.
fn is_special(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|special| path.starts_with(special))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}
