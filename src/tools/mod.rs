//! All that only the contest tools need, apart from each problem's own part.

pub mod checking;
pub mod engine_testing;
pub mod files;
pub mod making;
pub mod problems;
pub mod replaying;
#[cfg(unix)]
pub mod running;
#[cfg(unix)]
pub mod stress;
pub mod system;
