//! What each problem's `tools` folder builds on: a case of any problem, known mistakes, validation and shrinking.

mod case;
pub mod coverage;
pub mod mistake;
mod problem_tools;
pub mod validate;
mod words;

pub use case::{Answered, AnyCase, Case, Fault};
pub(crate) use problem_tools::package_texts;
pub use problem_tools::{ContestFile, FileRules, PackageTexts, ProblemTools, TestMaker, TestSet};
pub use words::Words;
