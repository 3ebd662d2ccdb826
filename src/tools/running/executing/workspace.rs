//! Runs a command on one input, through a [supervisor](crate::tools::running::executing::supervisor) of its own.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Seek};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::{NamedTempFile, TempPath};
use thiserror::Error;

use super::scratch::Scratch;
use super::supervisor::{self, RunEnding, RunLimits, RunReport};
use super::temporary_folder::TemporaryFolder;
use super::toolchain::Toolchains;
use crate::common::characters::printable;
use crate::common::diagnostic::Diagnostic;
use crate::tools::files::names::shown;
use crate::tools::system::signals::Deferral;

/// Why a command has no result.
#[derive(Debug, Error)]
pub enum RunError {
    #[error("the run was interrupted")]
    Interrupted,
    #[error("cannot run `{program}`: {cause}")]
    CannotStart { program: String, cause: String },
    #[error("cannot use the temporary folder {} (TMPDIR chooses it): {}", shown(&std::env::temp_dir()), .0)]
    TemporaryFolder(io::Error),
    #[error("cannot count instructions: {}", printable(.0))]
    CannotCount(String),
    #[error("cannot supervise the solver: {0}")]
    Supervisor(io::Error),
}

impl From<RunError> for Box<Diagnostic> {
    fn from(error: RunError) -> Self {
        Diagnostic::error(error.to_string()).into()
    }
}

pub struct FinishedRun {
    pub report: RunReport,
    pub limits: RunLimits,
    /// Its standard output, from the start.
    pub output: File,
    /// It is 0 unless they were counted.
    pub instructions: u64,
}

/// A command, and how it is to be run.
pub struct Invocation<'a> {
    /// It has at least one word.
    pub command: &'a [OsString],
    /// The words of a program that runs the command, if one does.
    pub wrapper: &'a [OsString],
    /// Without one, it runs in the caller's folder.
    pub folder: Option<&'a Path>,
    /// It must be given if the limits confine the command.
    pub scratch: Option<&'a Scratch>,
    /// A variable without a value is removed.
    pub environment: &'a [(&'a str, Option<&'a str>)],
    pub input: &'a Path,
    /// A file that the limit on output applies to as well.
    pub output_file: Option<&'a Path>,
    pub limits: RunLimits,
}

/// A temporary folder for builds and inputs. Signals are put off until it has been removed.
pub struct Workspace {
    folder: TemporaryFolder,
    supervisor: PathBuf,
    signals: Deferral,
    toolchains: Toolchains,
}

impl Workspace {
    pub fn new() -> Result<Self, RunError> {
        let signals = Deferral::start();
        // Solvers run in other folders, so every path that they are given must be absolute.
        let parent = std::path::absolute(std::env::temp_dir());
        let folder = parent.and_then(|parent| TemporaryFolder::create("twixt-", &parent));
        let folder = folder.map_err(RunError::TemporaryFolder)?;
        let supervisor = supervisor::own_program(folder.path()).map_err(RunError::Supervisor)?;
        Ok(Self { folder, supervisor, signals, toolchains: Toolchains::default() })
    }

    /// An empty folder, which is removed when it is dropped.
    pub fn scratch_folder(&self) -> Result<TemporaryFolder, RunError> {
        TemporaryFolder::create("run-", self.folder.path()).map_err(RunError::TemporaryFolder)
    }

    /// An empty file, which is removed when its path is dropped.
    pub fn temporary_file(&self) -> Result<(BufWriter<File>, TempPath), RunError> {
        let file = NamedTempFile::new_in(self.folder.path()).map_err(RunError::TemporaryFolder)?;
        let (file, path) = file.into_parts();
        Ok((BufWriter::with_capacity(1 << 16, file), path))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(self.folder.path())
    }

    pub fn is_interrupted(&self) -> bool {
        self.signals.signal().is_some()
    }

    /// Removes the folder, and returns the signal that came meanwhile, if one did.
    pub fn close(self) -> Option<u8> {
        drop(self.folder);
        self.signals.finish()
    }

    pub fn run(&self, invocation: &Invocation<'_>) -> Result<FinishedRun, RunError> {
        if self.is_interrupted() {
            return Err(RunError::Interrupted);
        }
        let mut output =
            tempfile::tempfile_in(self.folder.path()).map_err(RunError::TemporaryFolder)?;
        let reply = self.supervise(invocation, &output).map_err(RunError::Supervisor)?;
        let program = shown(invocation.command[0].as_ref());
        let report = reply.map_err(|cause| RunError::CannotStart { program, cause })?;
        if report.ending == RunEnding::Interrupted {
            return Err(RunError::Interrupted);
        }
        output.rewind().map_err(RunError::TemporaryFolder)?;
        Ok(FinishedRun { report, limits: invocation.limits, output, instructions: 0 })
    }

    /// What a short command prints, in the caller's own folder and environment.
    fn output_of(&self, command: &[OsString]) -> Option<String> {
        let limits = RunLimits {
            time: Duration::from_secs(60),
            output_bytes: 1 << 16,
            ..RunLimits::default()
        };
        let input = Path::new("/dev/null");
        let invocation = Invocation {
            command,
            wrapper: &[],
            folder: None,
            scratch: None,
            environment: &[],
            input,
            output_file: None,
            limits,
        };
        io::read_to_string(self.run(&invocation).ok()?.output).ok()
    }

    fn supervise(
        &self,
        invocation: &Invocation<'_>,
        output: &File,
    ) -> io::Result<Result<RunReport, String>> {
        let (mut socket, other_end) = UnixStream::pair()?;
        socket.set_read_timeout(Some(Duration::from_millis(20)))?;
        let mut command = Command::new(&self.supervisor);
        if let Some(folder) = invocation.folder {
            command.current_dir(folder).env("PWD", folder);
        }
        if let Some(scratch) =
            invocation.scratch.filter(|_| invocation.limits.confined_as.is_some())
        {
            scratch.set_environment(&mut command);
        }
        let mut words = invocation.command.to_vec();
        if invocation.scratch.is_some() {
            let path =
                self.toolchains.bypass_shim(&mut words, &|question| self.output_of(question));
            command.envs(path.map(|path| ("PATH", path)));
        }
        for &(variable, value) in invocation.environment {
            match value {
                Some(value) => command.env(variable, value),
                None => command.env_remove(variable),
            };
        }
        let mut supervisor = command
            .args([supervisor::MODE, &serde_json::to_string(&invocation.limits)?])
            .args([invocation.input, invocation.output_file.unwrap_or("".as_ref())])
            .arg(invocation.scratch.map_or(Path::new(""), |scratch| &scratch.root))
            .args(invocation.wrapper)
            .args(words)
            .stdin(OwnedFd::from(other_end))
            .stdout(output.try_clone()?)
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        // The command holds a copy of the other end, which would keep the socket open for ever.
        drop(command);
        let mut reply = Vec::new();
        while socket
            .read_to_end(&mut reply)
            .is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
        {
            if self.is_interrupted() {
                let _ = socket.shutdown(Shutdown::Write);
            }
        }
        drop(socket);
        let status = supervisor.wait()?;
        serde_json::from_slice(&reply)
            .map_err(|_| io::Error::other(format!("the supervisor ended with {status}")))
    }
}
