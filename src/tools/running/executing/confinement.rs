//! Keeps a careless program inside its scratch folder. It is no defence against a hostile one.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::scratch::Scratch;

/// What is to be confined.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Work {
    Solver,
    /// A build renames files from one folder to another, which Landlock's first version always forbids.
    Build,
}

/// Whether this system can confine such work.
#[cfg(target_os = "linux")]
pub fn is_available(work: Work) -> bool {
    use landlock::{AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};
    let needed = match work {
        Work::Solver => AccessFs::WriteFile,
        Work::Build => AccessFs::Refer,
    };
    let rules = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    rules.handle_access(needed).and_then(Ruleset::create).is_ok()
}

/// From now on this thread, and all that it starts, can write only to `folder`, to `/dev` and to
/// files that are open already.
#[cfg(target_os = "linux")]
pub fn confine_writes(folder: &Path) -> io::Result<()> {
    use landlock::{ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules};
    // The third version is the first that covers truncation. An older kernel enforces what it can.
    let writes = AccessFs::from_write(ABI::V3);
    Ruleset::default()
        .handle_access(writes)
        .and_then(Ruleset::create)
        .and_then(|rules| rules.add_rules(path_beneath_rules([folder, "/dev".as_ref()], writes)))
        .and_then(|rules| rules.restrict_self())
        .map(drop)
        .map_err(io::Error::other)
}

#[cfg(not(target_os = "linux"))]
pub fn is_available(_work: Work) -> bool {
    false
}

#[cfg(not(target_os = "linux"))]
pub fn confine_writes(_folder: &Path) -> io::Result<()> {
    Ok(())
}

/// Watches the size of a folder that a program is writing to.
pub struct FolderLimit<'a> {
    folder: &'a Path,
    most_bytes: u64,
    next_look: Instant,
}

impl<'a> FolderLimit<'a> {
    /// Even an empty file takes up room, so each counts as this much at least.
    const LEAST_FILE_BYTES: u64 = 4096;

    pub fn new(folder: &'a Path, most_bytes: u64) -> Self {
        Self { folder, most_bytes, next_look: Instant::now() }
    }

    pub fn is_passed(&self) -> bool {
        let entries = WalkDir::new(self.folder).min_depth(1).into_iter().flatten();
        let entries =
            entries.filter(|entry| entry.depth() > 1 || !Scratch::is_own_folder(entry.path()));
        let mut total = 0;
        entries.filter_map(|entry| entry.metadata().ok()).any(|file| {
            total += file.len().max(Self::LEAST_FILE_BYTES);
            total > self.most_bytes
        })
    }

    /// As [`Self::is_passed`], for calling in a loop. A folder of many files is looked at less
    /// often, so that looking takes at most a tenth of the time.
    pub fn is_seen_to_be_passed(&mut self) -> bool {
        let start = Instant::now();
        if start < self.next_look {
            return false;
        }
        let is_passed = self.is_passed();
        self.next_look = start + (10 * start.elapsed()).min(Duration::from_secs(1));
        is_passed
    }
}
