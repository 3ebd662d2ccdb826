//! A process that stands between `twixt` and one run of a solver.
//!
//! A solver's descendants can leave its process group. Linux hands such orphans to a chosen
//! ancestor, but does not say where each came from. So every run gets an ancestor of its own: this
//! program, started again. All its children then belong to that run, and to no other.
//!
//! Its standard input is a socket. When that closes, because `twixt` was interrupted or killed, it
//! ends the run. It sends its [`RunReport`] back on the same socket.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use serde::{Deserialize, Serialize};

use crate::lock::lock;
use crate::sys::signals::Deferral;
use crate::sys::streams::duplicate;

/// The first argument, when this program is started as a supervisor.
pub const MODE: &str = "--supervise-one-run";
const CHECK_EVERY: Duration = Duration::from_millis(10);
const KEPT_ERROR_BYTES: usize = 2048;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct RunLimits {
    pub time: Duration,
    pub memory_bytes: Option<u64>,
    pub output_bytes: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum RunEnding {
    Exited(i32),
    Killed { signal: i32 },
    TimedOut,
    OutOfMemory,
    Flooded,
    Interrupted,
}

#[derive(Serialize, Deserialize)]
pub struct RunReport {
    pub ending: RunEnding,
    pub duration: Duration,
    /// The largest resident size of any of its processes.
    pub peak_bytes: u64,
    pub has_read: bool,
    pub errors: KeptErrors,
}

/// The start and the end of a standard error. They overlap if it was short.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct KeptErrors {
    pub start: Vec<u8>,
    pub end: Vec<u8>,
}

enum Event {
    Exited(Instant),
    SocketClosed,
}

/// The arguments are the [`RunLimits`] as JSON, the input's path, and the solver's command.
pub fn main(arguments: &[OsString]) -> io::Result<()> {
    let [limits, input, program, arguments @ ..] = arguments else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let limits = serde_json::from_slice(limits.as_encoded_bytes())?;
    let report = supervise(Command::new(program).args(arguments), File::open(input)?, limits);
    let reply = serde_json::to_vec(&report.map_err(|error| error.to_string()))?;
    io::Write::write_all(&mut duplicate(io::stdin())?, &reply)
}

fn supervise(command: &mut Command, mut input: File, limits: RunLimits) -> io::Result<RunReport> {
    let signals = Deferral::start();
    #[cfg(target_os = "linux")]
    process::set_child_subreaper(Some(process::getpid()))?;
    // Setting the group makes Rust use `fork`. After `vfork`, the solver's peak memory would
    // start from this process's.
    command.gid(process::getegid().as_raw()).process_group(0);
    command.stdin(input.try_clone()?).stderr(Stdio::piped());
    let output = duplicate(io::stdout())?;

    let start = Instant::now();
    let mut child = command.spawn()?;
    let events = watch(&child);
    let (errors, errors_ended) = collect_errors(&mut child);
    let is_flooded = || output.metadata().is_ok_and(|file| file.len() > limits.output_bytes);
    let is_too_large =
        |bytes: &dyn Fn() -> u64| limits.memory_bytes.is_some_and(|most| bytes() > most);
    let (end, stop) = loop {
        let wait = CHECK_EVERY.min(limits.time.saturating_sub(start.elapsed()));
        let stop = match events.recv_timeout(wait) {
            Ok(Event::Exited(end)) => break (end, None),
            Ok(Event::SocketClosed) => RunEnding::Interrupted,
            _ if signals.signal().is_some() => RunEnding::Interrupted,
            _ if is_flooded() => RunEnding::Flooded,
            _ if is_too_large(&largest_descendant) => RunEnding::OutOfMemory,
            _ if start.elapsed() >= limits.time => RunEnding::TimedOut,
            _ => continue,
        };
        break (Instant::now(), Some(stop));
    };

    // The solver has not been reaped, so its number cannot have passed to another group.
    let _ = process::kill_process_group(Pid::from_child(&child), Signal::KILL);
    let _ = child.kill();
    let status = child.wait()?;
    kill_orphans();
    // Where orphans cannot be adopted, one may hold the pipe open for ever.
    let _ = errors_ended.recv_timeout(Duration::from_secs(1));
    signals.finish();

    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    let peak_bytes = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as u64 * unit;
    let ending = match (stop, status.signal()) {
        (Some(stop), _) => stop,
        _ if is_flooded() => RunEnding::Flooded,
        _ if is_too_large(&|| peak_bytes) => RunEnding::OutOfMemory,
        (_, Some(signal)) => RunEnding::Killed { signal },
        _ => RunEnding::Exited(status.code().unwrap_or(-1)),
    };
    let has_read = input.stream_position()? > 0;
    let errors = lock(&errors).clone();
    Ok(RunReport { ending, duration: end - start, peak_bytes, has_read, errors })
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

/// Drains the child's standard error. The channel closes when that ends.
fn collect_errors(child: &mut Child) -> (Arc<Mutex<KeptErrors>>, mpsc::Receiver<()>) {
    let kept = Arc::<Mutex<KeptErrors>>::default();
    let (sender, ended) = mpsc::channel();
    let shared = Arc::clone(&kept);
    let mut pipe = child.stderr.take().expect("it was piped");
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            let KeptErrors { start, end } = &mut *lock(&shared);
            start.extend(&buffer[..length.min(KEPT_ERROR_BYTES - start.len())]);
            end.extend(&buffer[length.saturating_sub(KEPT_ERROR_BYTES)..length]);
            end.drain(..end.len().saturating_sub(KEPT_ERROR_BYTES));
        }
        drop(sender);
    });
    (kept, ended)
}

/// Kills every process that has been adopted, and those that they leave in turn.
fn kill_orphans() {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    while process::waitid(WaitId::All, peek).is_ok() {
        let mut orphans = processes();
        orphans.retain(|orphan| {
            orphan.parent == process::getpid()
                && process::kill_process(orphan.pid, Signal::KILL).is_ok()
        });
        if orphans.is_empty() {
            return;
        }
        for orphan in orphans {
            let _ = retry_on_intr(|| process::waitpid(Some(orphan.pid), WaitOptions::empty()));
        }
    }
}

fn largest_descendant() -> u64 {
    let all = processes();
    let mut parents = vec![process::getpid()];
    let mut largest = 0;
    while let Some(parent) = parents.pop() {
        for child in all.iter().filter(|other| other.parent == parent) {
            largest = largest.max(child.resident_bytes);
            parents.push(child.pid);
        }
    }
    largest
}

struct Process {
    pid: Pid,
    parent: Pid,
    resident_bytes: u64,
}

/// Every process, on a system that has `/proc`.
fn processes() -> Vec<Process> {
    let read = |entry: fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let status = fs::read(entry.path().join("stat")).ok()?;
        // The name, which may hold anything, ends at the last bracket. The parent is the second
        // field after it, and the resident pages the twenty-second.
        let status = String::from_utf8_lossy(&status);
        let mut fields = status.rsplit(')').next()?.split_whitespace();
        let parent = Pid::from_raw(fields.nth(1)?.parse().ok()?)?;
        let pages: u64 = fields.nth(19)?.parse().ok()?;
        Some(Process { pid, parent, resident_bytes: pages * rustix::param::page_size() as u64 })
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}
