//! `stress`: runs a solver or an engine until it fails, and then finds out what can be said of that.

pub mod diagnosis;
pub mod engine;
mod parts;
pub mod solver;

use std::time::Duration;

use crate::tools::running::building::launch::Launch;
use crate::tools::running::executing::workspace::Workspace;
use crate::tools::running::marking::failure::FailureKind;
use crate::tools::running::marking::trial::Conditions;

/// What the tests of solvers and of engines are both given.
pub struct StressSettings<'a> {
    pub workspace: &'a Workspace,
    pub launch: Launch,
    pub conditions: Conditions,
    pub rounds: u64,
    /// After this long, no round starts but the first.
    pub time: Duration,
    pub shrink_time: Duration,
}

/// Is told how a test is going.
pub trait Observer: Send {
    fn passed_file(&mut self, cases: u64);
    /// The diagnosis comes next. `origin` names the file.
    fn failed_file(&mut self, origin: &str, kind: FailureKind);
}

pub enum StressResult<P, F> {
    Passed(P),
    Failed(Box<F>),
}
