//! Replayed games as the command reports them.

pub mod report;
pub mod row;
