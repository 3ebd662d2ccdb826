//! All that depends on the operating system: signals, limits and processes.

pub mod memory;

#[cfg(all(feature = "tools", unix))]
pub mod confinement;
#[cfg(feature = "tools")]
pub mod file_id;
#[cfg(all(feature = "tools", unix))]
pub mod kept_errors;
#[cfg(feature = "tools")]
pub mod permissions;
#[cfg(all(feature = "tools", unix))]
mod processes;
#[cfg(feature = "tools")]
pub mod raw;
#[cfg(feature = "tools")]
pub mod signals;
#[cfg(feature = "tools")]
pub mod streams;
#[cfg(all(feature = "tools", unix))]
pub mod supervisor;
