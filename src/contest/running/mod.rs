//! Building and running solvers.

pub mod baseline;
pub mod build;
pub mod contest;
pub mod deadline;
mod evidence;
pub mod failure;
pub mod language;
pub mod launch;
mod own_files;
pub mod package;
pub mod process;
mod project;
pub mod roster;
pub mod scratch;
mod script;
pub mod solver;
mod source_file;
pub mod source_text;
pub mod standing;
pub mod stress;
mod template;
pub mod test_file;
pub mod timing;
pub mod trial;
