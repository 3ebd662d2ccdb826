use std::sync::Arc;

use super::reader::Reader;
use crate::common::threads::Threads;

/// A larger block falls out of a core's own cache. A smaller one has too few games of each size for
/// the lane engine's runs.
const BLOCK_BYTES: usize = 768 << 10;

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
    /// Once this is true it must stay so. Blocks are then dropped unjudged, in any order.
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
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
            is_cancelled: &|| false,
        }
    }
}
