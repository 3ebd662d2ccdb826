//! The owners and the run bits of files.

use std::fs::{File, Metadata};

/// Gives `file` the owner of `model`. Only root can give a file away, so a failure is ignored.
#[cfg(unix)]
pub fn copy_owner(model: &Metadata, file: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, Some(model.uid()), Some(model.gid()));
}

#[cfg(not(unix))]
pub fn copy_owner(_model: &Metadata, _file: &File) {}
