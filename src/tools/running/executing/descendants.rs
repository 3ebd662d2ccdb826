//! The processes that descend from this one.
//!
//! Not every Linux lists a process's children, and reading all of `/proc` takes longer the more
//! processes the machine has. But Linux gives out PIDs in order, so a new descendant has one of
//! the PIDs that were given out since the last look. Only those are read.

use std::fs;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

/// What some processes use.
#[derive(Default)]
pub struct Usage {
    /// The resident size of the largest.
    pub largest_bytes: u64,
    /// For all of them together, with the children that they have waited for.
    pub cpu: Duration,
}

pub struct Descendants {
    known: Vec<i32>,
    /// The newest PID at each of the last two looks. A process has its PID a moment before
    /// it appears in `/proc`, so each PID is tried twice.
    newest_seen: [i32; 2],
}

impl Descendants {
    /// `child` is the only descendant so far.
    pub fn new(child: Pid) -> Self {
        let child = child.as_raw_pid();
        Self { known: vec![child], newest_seen: [child; 2] }
    }

    pub fn usage(&mut self) -> Usage {
        let mut usage = Usage::default();
        for process in self.look() {
            usage.largest_bytes = usage.largest_bytes.max(process.resident_bytes);
            usage.cpu += process.cpu;
        }
        usage
    }

    /// Kills every process that has been adopted, and those that they leave in turn.
    pub fn kill_orphans(&mut self) {
        let kill_children = |mut processes: Vec<Process>| {
            processes.retain(|orphan| {
                orphan.parent == process::getpid()
                    && process::kill_process(orphan.pid, Signal::KILL).is_ok()
            });
            for orphan in &processes {
                let _ = retry_on_intr(|| process::waitpid(Some(orphan.pid), WaitOptions::empty()));
            }
            processes.len()
        };
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        while process::waitid(WaitId::All, peek).is_ok() {
            // An orphan that was missed must not live on, so all of `/proc` is the last resort.
            if kill_children(self.look()) == 0 && kill_children(read(every_pid())) == 0 {
                return;
            }
        }
    }

    fn look(&mut self) -> Vec<Process> {
        let [earlier, latest] = self.newest_seen;
        let newest = newest_pid();
        self.newest_seen = [latest, newest.unwrap_or(latest)];
        let mut pids = match newest {
            Some(newest) if earlier <= latest && latest <= newest => {
                self.known.iter().copied().chain(earlier + 1..=newest).collect()
            }
            // The PIDs have reached their limit, and started again.
            _ => every_pid(),
        };
        pids.sort_unstable();
        pids.dedup();

        let mut others = read(pids);
        let mut descendants = Vec::new();
        let mut parents = vec![process::getpid()];
        while let Some(parent) = parents.pop() {
            for child in others.extract_if(.., |other| other.parent == parent) {
                parents.push(child.pid);
                descendants.push(child);
            }
        }
        self.known = descendants.iter().map(|process| process.pid.as_raw_pid()).collect();
        descendants
    }
}

fn newest_pid() -> Option<i32> {
    fs::read_to_string("/proc/loadavg").ok()?.split_whitespace().last()?.parse().ok()
}

fn every_pid() -> Vec<i32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

struct Process {
    pid: Pid,
    parent: Pid,
    resident_bytes: u64,
    cpu: Duration,
}

fn read(pids: Vec<i32>) -> Vec<Process> {
    pids.into_iter().filter_map(Process::read).collect()
}

impl Process {
    /// Threads have IDs among the PIDs too, and give `None`.
    fn read(pid: i32) -> Option<Self> {
        let status = fs::read(format!("/proc/{pid}/stat")).ok()?;
        let status = String::from_utf8_lossy(&status);
        // The second field is a name that may hold anything, and ends at the last bracket.
        let fields = Vec::from_iter(status.rsplit(')').next()?.split_whitespace());
        // The positions are those of the manual page proc_pid_stat(5).
        let field = |position: usize| fields.get(position - 3)?.parse::<i64>().ok();
        let exit_signal = field(38)?;
        if exit_signal < 0 {
            return None;
        }
        let ticks: i64 = (14..=17).filter_map(field).sum();
        let ticks_per_second = rustix::param::clock_ticks_per_second();
        Some(Self {
            pid: Pid::from_raw(pid)?,
            parent: Pid::from_raw(field(4)? as i32)?,
            resident_bytes: field(24)? as u64 * rustix::param::page_size() as u64,
            cpu: Duration::from_secs_f64(ticks as f64 / ticks_per_second as f64),
        })
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::Read;
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_grandchild_is_found_and_a_thread_is_not_a_process() {
        let mut command = Command::new("sh");
        command.args(["-c", "(echo; cat); true"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let pid = Pid::from_child(&child);
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        assert!(Descendants::new(pid).look().iter().any(|process| process.parent == pid));
        child.wait().unwrap();

        let own_id = || fs::read_link("/proc/thread-self").unwrap();
        let read_self =
            move || Process::read(own_id().file_name()?.to_str()?.parse().ok()?).map(|_| ());
        assert_eq!(std::thread::spawn(read_self).join().unwrap(), None);
    }
}
