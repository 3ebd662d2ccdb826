//! The processes that descend from this one.

use std::fs;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

/// Kills every process that has been adopted, and those that they leave in turn.
pub fn kill_orphans() {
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

/// What the living descendants of this process use.
#[derive(Default)]
pub struct Usage {
    /// The resident size of the largest.
    pub largest_bytes: u64,
    /// For all of them together, with the children that they have waited for.
    pub cpu: Duration,
}

pub fn usage_of_descendants() -> Usage {
    let all = processes();
    let mut parents = vec![process::getpid()];
    let mut usage = Usage::default();
    while let Some(parent) = parents.pop() {
        for child in all.iter().filter(|other| other.parent == parent) {
            usage.largest_bytes = usage.largest_bytes.max(child.resident_bytes);
            usage.cpu += child.cpu;
            parents.push(child.pid);
        }
    }
    usage
}

struct Process {
    pid: Pid,
    parent: Pid,
    resident_bytes: u64,
    cpu: Duration,
}

/// Every process, on a system that has `/proc`.
fn processes() -> Vec<Process> {
    let read = |entry: fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let status = fs::read(entry.path().join("stat")).ok()?;
        // The name, which may hold anything, ends at the last bracket. The parent is the second
        // field after it, the four CPU times start at the twelfth, and the resident pages are the
        // twenty-second.
        let status = String::from_utf8_lossy(&status);
        let mut fields = status.rsplit(')').next()?.split_whitespace();
        let parent = Pid::from_raw(fields.nth(1)?.parse().ok()?)?;
        let ticks = fields.by_ref().skip(9).take(4).filter_map(|time| time.parse::<f64>().ok());
        let cpu = Duration::from_secs_f64(
            ticks.sum::<f64>() / rustix::param::clock_ticks_per_second() as f64,
        );
        let pages: u64 = fields.nth(6)?.parse().ok()?;
        Some(Process {
            pid,
            parent,
            resident_bytes: pages * rustix::param::page_size() as u64,
            cpu,
        })
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}
