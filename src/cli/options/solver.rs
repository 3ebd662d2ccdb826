//! What `stress` and `run` share: the limits on a solver, and ending after an interruption.

use std::path::{Component, PathBuf};
use std::time::Duration;

use crate::cli::console::{Exit, Failure};
use crate::tools::checking::answers::Strictness;
use crate::tools::running::building::builder::{BuildLimits, Builder};
use crate::tools::running::building::language::OwnCommands;
use crate::tools::running::executing::workspace::{RunError, Workspace};
use crate::tools::running::marking::trial::Conditions;

const USUAL_BUILD_TIMEOUT: Duration = Duration::from_secs(60);
/// For a build's memory, and for what it writes.
const USUAL_BUILD_BYTES: u64 = 4 << 30;

#[derive(Clone, clap::Args)]
pub struct SolverOptions {
    /// The time limit for one file, by the clock [default: 5, and 2 for each whole MB of it, or more with --cpu-limit]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// A limit on CPU time for one file, which a busy machine does not use up
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub cpu_limit: Option<Duration>,
    /// The limit on resident memory [default: 2048, and four times the size of the test]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    pub memory: Option<u32>,
    /// The limit on what a solver writes to its scratch folder [default: 256]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    disk: Option<u32>,
    /// Only a package gives a limit on output.
    #[arg(skip)]
    pub output: Option<u32>,
    /// The time limit for a build [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    build_timeout: Option<Duration>,
    /// The limit on a build's resident memory [default: 4096]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    build_memory: Option<u32>,
    /// Let solvers write anywhere, run an executable in this folder, and lift the default limits but those on time and output
    #[arg(long)]
    pub unconfined: bool,
    /// Build C and C++ with AddressSanitizer and UBSan, and Rust with overflow checks
    #[arg(long)]
    sanitize: bool,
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
    pub fn builder<'a>(&'a self, workspace: &'a Workspace) -> Builder<'a> {
        let is_confined = !self.unconfined;
        let usual_bytes = is_confined.then_some(USUAL_BUILD_BYTES);
        let limits = BuildLimits {
            time: self.build_timeout.or(is_confined.then_some(USUAL_BUILD_TIMEOUT)),
            memory_bytes: bytes(self.build_memory).or(usual_bytes),
            disk_bytes: usual_bytes.map(|usual| usual.max(bytes(self.disk).unwrap_or(0))),
            is_confined,
        };
        let solver_memory_bytes = bytes(self.memory);
        let own_commands =
            OwnCommands { builds: &self.build, starts: &self.start, sanitizes: self.sanitize };
        Builder { workspace, own_commands, limits, solver_memory_bytes }
    }

    /// The arguments that would give these options again.
    pub fn as_arguments(&self) -> Vec<String> {
        let limits = [
            self.timeout.map(|limit| format!("--timeout={}", limit.as_secs_f64())),
            self.cpu_limit.map(|limit| format!("--cpu-limit={}", limit.as_secs_f64())),
            self.memory.map(|limit| format!("--memory={limit}")),
            self.disk.map(|limit| format!("--disk={limit}")),
            self.build_timeout.map(|limit| format!("--build-timeout={}", limit.as_secs_f64())),
            self.build_memory.map(|limit| format!("--build-memory={limit}")),
            self.unconfined.then(|| "--unconfined".into()),
            self.sanitize.then(|| "--sanitize".into()),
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
        Conditions {
            timeout: self.timeout,
            jobs,
            most_time: Duration::MAX,
            cpu: self.cpu_limit,
            memory_bytes: bytes(self.memory),
            disk_bytes: bytes(self.disk),
            output_bytes: bytes(self.output),
            is_confined: !self.unconfined,
            strictness: Strictness::all(self.exact),
            counts_instructions: false,
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
        }
    }
}

fn bytes(mebibytes: Option<u32>) -> Option<u64> {
    mebibytes.map(|mebibytes| u64::from(mebibytes) << 20)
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
