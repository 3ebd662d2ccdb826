//! Puts off the signals that end a process, while there is something to clean up first.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::*;
use signal_hook::{flag, low_level};

use super::raw::is_ignored;
use crate::common::lock::lock;

#[cfg(unix)]
const ENDING_SIGNALS: [i32; 4] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT];
#[cfg(not(unix))]
const ENDING_SIGNALS: [i32; 2] = [SIGINT, SIGTERM];

struct State {
    deferrals: Mutex<usize>,
    is_fatal: Arc<AtomicBool>,
    /// The latest signal that was put off, or 0.
    pending: Arc<AtomicUsize>,
}

static STATE: LazyLock<State> = LazyLock::new(|| {
    let is_fatal = Arc::new(AtomicBool::new(true));
    let pending = Arc::default();
    for signal in ENDING_SIGNALS.into_iter().filter(|&signal| !is_ignored(signal)) {
        // If registering fails, the signal keeps its usual effect.
        let _ = flag::register_conditional_default(signal, Arc::clone(&is_fatal));
        let _ = flag::register_usize(signal, Arc::clone(&pending), signal as usize);
    }
    State { deferrals: Mutex::new(0), is_fatal, pending }
});

/// While one exists, a signal is only noted. It takes effect when the last one is dropped.
pub struct Deferral(());

impl Deferral {
    pub fn start() -> Self {
        let mut deferrals = lock(&STATE.deferrals);
        *deferrals += 1;
        STATE.is_fatal.store(false, SeqCst);
        Self(())
    }

    pub fn signal(&self) -> Option<u8> {
        Some(STATE.pending.load(SeqCst) as u8).filter(|&signal| signal != 0)
    }

    /// Runs a call that may block for ever, and gives up on it if a signal comes.
    ///
    /// The system restarts a blocked call after a signal, so the call gets a thread that can be
    /// left behind. The caller then cleans up, and dropping the deferral ends the process.
    pub fn unless_interrupted<T: Send + 'static>(
        &self,
        call: impl FnOnce() -> io::Result<T> + Send + 'static,
    ) -> io::Result<T> {
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || sender.send(call()))?;
        loop {
            match receiver.recv_timeout(Duration::from_millis(20)) {
                Err(RecvTimeoutError::Timeout) if self.signal().is_none() => {}
                outcome => return outcome.unwrap_or(Err(io::ErrorKind::Interrupted.into())),
            }
        }
    }

    /// Ends the deferral, and leaves it to the caller to act on the signal, if one came.
    pub fn finish(self) -> Option<u8> {
        Some(STATE.pending.swap(0, SeqCst) as u8).filter(|&signal| signal != 0)
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        let mut deferrals = lock(&STATE.deferrals);
        *deferrals -= 1;
        if *deferrals == 0 {
            STATE.is_fatal.store(true, SeqCst);
            if let Some(signal) = self.signal() {
                let _ = low_level::emulate_default_handler(signal.into());
            }
        }
    }
}

/// Makes a write past `ulimit -f` fail with an error, where it would kill the process.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    if !is_ignored(SIGXFSZ) {
        let _ = flag::register(SIGXFSZ, Arc::default());
    }
}
