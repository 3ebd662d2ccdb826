//! A suite's way from bytes to verdicts. Nothing here knows any one problem.

pub mod input;
pub mod pipeline;
