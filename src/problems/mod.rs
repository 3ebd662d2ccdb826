//! The problems, a folder each. A new one is declared here, and added to [`PROBLEMS`].

pub mod connect;
mod problem;
pub mod rows;
pub mod search;
pub mod shooting_range;
pub mod subtraction;
pub mod three_battles;

pub use problem::Problem;

/// Every problem. The first is the default.
pub static PROBLEMS: [&Problem; 3] =
    [&connect::PROBLEM, &three_battles::PROBLEM, &shooting_range::PROBLEM];

pub fn named(name: &str) -> Option<&'static Problem> {
    PROBLEMS.into_iter().find(|problem| problem.name == name)
}
