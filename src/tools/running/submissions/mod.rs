//! Step 1: finds the solvers that a command line names, in files, class folders, archives and packages.

pub mod expectation;
pub mod package;
pub mod package_settings;
pub mod project;
pub mod roster;
pub mod script;
pub mod solver;
pub mod source_file;
pub mod source_text;
pub mod submitted_files;
