//! A zip that takes the place of a folder of tests.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::SpooledTempFile;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::file_set::refusal;
use super::spooled_file::{SpooledFile, cannot_write, is_same, spool_for};
use crate::common::diagnostic::Fallible;
use crate::tools::files::archive::{self, Member};

/// The new zip, and the members of an old one that it has not matched yet.
pub struct OutputZip {
    path: PathBuf,
    may_replace: bool,
    writer: ZipWriter<SpooledTempFile>,
    unmatched: BTreeMap<PathBuf, Member>,
    /// The names, without their extensions, of the members that are new or changed.
    changed: HashSet<PathBuf>,
}

impl OutputZip {
    pub fn create(path: &Path, may_replace: bool) -> Fallible<Self> {
        let has_contents = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        let unknown = || vec![(PathBuf::new(), Err("it is no archive".into()))];
        let old = has_contents.then(|| archive::list(path, |_| true).unwrap_or_else(unknown));
        let mut unmatched = BTreeMap::new();
        for (name, member) in old.into_iter().flatten() {
            match member {
                Ok(member) => _ = unmatched.insert(name, member),
                Err(_) if may_replace => {}
                Err(reason) => {
                    return Err(refusal(path, &format!("replace what cannot be read: {reason}")));
                }
            }
        }
        let writer = ZipWriter::new(spool_for(path));
        Ok(Self { path: path.into(), may_replace, writer, unmatched, changed: HashSet::new() })
    }

    pub fn add(&mut self, name: &str, contents: &[u8], is_script: bool) -> Fallible {
        let old = self.unmatched.remove(Path::new(name));
        let is_kept = |old: &Member| old.open().and_then(|old| is_same(old, contents));
        if !old.as_ref().is_some_and(|old| is_kept(old).unwrap_or(false)) {
            if old.is_some() && !self.may_replace {
                return Err(refusal(&self.path.join(name), "change a file that is there already"));
            }
            self.changed.insert(Path::new(name).with_extension(""));
        }
        let written = self.start(name, is_script).and_then(|()| self.writer.write_all(contents));
        written.map_err(cannot_write(&self.path))
    }

    fn start(&mut self, name: &str, is_script: bool) -> io::Result<()> {
        let mode = if is_script { 0o755 } else { 0o644 };
        Ok(self.writer.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?)
    }

    /// Copies the whole zip to `file`. Old members stay if their names start with `kept_prefix`,
    /// unless they belong to a test that has changed.
    pub fn finish(mut self, kept_prefix: Option<&str>, file: SpooledFile) -> Fallible<SpooledFile> {
        for (name, member) in std::mem::take(&mut self.unmatched) {
            let text = name.to_string_lossy();
            let is_kept = kept_prefix.is_some_and(|prefix| text.starts_with(prefix));
            if is_kept && !self.changed.contains(&name.with_extension("")) {
                let started = self.start(&text, member.is_executable);
                let copied = started.and_then(|()| io::copy(&mut member.open()?, &mut self.writer));
                copied.map_err(cannot_write(&self.path))?;
            } else if !self.may_replace {
                return Err(refusal(&self.path.join(name), "drop this member of the archive"));
            }
        }
        let finished = self.writer.finish().map_err(io::Error::from);
        let rewound = finished.and_then(|mut zip| zip.rewind().map(|()| zip));
        file.with(rewound.map_err(cannot_write(&self.path))?)
    }
}
