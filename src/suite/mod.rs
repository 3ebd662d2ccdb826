//! A suite's way from bytes to verdicts: `input` turns bytes into numbers, and `pipeline` shares that
//! and the judging among threads. Each problem supplies a `Reader`, and nothing here knows any of them.

pub mod input;
pub mod pipeline;
