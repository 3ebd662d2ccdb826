//! All of the crate's `unsafe` code: a question about signals that no safe library asks.

#![allow(unsafe_code)]

#[cfg(unix)]
use nix::libc;

/// Whether whoever started this process, such as `nohup`, chose to ignore the signal.
#[cfg(unix)]
pub fn is_ignored(signal: i32) -> bool {
    // SAFETY: `sigaction` is plain data, for which all zeros is a value. With no new action, the
    // call changes nothing and only writes the current one to `current`.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
pub fn is_ignored(_signal: i32) -> bool {
    false
}
