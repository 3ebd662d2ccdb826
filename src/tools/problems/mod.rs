//! What the tools need of each problem: its cases, tests, known mistakes, validator and package. The
//! folders are the problems' own, and the files are what they share.

mod case;
pub mod connect;
pub mod coverage;
pub mod mistake;
mod problem_tools;
pub mod rows;
mod shooting_range;
mod three_battles;
pub mod validate;
mod words;

pub use case::{Answered, AnyCase, Case, Fault};
pub(crate) use problem_tools::package_texts;
pub use problem_tools::{ContestFile, FileRules, PackageTexts, ProblemTools, TestMaker, TestSet};
pub use words::Words;

use crate::problems::shooting_range::ShootingRange;
use crate::problems::three_battles::ThreeBattles;
use crate::problems::{PROBLEMS, Problem};

/// The tools of each of [`PROBLEMS`], in the same order.
static TOOLS: [ProblemTools; PROBLEMS.len()] =
    [connect::TOOLS, rows::tools_for::<ThreeBattles>(), rows::tools_for::<ShootingRange>()];

impl Problem {
    pub fn tools(&self) -> &'static ProblemTools {
        let index = PROBLEMS.iter().position(|problem| problem.name == self.name);
        &TOOLS[index.expect("every problem is in the list")]
    }
}
