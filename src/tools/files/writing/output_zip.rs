//! A zip that takes the place of a folder of tests. As in a folder, whatever is there already stays.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::SpooledTempFile;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::file_set::refusal;
use super::spooled_file::{SpooledFile, cannot_write, is_same, spool_for};
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::suite::input::decode::decompressed;
use crate::tools::files::archive::{self, Member, member_name};
use crate::tools::files::names::{answer_paths, forms_of, shown};

pub struct OutputZip {
    path: PathBuf,
    may_replace: bool,
    /// The members that are new or changed.
    writer: ZipWriter<SpooledTempFile>,
    /// The old members that nothing has been written over.
    old: BTreeMap<PathBuf, Member>,
    replaced: BTreeSet<PathBuf>,
}

impl OutputZip {
    /// A file that cannot be read whole is refused, since replacing it would lose what it holds.
    pub fn create(path: &Path, may_replace: bool) -> Fallible<Self> {
        let has_contents = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        let read = || {
            let members = archive::list(path, |_| true).ok_or("it is no archive")?;
            let check = |(name, member): (PathBuf, Result<Member, String>)| {
                let member = member?;
                let read = member.open().and_then(|mut text| io::copy(&mut text, &mut io::sink()));
                read.map(|_| (name, member)).map_err(|error| error.to_string())
            };
            members.into_iter().map(check).collect()
        };
        let old = if has_contents { read() } else { Ok(BTreeMap::new()) };
        let old = old.map_err(|reason: String| {
            let error = Diagnostic::error(format!("nothing can be added to this file: {reason}"));
            error.within(shown(path)).with_help(Some("move it away, or name another"))
        })?;
        let writer = ZipWriter::new(spool_for(path));
        Ok(Self { path: path.into(), may_replace, writer, old, replaced: BTreeSet::new() })
    }

    /// Returns whether the member is new or changed. A name such as `a.in.gz` gets it compressed.
    pub fn add(&mut self, name: &Path, contents: &[u8], is_script: bool) -> Fallible<bool> {
        let path = self.path.join(name);
        if let Some(old) = self.old.remove(name) {
            let text = old.open().and_then(decompressed);
            if text.and_then(|(_, text)| is_same(text, contents)).unwrap_or(false) {
                return Ok(false);
            } else if !self.may_replace {
                return Err(refusal(&path, "change a file that is there already"));
            }
            self.replaced.insert(name.into());
        }
        let mode = if is_script { 0o755 } else { 0o644 };
        let options = SimpleFileOptions::default().unix_permissions(mode);
        let started = self.writer.start_file_from_path(name, options).map_err(io::Error::from);
        let mut stored = SpooledFile::new(&path)?.with(contents)?.finish()?;
        started.and_then(|()| stored.copy_to(&mut self.writer)).map_err(cannot_write(&path))?;
        Ok(true)
    }

    /// Adds a test and its answers. If the input is new or changed, every old member that would be
    /// paired with it is rewritten too, and the result has their paths.
    pub fn add_test(
        &mut self,
        input: (&str, &[u8]),
        answers: (&str, &[u8]),
    ) -> Fallible<Vec<PathBuf>> {
        let name = Path::new(input.0);
        let is_changed = self.add(name, input.1, false)?;
        self.add(answers.0.as_ref(), answers.1, false)?;
        let mut rewritten = Vec::new();
        for (others, contents) in [(forms_of(name), input.1), (answer_paths(name), answers.1)] {
            for other in others {
                if is_changed
                    && self.old.contains_key(&other)
                    && self.add(&other, contents, false)?
                {
                    rewritten.push(self.path.join(other));
                }
            }
        }
        Ok(rewritten)
    }

    /// The paths of the old members that this run has not written.
    pub fn others(&self) -> Vec<PathBuf> {
        self.old.keys().map(|name| self.path.join(name)).collect()
    }

    /// Copies the old members and then the new ones to `file`, without compressing any again.
    pub fn finish(self, file: SpooledFile) -> Fallible<SpooledFile> {
        let Self { path, writer, replaced, .. } = self;
        let merge = || {
            let mut whole = ZipWriter::new(spool_for(&path));
            if path.metadata().is_ok_and(|file| file.len() > 0) {
                let mut old = ZipArchive::new(File::open(&path)?)?;
                for index in 0..old.len() {
                    let member = old.by_index_raw(index)?;
                    if !replaced.contains(&member_name(&member)?) {
                        whole.raw_copy_file(member)?;
                    }
                }
            }
            whole.merge_archive(writer.finish_into_readable()?)?;
            let mut whole = whole.finish()?;
            whole.flush().and(whole.rewind()).map(|()| whole)
        };
        file.with(merge().map_err(cannot_write(&path))?)
    }
}
