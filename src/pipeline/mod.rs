//! The bounded, ordered pipeline that takes suites from bytes to verdicts on every core.

pub mod block_buffer;
pub mod block_source;
mod messages;
pub mod ordered;
mod ordered_lock;
mod reader;
pub mod run;
pub mod threads;

pub use reader::{JudgeOptions, Judged, ParseState, Reader, Report, Status, Totals, Words};
pub use run::Pipeline;
pub use threads::Threads;
