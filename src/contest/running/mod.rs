//! Building and running solvers.

pub mod build;
pub mod contest;
pub mod deadline;
mod evidence;
pub mod failure;
pub mod language;
pub mod process;
mod project;
mod script;
pub mod solver;
mod source_text;
pub mod standing;
pub mod stress;
mod template;
pub mod test_file;
pub mod timing;
pub mod trial;
