//! Writing files.

mod atomic_file;

pub use atomic_file::{AtomicFile, cannot_write};
