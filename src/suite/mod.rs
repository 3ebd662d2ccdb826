//! A suite's way from bytes to verdicts. Nothing here knows any one problem.

pub mod characters;
pub mod diagnostic;
pub mod error;
pub mod input;
pub mod lock;
pub mod memory;
pub mod pipeline;
