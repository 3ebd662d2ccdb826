//! Counts a run's instructions with Valgrind's Cachegrind.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::supervisor::{RunEnding, RunLimits, RunReport};
use super::workspace::RunError;

/// A program runs about 35 times as slowly under Cachegrind, and some far more so.
const SLOWDOWN: u32 = 100;
/// What Valgrind may use beside the program, for its own code and its translations.
const OWN_BYTES: u64 = 512 << 20;
/// The names of the files that each process leaves, before its PID.
const COUNTS: &str = "cachegrind.";
const LOG: &str = "valgrind.";

pub fn check_installed() -> Result<(), RunError> {
    let missing = |_| RunError::CannotCount("Valgrind is not on the PATH".into());
    which::which("valgrind").map(drop).map_err(missing)
}

/// The words that go before a command, whose processes then leave their counts in `folder`. The
/// limits grow to allow for that.
pub fn wrapper(folder: &Path, limits: &mut RunLimits) -> Vec<OsString> {
    limits.time = limits.time.saturating_mul(SLOWDOWN);
    limits.cpu = limits.cpu.map(|cpu| cpu.saturating_mul(SLOWDOWN));
    limits.runtime_bytes += OWN_BYTES;
    let folder = folder.to_string_lossy().replace('%', "%%");
    let options = [
        format!("--main-stacksize={}", limits.stack_bytes.unwrap_or(0).clamp(1 << 20, 1 << 30)),
        format!("--cachegrind-out-file={folder}/{COUNTS}%p"),
        format!("--log-file={folder}/{LOG}%p"),
    ];
    let words = "valgrind --tool=cachegrind --cache-sim=no --trace-children=yes --vgdb=no";
    words.split(' ').map(String::from).chain(options).map(OsString::from).collect()
}

/// The instructions of all the processes of a run. One that was stopped at a limit has no count.
pub fn count(folder: &Path, report: &RunReport) -> Result<u64, RunError> {
    let mut total = 0;
    for entry in fs::read_dir(folder).map_err(RunError::TemporaryFolder)?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let text =
            String::from_utf8_lossy(&fs::read(entry.path()).unwrap_or_default()).into_owned();
        if name.starts_with(COUNTS) {
            let summary = text.lines().rev().find_map(|line| line.strip_prefix("summary: "));
            total += summary.and_then(|count| count.trim().parse().ok()).unwrap_or(0);
        } else if name.starts_with(LOG) && text.contains("Unrecognised instruction") {
            let cause = "the solver has an instruction that Valgrind lacks, such as one of AVX-512";
            return Err(RunError::CannotCount(cause.into()));
        }
    }
    if total == 0 && matches!(report.ending, RunEnding::Exited(_) | RunEnding::Killed { .. }) {
        let errors = String::from_utf8_lossy(&report.errors.start);
        let cause = errors.lines().next().unwrap_or("it left no count");
        return Err(RunError::CannotCount(format!("Valgrind cannot run the solver: {cause}")));
    }
    Ok(total)
}
