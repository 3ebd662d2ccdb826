//! Step 3: runs one command within limits, and leaves no process or file behind.

pub mod confinement;
pub mod kept_errors;
pub mod process;
pub mod processes;
pub mod scratch;
pub mod supervisor;
pub mod temporary_folder;
pub mod toolchain;
