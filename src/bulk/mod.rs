//! The bounded, ordered pipeline that takes suites from bytes to verdicts on every core.

pub mod connect;
mod datasets;
mod feed;
pub mod impartial;
mod judge;
pub mod ordered;
mod pipeline;
mod problem;
mod refusal;
mod threads;
mod tray;
mod turnstile;

pub use judge::{Judge, SuiteError, Summary};
pub use pipeline::{BLOCK_BYTES, Pipeline};
pub use problem::{Judged, Problem, Report, Status, Totals, Words};
pub use threads::Threads;
