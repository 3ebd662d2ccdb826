//! What the problems build their tools from.

mod case;
pub mod coverage;
pub mod mistake;
pub mod shrink;
mod tools;
pub mod validate;
mod words;

pub use case::{Answered, AnyCase, Case, Fault, Shrink, erased};
pub(crate) use tools::package_texts;
pub use tools::{ContestFile, FileRules, PackageTexts, ProblemTools, TestMaker, TestSet};
pub use words::Words;
