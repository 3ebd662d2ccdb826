//! Writes files whole or not at all, and never over an input or beside wrong answers.

pub mod atomic_file;
pub mod destinations;
pub mod file_set;
pub mod output_folder;
pub mod output_zip;
pub mod write_lock;
