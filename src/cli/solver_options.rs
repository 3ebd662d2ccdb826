//! What `stress` and `run` share: the limits on a solver, and ending after an interruption.

use std::time::Duration;

use super::console::{Exit, Failure};
use crate::characters::printable;
use crate::contest::checking::answers::Strictness;
use crate::contest::running::build::Languages;
use crate::contest::running::process::{RunError, Workspace};
use crate::contest::running::trial::Conditions;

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
    /// How to build files with an extension, such as 'cpp=clang++ -O3 -o {program} {source}'
    #[arg(long, value_name = "EXT=COMMAND", value_parser = parse_template)]
    build: Vec<(String, String)>,
    /// How to start them, such as 'py=pypy3 {source}'
    #[arg(long, value_name = "EXT=COMMAND", value_parser = parse_template)]
    start: Vec<(String, String)>,
}

fn parse_template(text: &str) -> Result<(String, String), &'static str> {
    let is_command = |command: &str| shlex::split(command).is_some_and(|words| !words.is_empty());
    let (extension, command) = text
        .split_once('=')
        .filter(|(_, command)| is_command(command))
        .ok_or("expected an extension, `=` and a command")?;
    Ok((extension.trim_start_matches('.').into(), command.into()))
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or("expected a positive number of seconds")
}

impl SolverOptions {
    pub fn languages(&self) -> Languages<'_> {
        Languages { builds: &self.build, starts: &self.start }
    }
    /// The arguments that would give these options again.
    pub fn as_arguments(&self) -> Vec<String> {
        let timeout = (self.timeout != Duration::from_secs(5))
            .then(|| format!("--timeout={}", self.timeout.as_secs_f64()));
        let limits = [
            timeout,
            self.memory.map(|limit| format!("--memory={limit}")),
            self.exact.then(|| "--exact".into()),
        ];
        let templates =
            [("build", &self.build), ("start", &self.start)].into_iter().flat_map(|(flag, all)| {
                all.iter()
                    .map(move |(extension, command)| format!("--{flag}={extension}={command}"))
            });
        limits.into_iter().flatten().chain(templates).collect()
    }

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

/// The start of a compiler's messages.
pub fn first_lines(text: &[u8]) -> String {
    indented(text.trim_ascii().split(|&byte| byte == b'\n').take(8))
}

/// Lines of a program's messages, indented and safe to print.
fn indented<'a>(lines: impl Iterator<Item = &'a [u8]>) -> String {
    let cut = |line: &[u8]| format!("  {}\n", printable(&line[..line.len().min(160)]).trim_end());
    lines.map(|line| cut(line.trim_ascii_end())).collect()
}

pub fn last_lines(text: &[u8], most: usize) -> String {
    let lines = Vec::from_iter(text.trim_ascii_end().rsplit(|&byte| byte == b'\n').take(most));
    indented(lines.into_iter().rev().filter(|_| !text.is_empty()))
}
