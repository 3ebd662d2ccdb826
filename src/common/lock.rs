use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex even after a panic in another thread, so that the first panic is the one reported.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
