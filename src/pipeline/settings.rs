use std::sync::Arc;

use super::reader::Reader;
use super::threads::Threads;

/// A smaller block has too few large games to fill the lane engine, and a much larger one
/// overflows the last-level cache.
const BLOCK_BYTES: usize = 2 << 20;

/// Given the start of a faulty input, makes a better guess at the cause than its reader can.
pub type Hint = dyn Fn(&[u8]) -> Option<String> + Send + Sync;

/// The settings for a run over some inputs.
#[derive(Clone)]
pub struct Pipeline<'a> {
    pub threads: &'a Threads,
    /// Makes the reader for a thread. It decides which problem is judged, and how.
    pub new_reader: Arc<dyn Fn() -> Box<dyn Reader> + Send + Sync>,
    /// Whether to go on after an illegal case, and to the next input after any other fault.
    pub keep_going: bool,
    pub block_bytes: usize,
    pub hint: Arc<Hint>,
}

impl<'a> Pipeline<'a> {
    pub fn new(
        threads: &'a Threads,
        new_reader: impl Fn() -> Box<dyn Reader> + Send + Sync + 'static,
    ) -> Self {
        Self {
            threads,
            new_reader: Arc::new(new_reader),
            keep_going: false,
            block_bytes: BLOCK_BYTES,
            hint: Arc::new(|_| None),
        }
    }
}
