//! Step 4: gives solvers tests and marks their answers, for `run` and for benchmarks.

pub mod baseline;
pub mod comparison;
pub mod contest;
pub mod failure;
pub mod gate;
pub mod settings;
pub mod standing;
pub mod stored_test;
pub mod suspects;
pub mod test_file;
pub mod timing;
pub mod trial;
