//! Folders, archives and pipes as inputs, and writing files without harming any.

pub mod archive;
pub mod atomic_file;
mod destinations;
pub mod file_set;
pub mod folder;
mod judging;
pub mod names;
pub mod output_folder;
mod output_zip;
mod pipe;
mod plain_file;
pub mod record_batch;
pub mod source;
pub mod write_lock;
mod zstd_file;

pub use atomic_file::AtomicFile;
pub use destinations::Destinations;
pub use file_set::FileSet;
