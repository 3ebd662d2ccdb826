//! A temporary folder that is removed even if a solver has locked parts of it.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub struct TemporaryFolder(PathBuf);

impl TemporaryFolder {
    pub fn create(prefix: &str, parent: &Path) -> io::Result<Self> {
        Ok(Self(tempfile::TempDir::with_prefix_in(prefix, parent)?.keep()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        if fs::remove_dir_all(&self.0).is_ok() {
            return;
        }
        // A folder must be opened up before it can be listed. Links are not followed.
        let mut folders = vec![self.0.clone()];
        while let Some(folder) = folders.pop() {
            let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let subfolders =
                entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            folders.extend(subfolders.map(|entry| entry.path()));
        }
        let _ = fs::remove_dir_all(&self.0);
    }
}
