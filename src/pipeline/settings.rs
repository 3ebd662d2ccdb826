use std::num::NonZero;
use std::sync::Arc;

use super::reader::Reader;
use super::threads::Threads;

/// A much larger block would overflow the last-level cache.
const MAX_BLOCK_BYTES: usize = 2 << 20;
/// A smaller block suits a core's own cache better, but has too few games of each size for the
/// lane engine's runs.
const USUAL_BLOCK_BYTES: usize = 1100 << 10;
/// Just under the most lanes that the lane engine has, since cases vary in length.
const CASES_PER_RUN: usize = 496;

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
    /// The most that a block may have.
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
            block_bytes: MAX_BLOCK_BYTES,
            hint: Arc::new(|_| None),
        }
    }

    /// How much to read for the next block: enough for a whole number of runs of the lane engine.
    ///
    /// Games of 1,000 bytes get two runs, in 992,000 bytes. Games of 3,000 get one, in 1,488,000.
    pub(super) fn block_length(&self, bytes_per_case: Option<NonZero<usize>>) -> usize {
        let run_bytes =
            bytes_per_case.map_or(USUAL_BLOCK_BYTES / 2, |bytes| bytes.get() * CASES_PER_RUN);
        let runs = (USUAL_BLOCK_BYTES / run_bytes).max(1);
        (runs * run_bytes).min(self.block_bytes)
    }
}
