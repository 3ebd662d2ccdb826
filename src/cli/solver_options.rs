//! What `stress` and `run` share: the limits on a solver, and ending after an interruption.

use std::path::{Component, PathBuf};
use std::time::Duration;

use super::console::{Exit, Failure};
use crate::contest::checking::answers::Strictness;
use crate::contest::running::build::Builder;
use crate::contest::running::language::OwnCommands;
use crate::contest::running::process::{RunError, Workspace};
use crate::contest::running::trial::Conditions;

const USUAL_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct SolverOptions {
    /// The time limit for one file, by the clock [default: 5, or more with --cpu-limit]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// A limit on CPU time for one file, which a busy machine does not use up
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    cpu_limit: Option<Duration>,
    /// A limit on resident memory
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    memory: Option<u32>,
    /// Require exact letter case, and one line feed after each answer
    #[arg(long)]
    exact: bool,
    /// Put each test in the solver's scratch folder under this name
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    input_file: Option<PathBuf>,
    /// Read the answers from the file of this name in that folder
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    output_file: Option<PathBuf>,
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

fn parse_file_name(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_name = matches!(Vec::from_iter(path.components())[..], [Component::Normal(_)]);
    if is_name && !text.contains('/') {
        Ok(path)
    } else {
        Err("expected a file's name, without a folder")
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or("expected a positive number of seconds")
}

impl SolverOptions {
    pub fn own_commands(&self) -> OwnCommands<'_> {
        OwnCommands { builds: &self.build, starts: &self.start }
    }

    /// Each solver of a run has its own number.
    pub fn builder<'a>(&'a self, workspace: &'a Workspace, number: usize) -> Builder<'a> {
        let folder = workspace.path(&format!("build-{number}"));
        Builder {
            workspace,
            own_commands: self.own_commands(),
            memory_bytes: self.memory_bytes(),
            folder,
        }
    }

    fn memory_bytes(&self) -> Option<u64> {
        self.memory.map(|mebibytes| u64::from(mebibytes) << 20)
    }

    /// The arguments that would give these options again.
    pub fn as_arguments(&self) -> Vec<String> {
        let limits = [
            self.timeout.map(|limit| format!("--timeout={}", limit.as_secs_f64())),
            self.cpu_limit.map(|limit| format!("--cpu-limit={}", limit.as_secs_f64())),
            self.memory.map(|limit| format!("--memory={limit}")),
            self.exact.then(|| "--exact".into()),
            self.input_file.as_ref().map(|name| format!("--input-file={}", name.display())),
            self.output_file.as_ref().map(|name| format!("--output-file={}", name.display())),
        ];
        let templates =
            [("build", &self.build), ("start", &self.start)].into_iter().flat_map(|(flag, all)| {
                all.iter()
                    .map(move |(extension, command)| format!("--{flag}={extension}={command}"))
            });
        limits.into_iter().flatten().chain(templates).collect()
    }

    /// For `jobs` solvers running at once.
    pub fn conditions(&self, jobs: u32) -> Conditions {
        // With a limit on CPU time, the clock only has to stop a solver that sleeps. It allows for
        // all the jobs sharing one core.
        let allowance = self.cpu_limit.unwrap_or_default().saturating_mul(2 * jobs);
        Conditions {
            time: self.timeout.unwrap_or(USUAL_TIMEOUT.saturating_add(allowance)),
            cpu: self.cpu_limit,
            memory_bytes: self.memory_bytes(),
            strictness: Strictness::all(self.exact),
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
        }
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
