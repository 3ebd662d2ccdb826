//! The owners and the executable bits of files.

use std::fs::{File, Metadata};

/// Gives `file` the owner of `model`. Only root can give a file away, so a failure is ignored.
#[cfg(unix)]
pub fn copy_owner(model: &Metadata, file: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, Some(model.uid()), Some(model.gid()));
}

#[cfg(not(unix))]
pub fn copy_owner(_model: &Metadata, _file: &File) {}

#[cfg(unix)]
pub fn is_executable(path: &std::path::Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Lets whoever may read a file run it too. Other systems have no executable bits.
pub fn make_executable(path: &std::path::Path) -> std::io::Result<()> {
    let permissions = path.metadata()?.permissions();
    #[cfg(unix)]
    let permissions = {
        use std::os::unix::fs::PermissionsExt;
        std::fs::Permissions::from_mode(permissions.mode() | (permissions.mode() & 0o444) >> 2)
    };
    std::fs::set_permissions(path, permissions)
}
