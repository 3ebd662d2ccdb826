//! All of the crate's `unsafe` code: a mapped file that survives shrinking, and a question about signals.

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

pub use self::mapping::Mapping;

/// Other systems read every file, since only Linux's answer to a shrinking one has been tested.
#[cfg(not(target_os = "linux"))]
mod mapping {
    pub enum Mapping {}

    impl Mapping {
        pub fn new(_file: &std::fs::File, _start: u64, _length: usize) -> Option<Self> {
            None
        }

        pub fn bytes(&self) -> &[u8] {
            match *self {}
        }

        pub fn is_lost(&self) -> bool {
            match *self {}
        }

        pub fn release(&self, _range: std::ops::Range<usize>) {}
    }
}

#[cfg(target_os = "linux")]
mod mapping {
    use std::fs::File;
    use std::ops::Range;
    use std::sync::LazyLock;
    use std::sync::atomic::Ordering::SeqCst;
    use std::sync::atomic::{AtomicBool, AtomicUsize};

    use memmap2::{Mmap, MmapOptions, UncheckedAdvice};

    use super::libc;

    /// The place of the one mapping that may exist at a time. The start is 0 if there is none.
    static START: AtomicUsize = AtomicUsize::new(0);
    static LENGTH: AtomicUsize = AtomicUsize::new(0);
    static IS_LOST: AtomicBool = AtomicBool::new(false);

    /// A file's bytes, without a copy.
    ///
    /// The invariant is that every address in it can be read for as long as it exists. Reading past
    /// the end of a file that has shrunk raises `SIGBUS`, and the handler then puts zeros in place
    /// of the whole file. Another process can also change the bytes, which Rust cannot know of. So
    /// they are only ever read with checked indices, and nothing made from them may be used until
    /// the file has been found unchanged.
    pub struct Mapping(Mmap);

    impl Mapping {
        /// `None` if the system refuses, or if another mapping exists.
        pub fn new(file: &File, start: u64, length: usize) -> Option<Self> {
            static IS_HANDLED: LazyLock<bool> = LazyLock::new(handle_bus_errors);
            if !*IS_HANDLED {
                return None;
            }
            // SAFETY: The type's invariant holds once the handler knows the place, and no byte is read before.
            let bytes = unsafe { MmapOptions::new().offset(start).len(length).map(file) }.ok()?;
            START.compare_exchange(0, bytes.as_ptr().addr(), SeqCst, SeqCst).ok()?;
            LENGTH.store(length, SeqCst);
            IS_LOST.store(false, SeqCst);
            Some(Self(bytes))
        }

        pub fn bytes(&self) -> &[u8] {
            &self.0
        }

        /// Whether some part could not be read, so that all of it is now zeros.
        pub fn is_lost(&self) -> bool {
            IS_LOST.load(SeqCst)
        }

        /// Takes the pages of `range` out of this process's resident memory.
        pub fn release(&self, range: Range<usize>) {
            // SAFETY: The mapping is never written to, so a page that is read again has the same bytes.
            let _ = unsafe {
                self.0.unchecked_advise_range(UncheckedAdvice::DontNeed, range.start, range.len())
            };
        }
    }

    impl Drop for Mapping {
        fn drop(&mut self) {
            LENGTH.store(0, SeqCst);
            START.store(0, SeqCst);
        }
    }

    fn handle_bus_errors() -> bool {
        // SAFETY: All zeros is a `sigaction`, and the handler has the form that `SA_SIGINFO` asks for.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = on_bus_error as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO;
            libc::sigaction(libc::SIGBUS, &action, std::ptr::null_mut()) == 0
        }
    }

    extern "C" fn on_bus_error(
        signal: i32,
        info: *mut libc::siginfo_t,
        _context: *mut libc::c_void,
    ) {
        let start = START.load(SeqCst);
        let end = start + LENGTH.load(SeqCst);
        // SAFETY: The system passes a valid `info`. Only the mapping's own pages are replaced, and
        // the thread that faulted holds a borrow that keeps it alive. Each call is a bare system call.
        unsafe {
            if (start..end).contains(&(*info).si_addr().addr()) {
                IS_LOST.store(true, SeqCst);
                let first = start - start % rustix::param::page_size();
                let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
                if libc::mmap(first as _, end - first, libc::PROT_READ, flags, -1, 0)
                    != libc::MAP_FAILED
                {
                    return;
                }
            }
            // Any other bus error ends the process, as it would without this handler.
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}
