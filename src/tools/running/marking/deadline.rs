//! The time that shrinking is allowed.

use std::time::{Duration, Instant};

use crate::tools::running::executing::workspace::RunError;

/// When to start no more attempts.
pub struct Deadline {
    start: Instant,
    time: Duration,
    /// Whether an attempt was wanted and had no result, for lack of time or by an interruption.
    pub is_cut_short: bool,
}

impl Deadline {
    pub fn after(time: Duration) -> Self {
        Self { start: Instant::now(), time, is_cut_short: false }
    }

    pub fn has_passed(&self) -> bool {
        self.start.elapsed() >= self.time
    }

    /// The result of `run`, if there is time to start it and it gets to its end.
    pub fn attempt<T>(&mut self, run: impl FnOnce() -> Result<T, RunError>) -> Option<T> {
        let result = if self.has_passed() { None } else { run().ok() };
        self.is_cut_short |= result.is_none();
        result
    }
}
