//! Runs somebody's solver on one file, and leaves no process behind.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process, kill_process_group, waitid,
    waitpid,
};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

/// A contest file needs under a hundred bytes of answers.
pub const MAX_OUTPUT_BYTES: usize = 1 << 20;
const KEPT_ERROR_BYTES: usize = 2048;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
    /// We were told to stop, by this signal.
    Interrupted(u8),
}

pub struct Run {
    pub ending: Ending,
    pub output: Vec<u8>,
    /// The end of its standard error.
    pub errors: Vec<u8>,
    pub has_read: bool,
    pub duration: Duration,
}

pub struct Solver<'a> {
    command: &'a [OsString],
    pub timeout: Duration,
    signal: Arc<AtomicUsize>,
}

impl<'a> Solver<'a> {
    pub fn new(command: &'a [OsString], timeout: Duration) -> io::Result<Self> {
        let signal = Arc::new(AtomicUsize::new(0));
        for number in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
            signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)?;
        }
        // A descendant that leaves the solver's process group becomes our child when orphaned.
        #[cfg(target_os = "linux")]
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        Ok(Self { command, timeout, signal })
    }

    pub fn run(&self, input: &[u8]) -> io::Result<Run> {
        // A file, unlike a pipe, can neither fill nor break, and its offset shows whether it was read.
        let mut file = tempfile::tempfile()?;
        file.write_all(input)?;
        file.rewind()?;

        let start = Instant::now();
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).process_group(0).stdin(file.try_clone()?);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let mut pipes =
            [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)]
                .map(Pipe::new);
        let stop = self.watch(&child, &mut pipes, start);
        let duration = start.elapsed();

        // The solver has not been reaped, so its number cannot have passed to another group.
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        let _ = child.kill();
        let status = child.wait()?;
        kill_orphans();

        let ending = stop?.unwrap_or(Ending::Exited(status));
        let [output, errors] = pipes.map(|pipe| pipe.received);
        Ok(Run { ending, output, errors, has_read: file.stream_position()? > 0, duration })
    }

    /// Collects output until the solver exits, or there is a reason to stop it.
    fn watch(
        &self,
        child: &Child,
        pipes: &mut [Pipe; 2],
        start: Instant,
    ) -> io::Result<Option<Ending>> {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        loop {
            let has_exited = waitid(WaitId::Pid(Pid::from_child(child)), peek)?.is_some();
            let patience = match pipes.iter().any(|pipe| pipe.file.is_some()) {
                _ if has_exited => Duration::ZERO,
                true => Duration::from_millis(5),
                false => Duration::from_micros(50),
            };
            let [has_output, has_errors] = receive(pipes, patience)?;
            let errors = &mut pipes[1].received;
            errors.drain(..errors.len().saturating_sub(KEPT_ERROR_BYTES));

            let is_late = start.elapsed() > self.timeout;
            return Ok(match self.signal.load(Ordering::Relaxed) {
                signal @ 1.. => Some(Ending::Interrupted(signal as u8)),
                _ if pipes[0].received.len() > MAX_OUTPUT_BYTES => Some(Ending::Flooded),
                _ if has_exited && (!has_output && !has_errors || is_late) => None,
                _ if is_late => Some(Ending::TimedOut),
                _ => continue,
            });
        }
    }
}

struct Pipe {
    /// `None` once it is closed.
    file: Option<File>,
    received: Vec<u8>,
}

impl Pipe {
    fn new(descriptor: Option<OwnedFd>) -> Self {
        Self { file: descriptor.map(File::from), received: Vec::new() }
    }
}

/// Reads once from each pipe that has something within `patience`, and says which did.
fn receive(pipes: &mut [Pipe; 2], patience: Duration) -> io::Result<[bool; 2]> {
    let mut polled: Vec<_> = pipes
        .iter()
        .filter_map(|pipe| Some(PollFd::new(pipe.file.as_ref()?, PollFlags::IN)))
        .collect();
    match poll(&mut polled, Timespec::try_from(patience).ok().as_ref()) {
        Ok(_) | Err(rustix::io::Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut is_ready =
        polled.iter().map(|pipe| !pipe.revents().is_empty()).collect::<Vec<_>>().into_iter();
    let (mut buffer, mut received) = ([0; 1 << 16], [false; 2]);
    for (pipe, received) in pipes.iter_mut().zip(&mut received) {
        if let Some(file) = &mut pipe.file
            && is_ready.next() == Some(true)
        {
            let length = file.read(&mut buffer)?;
            pipe.received.extend(&buffer[..length]);
            pipe.file.take_if(|_| length == 0);
            *received = length > 0;
        }
    }
    Ok(received)
}

/// Kills every process that we have adopted, and those that they leave in turn.
fn kill_orphans() {
    let has_children = || {
        waitid(WaitId::All, WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT)
            .is_ok()
    };
    while has_children() {
        let orphans = children();
        if orphans.is_empty() {
            return;
        }
        for orphan in orphans {
            if kill_process(orphan, Signal::KILL).is_err()
                || waitpid(Some(orphan), WaitOptions::empty()).is_err()
            {
                return;
            }
        }
    }
}

fn children() -> Vec<Pid> {
    let own = std::process::id().to_string();
    let child = |entry: fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let status = fs::read(entry.path().join("stat")).ok()?;
        // After the name, which may hold anything, come the state and the parent.
        (String::from_utf8_lossy(&status).rsplit(')').next()?.split_whitespace().nth(1)? == own)
            .then_some(pid)
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
}
