//! Writing files without harming any, even when the run is interrupted.

mod atomic_file;
mod destinations;
pub mod signals;

pub use atomic_file::{AtomicFile, cannot_write};
pub use destinations::Destinations;
