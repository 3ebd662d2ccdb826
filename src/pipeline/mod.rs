//! The bounded, ordered pipeline that takes suites from bytes to verdicts on every core.

mod block_buffer;
mod block_source;
#[cfg(feature = "cli")]
mod files;
mod messages;
pub mod ordered;
mod ordered_lock;
mod reader;
mod run;
pub mod threads;

pub use reader::{Demand, Judged, ParseState, Reader, Report, Status, Totals, Words};
pub use run::Pipeline;
pub use threads::Threads;
