//! Lets one process at a time write tests in a folder.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::path::Path;

use super::spooled_file::{cannot_write, is_special};
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::tools::files::names::{folder_of, past_links, shown};
use crate::tools::system::file_id::FileId;
use crate::tools::system::signals::Deferral;

/// Tells the user something at once, while the work goes on.
pub type Warn = fn(&Diagnostic);

/// An advisory lock on some folders, from the first look at their files to the last rename.
///
/// The lock is on the folder itself, so there is no lock file for a killed process to leave. A
/// folder that the system cannot lock, as on Windows, is written without one.
pub struct WriteLock {
    folders: Vec<(FileId, File)>,
}

impl WriteLock {
    /// Locks the folders that these files are in, and those that their links lead to.
    pub fn for_files(paths: &[&Path], warn: Warn) -> Fallible<Self> {
        let files = paths.iter().filter(|path| !path.as_os_str().is_empty() && !is_special(path));
        let names = Vec::from_iter(files.flat_map(|path| [path.to_path_buf(), past_links(path)]));
        Self::for_folders(names.iter().map(|name| folder_of(name)), warn)
    }

    /// Waits until no other process has any of the folders, or until a signal comes.
    pub fn for_folders<'a>(
        paths: impl IntoIterator<Item = &'a Path>,
        warn: Warn,
    ) -> Fallible<Self> {
        let open = |path: &'a Path| {
            let folder = path.is_dir().then(|| File::open(path).ok())??;
            Some((FileId::new(path, &folder.metadata().ok()?)?, (path, folder)))
        };
        let mut folders = Vec::new();
        // Every process takes its locks in this one order, so no two wait for each other.
        for (id, (path, mut folder)) in BTreeMap::from_iter(paths.into_iter().filter_map(open)) {
            if let Err(TryLockError::WouldBlock) = folder.try_lock() {
                let message = "waiting for another process that writes to this folder";
                warn(&Diagnostic::warning(message).within(shown(path)));
                let wait = move || folder.lock().map(|()| folder);
                folder = Deferral::start().unless_interrupted(wait).map_err(cannot_write(path))?;
            }
            folders.push((id, folder));
        }
        Ok(Self { folders })
    }

    /// Whether a locked folder has lost its name, because the writer before this one failed and
    /// removed the folder that it had made.
    pub fn has_lost(&self, path: &Path) -> bool {
        let current = FileId::of(path);
        current.is_none() || self.folders.iter().any(|(id, _)| Some(id) != current.as_ref())
    }
}
