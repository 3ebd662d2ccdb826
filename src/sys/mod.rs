//! All that depends on the operating system: signals, limits and processes.

pub mod memory;

#[cfg(feature = "cli")]
pub mod file_id;
#[cfg(feature = "cli")]
pub mod permissions;
#[cfg(feature = "cli")]
pub mod signals;
#[cfg(feature = "cli")]
pub mod streams;
#[cfg(all(feature = "cli", unix))]
pub mod supervisor;
