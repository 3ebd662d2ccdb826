//! Folders, archives and pipes as inputs. `writing` has the outputs.

pub mod archive;
pub mod folder;
pub mod judging;
pub mod names;
mod pipe;
mod plain_file;
pub mod record_batch;
pub mod source;
pub mod writing;
mod zstd_file;

pub use writing::destinations::Destinations;
pub use writing::file_set::FileSet;
pub use writing::spooled_file::SpooledFile;
