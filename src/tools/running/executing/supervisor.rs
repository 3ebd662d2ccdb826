//! A process that stands between `twixt` and one run of a solver.
//!
//! A solver's descendants can leave its process group. Linux hands such orphans to a chosen
//! ancestor, but does not say where each came from. So every run gets an ancestor of its own: this
//! program, started again. All its children then belong to that run, and to no other.
//!
//! Its standard input is a socket. When that closes, because `twixt` was interrupted or killed, it
//! ends the run. It sends its [`RunReport`] back on the same socket.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};
use serde::{Deserialize, Serialize};
use signal_hook::consts::SIGXFSZ;

use super::confinement::{FolderLimit, Work, confine_writes, is_available};
use super::descendants::{Descendants, Usage};
use super::kept_errors::KeptErrors;
use crate::common::lock::lock;
use crate::tools::system::signals::Deferral;
use crate::tools::system::streams::{duplicate, enlarge_pipe};

/// The first argument, when this program is started as a supervisor.
pub const MODE: &str = "--supervise-one-run";
const CHECK_EVERY: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct RunLimits {
    /// By the clock.
    pub time: Duration,
    pub cpu: Option<Duration>,
    pub memory_bytes: Option<u64>,
    /// What a process may use beyond that, for a virtual machine or a sanitizer.
    pub runtime_bytes: u64,
    /// Without it, the stack is as large as this process's.
    pub stack_bytes: Option<u64>,
    pub output_bytes: u64,
    /// For the size of the scratch folder, if there is one.
    pub disk_bytes: Option<u64>,
    /// What it is, if it may write only to that folder.
    pub confined_as: Option<Work>,
}

impl RunLimits {
    /// The lower of the two limits on time.
    pub fn seconds(&self) -> f64 {
        self.cpu.map_or(self.time, |cpu| cpu.min(self.time)).as_secs_f64()
    }

    fn broken_by(&self, usage: &Usage) -> Option<RunEnding> {
        if self.memory_bytes.is_some_and(|most| usage.largest_bytes > most + self.runtime_bytes) {
            return Some(RunEnding::OutOfMemory);
        }
        self.cpu.is_some_and(|most| usage.cpu > most).then_some(RunEnding::OutOfCpuTime)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum RunEnding {
    Exited(i32),
    Killed { signal: i32 },
    TimedOut,
    OutOfCpuTime,
    OutOfMemory,
    Flooded,
    OutOfDisk,
    Interrupted,
}

#[derive(Serialize, Deserialize)]
pub struct RunReport {
    pub ending: RunEnding,
    pub duration: Duration,
    /// The CPU time of all its processes and threads.
    pub cpu: Duration,
    /// The largest resident size of any of its processes.
    pub peak_bytes: u64,
    pub has_read: bool,
    pub errors: KeptErrors,
}

enum Event {
    Exited(Instant),
    SocketClosed,
}

/// A path that starts this very program, even after its file has been replaced. Where the system
/// has no such path, the program is copied to `folder`.
pub fn own_program(folder: &Path) -> io::Result<PathBuf> {
    let running = Path::new("/proc/self/exe");
    if running.exists() {
        return Ok(running.into());
    }
    let copy = folder.join("supervisor");
    std::fs::copy(std::env::current_exe()?, &copy).map(|_| copy)
}

/// The arguments are the [`RunLimits`] as JSON, the input's path, the path of a file that counts
/// as output too, the scratch folder, and the solver's command. An empty word stands for no path.
pub fn main(arguments: &[OsString]) -> io::Result<()> {
    let [limits, input, output_file, scratch, program, arguments @ ..] = arguments else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let limits = serde_json::from_slice(limits.as_encoded_bytes())?;
    let report = supervise(
        Command::new(program).args(arguments),
        File::open(input)?,
        output_file.as_ref(),
        scratch.as_ref(),
        limits,
    );
    let reply = serde_json::to_vec(&report.map_err(|error| error.to_string()))?;
    duplicate(io::stdin())?.write_all(&reply)
}

fn supervise(
    command: &mut Command,
    mut input: File,
    output_file: &Path,
    scratch: &Path,
    limits: RunLimits,
) -> io::Result<RunReport> {
    let signals = Deferral::start();
    #[cfg(target_os = "linux")]
    process::set_child_subreaper(Some(process::getpid()))?;
    if let Some(bytes) = limits.stack_bytes {
        pass_on_limit(Resource::Stack, bytes.min(largest_stack_bytes()));
    }
    if let Some(bytes) = limits.disk_bytes {
        // This limit stops one file at once, even a file that has no name in the folder.
        pass_on_limit(Resource::Fsize, bytes.max(limits.output_bytes) + 1);
        pass_on_limit(Resource::Core, 0);
    }
    if limits.confined_as.is_some_and(is_available) {
        confine_writes(scratch)?;
    }
    let mut disk = limits.disk_bytes.map(|bytes| FolderLimit::new(scratch, bytes));
    // Setting the group makes Rust use `fork`. After `vfork`, the solver's peak memory would
    // start from this process's.
    command.gid(process::getegid().as_raw()).process_group(0);
    // Standard output is a pipe, since opening `/dev/stdout` again would empty a file.
    command.stdin(input.try_clone()?).stdout(Stdio::piped()).stderr(Stdio::piped());
    let output = duplicate(io::stdout())?;

    let start = Instant::now();
    let mut child = command.spawn()?;
    let events = watch(&child);
    let mut descendants = Descendants::new(Pid::from_child(&child));
    let (errors, pipes_ended) = drain_pipes(&mut child, output.try_clone()?, limits.output_bytes);
    let is_flooded = || {
        let files = [output.metadata(), output_file.metadata()];
        files.iter().flatten().any(|file| file.len() > limits.output_bytes)
    };
    let has_usage_limit = limits.memory_bytes.is_some() || limits.cpu.is_some();
    let (end, stop) = loop {
        let wait = CHECK_EVERY.min(limits.time.saturating_sub(start.elapsed()));
        let stop = match events.recv_timeout(wait) {
            Ok(Event::Exited(end)) => break (end, None),
            Ok(Event::SocketClosed) => Some(RunEnding::Interrupted),
            _ if signals.signal().is_some() => Some(RunEnding::Interrupted),
            _ if is_flooded() => Some(RunEnding::Flooded),
            _ if disk.as_mut().is_some_and(FolderLimit::is_seen_to_be_passed) => {
                Some(RunEnding::OutOfDisk)
            }
            _ if start.elapsed() >= limits.time => Some(RunEnding::TimedOut),
            _ if has_usage_limit => limits.broken_by(&descendants.usage()),
            _ => None,
        };
        if stop.is_some() {
            break (Instant::now(), stop);
        }
    };

    // The solver has not been reaped, so its PID cannot have passed to another group.
    let _ = process::kill_process_group(Pid::from_child(&child), Signal::KILL);
    let _ = child.kill();
    let status = child.wait()?;
    descendants.kill_orphans();
    // Where orphans cannot be adopted, one may hold a pipe open for ever.
    let copied = pipes_ended.recv_timeout(Duration::from_secs(5));
    signals.finish();
    if let Ok(error) = copied {
        return Err(io::Error::other(format!("its output cannot be kept: {error}")));
    }

    let usage = usage_of_children()?;
    let ending = match (stop.or(limits.broken_by(&usage)), status.signal()) {
        (Some(stop), _) => stop,
        _ if is_flooded() => RunEnding::Flooded,
        (_, Some(SIGXFSZ)) if disk.is_some() => RunEnding::OutOfDisk,
        _ if disk.is_some_and(|disk| disk.is_passed()) => RunEnding::OutOfDisk,
        (_, Some(signal)) => RunEnding::Killed { signal },
        _ => RunEnding::Exited(status.code().unwrap_or(-1)),
    };
    Ok(RunReport {
        ending,
        duration: end - start,
        cpu: usage.cpu,
        peak_bytes: usage.largest_bytes,
        has_read: input.stream_position()? > 0,
        errors: lock(&errors).clone(),
    })
}

/// Each new thread gets a stack as large as the limit, and Linux refuses to map one that is larger
/// than its memory.
fn largest_stack_bytes() -> u64 {
    #[cfg(target_os = "linux")]
    let machine = rustix::system::sysinfo();
    #[cfg(target_os = "linux")]
    return (machine.totalram as u64 / 2).saturating_mul(machine.mem_unit.into());
    #[cfg(not(target_os = "linux"))]
    u64::MAX
}

/// Sets a limit for the solver to inherit. A system that refuses it keeps its usual one.
fn pass_on_limit(resource: Resource, limit: u64) {
    let maximum = process::getrlimit(resource).maximum;
    let current = Some(maximum.map_or(limit, |most| most.min(limit)));
    let _ = process::setrlimit(resource, Rlimit { current, maximum });
}

/// What the children that have been waited for used.
fn usage_of_children() -> io::Result<Usage> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    let microseconds = (usage.user_time() + usage.system_time()).num_microseconds();
    Ok(Usage {
        largest_bytes: usage.max_rss() as u64 * unit,
        cpu: Duration::from_micros(microseconds as u64),
    })
}

fn watch(child: &Child) -> mpsc::Receiver<Event> {
    let (sender, events) = mpsc::channel();
    let pid = Pid::from_child(child);
    let other_sender = sender.clone();
    thread::spawn(move || {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let _ = retry_on_intr(|| process::waitid(WaitId::Pid(pid), options));
        sender.send(Event::Exited(Instant::now()))
    });
    thread::spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        other_sender.send(Event::SocketClosed)
    });
    events
}

/// Copies the child's standard output to `output`, up to a byte past the limit, and keeps what
/// matters of its standard error. The channel closes when both have ended, and carries a failure
/// to write.
fn drain_pipes(
    child: &mut Child,
    mut output: File,
    limit: u64,
) -> (Arc<Mutex<KeptErrors>>, mpsc::Receiver<io::Error>) {
    let (sender, ended) = mpsc::channel();
    let output_sender = sender.clone();
    let pipe = File::from(std::os::fd::OwnedFd::from(child.stdout.take().expect("it was piped")));
    enlarge_pipe(&pipe);
    thread::spawn(move || {
        if let Err(error) = io::copy(&mut pipe.take(limit + 1), &mut output) {
            let _ = output_sender.send(error);
        }
    });

    let kept = Arc::<Mutex<KeptErrors>>::default();
    let shared = Arc::clone(&kept);
    let mut pipe = child.stderr.take().expect("it was piped");
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            lock(&shared).add(&buffer[..length]);
        }
        lock(&shared).end_line();
        drop(sender);
    });
    (kept, ended)
}
