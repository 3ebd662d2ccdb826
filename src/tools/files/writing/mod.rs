//! Writes files whole or not at all, and never over an input or beside wrong answers.

pub mod destinations;
pub mod file_set;
pub mod output_folder;
pub mod output_zip;
pub mod spooled_file;
pub mod write_lock;
