//! Runs a command on one input, through a [supervisor](crate::sys::supervisor) of its own.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;
use thiserror::Error;

use crate::files::source::shown;
use crate::sys::signals::Deferral;
use crate::sys::supervisor::{self, RunEnding, RunLimits, RunReport};

/// Why a command has no result.
#[derive(Debug, Error)]
pub enum RunError {
    #[error("the run was interrupted")]
    Interrupted,
    #[error("cannot run `{program}`: {cause}")]
    CannotStart { program: String, cause: String },
    #[error("cannot use the temporary folder {} (TMPDIR chooses it): {}", shown(&std::env::temp_dir()), .0)]
    TemporaryFolder(io::Error),
    #[error("cannot supervise the solver: {0}")]
    Supervisor(io::Error),
}

pub struct FinishedRun {
    pub report: RunReport,
    pub limits: RunLimits,
    /// Its standard output, from the start.
    pub output: File,
}

/// A temporary folder for builds and inputs. Signals are put off until it has been removed.
pub struct Workspace {
    folder: TempDir,
    signals: Deferral,
}

impl Workspace {
    pub fn new() -> Result<Self, RunError> {
        let signals = Deferral::start();
        let folder = tempfile::Builder::new().prefix("twixt-").tempdir();
        Ok(Self { folder: folder.map_err(RunError::TemporaryFolder)?, signals })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn is_interrupted(&self) -> bool {
        self.signals.signal().is_some()
    }

    /// Removes the folder, and returns the signal that came meanwhile, if one did.
    pub fn close(self) -> Option<u8> {
        drop(self.folder);
        self.signals.finish()
    }

    /// Standard input and output are files. Unlike pipes they can neither fill nor break, and
    /// nothing has to run beside the solver to serve them.
    pub fn run(
        &self,
        command: &[OsString],
        input: &Path,
        limits: RunLimits,
    ) -> Result<FinishedRun, RunError> {
        if self.is_interrupted() {
            return Err(RunError::Interrupted);
        }
        let mut output = tempfile::tempfile_in(&self.folder).map_err(RunError::TemporaryFolder)?;
        let reply =
            self.supervise(command, input, limits, &output).map_err(RunError::Supervisor)?;
        let program = shown(command[0].as_ref());
        let report = reply.map_err(|cause| RunError::CannotStart { program, cause })?;
        if report.ending == RunEnding::Interrupted {
            return Err(RunError::Interrupted);
        }
        output.rewind().map_err(RunError::TemporaryFolder)?;
        Ok(FinishedRun { report, limits, output })
    }

    fn supervise(
        &self,
        command: &[OsString],
        input: &Path,
        limits: RunLimits,
        output: &File,
    ) -> io::Result<Result<RunReport, String>> {
        let (mut socket, other_end) = UnixStream::pair()?;
        socket.set_read_timeout(Some(Duration::from_millis(20)))?;
        let mut supervisor = Command::new(std::env::current_exe()?)
            .args([supervisor::MODE, &serde_json::to_string(&limits)?])
            .arg(input)
            .args(command)
            .stdin(OwnedFd::from(other_end))
            .stdout(output.try_clone()?)
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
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
