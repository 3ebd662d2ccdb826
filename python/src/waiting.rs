//! Long calls that leave Python free to run other threads, and to be interrupted.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use twixt_judge::Judge;

const SIGNAL_CHECK_EVERY: Duration = Duration::from_millis(50);

/// A judge with this many threads, where 0 is one for each core. It is kept for the next call,
/// since starting its threads and kernels takes longer than a small call does.
///
/// The token proves that the interpreter's lock is held, so no other thread can fork meanwhile.
pub fn shared_judge(_: Python<'_>, threads: usize) -> Arc<Judge> {
    struct Kept {
        process: u32,
        threads: usize,
        judge: Arc<Judge>,
    }
    static KEPT: Mutex<Option<Kept>> = Mutex::new(None);
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    // After a fork, the parent's judge has no threads, and dropping it could wait for their locks.
    std::mem::forget(kept.take_if(|kept| kept.process != process));
    kept.take_if(|kept| kept.threads != threads);
    let new = || Kept { process, threads, judge: Judge::new().threads(threads).into() };
    Arc::clone(&kept.get_or_insert_with(new).judge)
}

/// Work on a thread of its own. Python handles signals only on its main thread, which must
/// therefore stay free. Dropping this cancels the work, and does not wait for it.
pub struct Background<T> {
    result: mpsc::Receiver<T>,
    cancel: Arc<AtomicBool>,
}

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce(&AtomicBool) -> T + Send + 'static) -> PyResult<Self> {
        let (sender, result) = mpsc::channel();
        let cancel = Arc::<AtomicBool>::default();
        let flag = Arc::clone(&cancel);
        std::thread::Builder::new().spawn(move || sender.send(work(&flag)).is_ok())?;
        Ok(Self { result, cancel })
    }

    pub fn wait(mut self, py: Python<'_>) -> PyResult<T> {
        loop {
            let result = &mut self.result;
            match py.detach(move || result.recv_timeout(SIGNAL_CHECK_EVERY)) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => py.check_signals()?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("internal error in twixt_judge"));
                }
            }
        }
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}
