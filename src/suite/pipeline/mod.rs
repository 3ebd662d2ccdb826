//! The bounded, ordered pipeline that takes suites from bytes to verdicts on every core.

pub mod block_buffer;
pub mod block_source;
pub mod input_state;
pub mod jobs;
mod messages;
pub mod ordered;
mod ordered_lock;
mod reader;
mod report;
mod reporting;
pub mod run;
mod settings;

pub use reader::{Carried, JudgeOptions, Judged, ParseState, Reader};
pub use report::{Report, Status, Totals};
pub use settings::Pipeline;
