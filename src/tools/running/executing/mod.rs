//! Step 3: runs one command within limits, and leaves no process or file behind.

pub mod cachegrind;
pub mod confinement;
pub mod descendants;
pub mod kept_errors;
pub mod scratch;
pub mod supervisor;
pub mod temporary_folder;
pub mod toolchain;
pub mod workspace;
