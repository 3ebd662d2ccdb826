//! The bounded, ordered pipeline that takes suites from bytes to verdicts on every core.

mod block_buffer;
mod block_source;
mod messages;
pub mod ordered;
mod ordered_lock;
mod reader;
mod run;
mod threads;

pub use reader::{Judged, ParseState, Problem, Report, Status, Totals, Words};
pub use run::{BLOCK_BYTES, Pipeline};
pub use threads::Threads;
