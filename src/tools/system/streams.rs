//! Standard streams, pipes and reads at an offset.

use std::fs::File;
use std::io;
use std::time::Duration;

/// A standard stream as a file, without the standard library's buffer and lock.
#[cfg(unix)]
pub fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// A standard stream as a file, without the standard library's buffer and lock.
#[cfg(windows)]
pub fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// Whether a read would return at once, after waiting for at most `wait`.
#[cfg(unix)]
pub fn is_ready(file: &File, wait: Option<Duration>) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let timeout = wait.and_then(|wait| Timespec::try_from(wait).ok());
    poll(&mut [PollFd::new(file, PollFlags::IN)], timeout.as_ref()).is_ok_and(|ready| ready > 0)
}

#[cfg(not(unix))]
pub fn is_ready(file: &File, _wait: Option<Duration>) -> bool {
    !io::IsTerminal::is_terminal(file)
}

/// Asks for a larger pipe, which means fewer switches between its writer and its reader.
#[cfg(target_os = "linux")]
pub fn enlarge_pipe(file: &File) {
    let _ = rustix::pipe::fcntl_setpipe_size(file, 1 << 20);
}

#[cfg(not(target_os = "linux"))]
pub fn enlarge_pipe(_file: &File) {}

/// Reads at an offset. Only on Unix does that leave the file's position alone.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_at(file, buffer, offset);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, buffer, offset);
}
