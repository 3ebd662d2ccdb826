//! What `stress` and `run` share: the limits on a solver, and ending after an interruption.

use std::time::Duration;

use super::console::{Exit, Failure};
use crate::input::characters::printable;
use crate::testing::answers::Strictness;
use crate::testing::process::{RunError, Workspace};
use crate::testing::trial::Conditions;

#[derive(clap::Args)]
pub struct SolverOptions {
    /// The time limit for one file
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = parse_seconds)]
    timeout: Duration,
    /// A limit on resident memory
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    memory: Option<u32>,
    /// Require exact letter case, and one line feed after each answer
    #[arg(long)]
    exact: bool,
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or("expected a positive number of seconds")
}

impl SolverOptions {
    pub fn conditions(&self) -> Conditions {
        let memory_bytes = self.memory.map(|mebibytes| u64::from(mebibytes) << 20);
        Conditions { time: self.timeout, memory_bytes, strictness: Strictness::all(self.exact) }
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        Self::new(error.to_string())
    }
}

/// Runs `work` with a temporary folder. After a signal, the exit status is 128 plus its number.
pub fn in_workspace(
    work: impl FnOnce(&Workspace) -> Result<Exit, Failure>,
) -> Result<Exit, Failure> {
    let workspace = Workspace::new()?;
    let outcome = work(&workspace);
    workspace.close().map_or(outcome, |signal| Ok(Exit(128 + signal)))
}

/// Lines of a program's messages, indented and safe to print.
pub fn indented<'a>(lines: impl Iterator<Item = &'a [u8]>) -> String {
    let cut = |line: &[u8]| format!("  {}\n", printable(&line[..line.len().min(160)]).trim_end());
    lines.map(|line| cut(line.trim_ascii_end())).collect()
}

pub fn last_lines(text: &[u8], most: usize) -> String {
    let lines = Vec::from_iter(text.trim_ascii_end().rsplit(|&byte| byte == b'\n').take(most));
    indented(lines.into_iter().rev().filter(|_| !text.is_empty()))
}
