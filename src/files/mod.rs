//! Folders, archives and pipes as inputs, and writing files without harming any.

pub mod archive;
mod atomic_file;
mod destinations;
pub mod folder;
mod judging;
pub mod output_folder;

mod pipe;
mod plain_file;
pub mod record_batch;
pub mod source;

pub use atomic_file::{AtomicFile, cannot_write};
pub use destinations::Destinations;
