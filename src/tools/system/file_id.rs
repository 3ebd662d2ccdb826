//! Tells whether two names lead to the same file.

use std::fs::Metadata;
use std::path::Path;

/// The device and the inode. Where the system has neither, the path with every link followed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(#[cfg(unix)] [u64; 2], #[cfg(not(unix))] std::path::PathBuf);

impl FileId {
    #[cfg(unix)]
    pub fn new(_path: &Path, metadata: &Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        Some(Self([metadata.dev(), metadata.ino()]))
    }

    #[cfg(not(unix))]
    pub fn new(path: &Path, _metadata: &Metadata) -> Option<Self> {
        path.canonicalize().ok().map(Self)
    }

    pub fn of(path: &Path) -> Option<Self> {
        Self::new(path, &path.metadata().ok()?)
    }
}
