//! The one way in which files are written: all of a set or none, and never beside wrong answers.
//!
//! Each file is first written whole, under a hidden name. Renaming then goes in this order:
//!
//! 1. Old answers are set aside.
//! 2. Inputs and other files get their names.
//! 3. New answers get theirs.
//!
//! So a process that is killed may leave an input without answers, but never with another's. If a
//! step fails, the earlier ones are undone in reverse, which keeps that true as well. Whoever
//! writes tests or answers holds a [`WriteLock`] throughout, so a second writer cannot come between.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

use super::destinations::Destinations;
use super::spooled_file::{SpooledFile, WholeFile, cannot_write, is_special};
use super::write_lock::{Warn, WriteLock};
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::tools::files::names::{answer_paths, folder_of, forms_of, past_links, shown};
use crate::tools::system::file_id::FileId;
use crate::tools::system::permissions::{copy_owner, make_executable};
use crate::tools::system::signals::Deferral;

/// What drafts and old files are called until the set is whole.
pub const HIDDEN_PREFIX: &str = ".twixt-";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Answers,
    Script,
    Other,
}

struct Draft {
    hidden: TempPath,
    path: PathBuf,
    role: Role,
}

pub struct FileSet {
    /// Whether a file with other contents may be replaced.
    may_replace: bool,
    drafts: Vec<Draft>,
    /// Devices and pipes, which are written to and not replaced.
    streams: Vec<WholeFile>,
    /// The files that are rewritten only because they would be paired with a test of the set.
    pub(super) unasked: Vec<PathBuf>,
    /// Signals wait until the drafts, which are dropped first, are gone.
    deferral: Deferral,
}

pub fn refusal(path: &Path, change: &str) -> Box<Diagnostic> {
    let help = Some("nothing was written; --force goes ahead");
    Diagnostic::error(format!("writing this would {change}"))
        .within(shown(path))
        .with_help(help)
        .into()
}

impl FileSet {
    pub fn new(may_replace: bool) -> Self {
        Self {
            may_replace,
            drafts: Vec::new(),
            streams: Vec::new(),
            unasked: Vec::new(),
            deferral: Deferral::start(),
        }
    }

    /// Writes one file that is no test.
    pub fn write_one(file: SpooledFile) -> Fallible {
        let mut set = Self::new(true);
        set.add(file.finish()?, Role::Other)?;
        set.commit(|_| ())
    }

    /// Writes one test, and rewrites the answer files that lie beside it.
    pub fn write_test(
        input: SpooledFile,
        answers: SpooledFile,
        destinations: &mut Destinations,
        may_replace: bool,
        warn: Warn,
    ) -> Fallible {
        let _lock = WriteLock::for_files(&[input.path(), answers.path()], warn)?;
        let mut set = Self::new(may_replace);
        set.add_test(input, answers, destinations)?;
        set.commit(warn)
    }

    pub fn is_interrupted(&self) -> bool {
        self.deferral.signal().is_some()
    }

    /// Returns whether the file is new or changed.
    pub fn add(&mut self, mut file: WholeFile, role: Role) -> Fallible<bool> {
        let is_changed = self.draft(&mut file, role)?;
        if is_special(&file.path) {
            self.streams.push(file);
        }
        Ok(is_changed)
    }

    /// Adds a test and its answers. If the input is new or changed, every other file that would be
    /// paired with either is rewritten too. So `a.in` and `a.out` bring `a.ans` and `a.in.gz` along.
    pub fn add_test(
        &mut self,
        input: SpooledFile,
        answers: SpooledFile,
        destinations: &mut Destinations,
    ) -> Fallible {
        let mut input = input.finish()?;
        let mut answers = answers.finish()?;
        let has_answer_file = !answers.path.as_os_str().is_empty();
        let is_changed = self.draft(&mut input, Role::Other)?;
        if has_answer_file {
            self.draft(&mut answers, Role::Answers)?;
        }
        if is_changed {
            let own = [&input.path, &answers.path].into_iter().filter_map(|path| FileId::of(path));
            let mut seen = HashSet::<FileId>::from_iter(own);
            let mut is_another = |path: &PathBuf| {
                path.is_file() && FileId::of(path).is_some_and(|id| seen.insert(id))
            };
            for name in [input.path.clone(), past_links(&input.path)] {
                for (original, paths, role) in [
                    (&mut input, forms_of(&name), Role::Other),
                    (&mut answers, answer_paths(&name), Role::Answers),
                ] {
                    for path in paths.into_iter().filter(&mut is_another) {
                        let text = original.text().map_err(cannot_write(&path))?;
                        if self.add(destinations.create(&path)?.with(text)?.finish()?, role)? {
                            self.unasked.push(path);
                        }
                    }
                }
            }
        }
        self.streams.extend([input, answers].into_iter().filter(|file| is_special(&file.path)));
        Ok(())
    }

    fn draft(&mut self, file: &mut WholeFile, role: Role) -> Fallible<bool> {
        if is_special(&file.path) {
            return Ok(false);
        }
        if file.path.exists() && !file.would_change_a_file()? {
            return Ok(false);
        } else if file.path.exists() && !self.may_replace {
            return Err(refusal(&file.path, "change a file that is there already"));
        }
        let draft = Draft::of(file, role).map_err(cannot_write(&file.path))?;
        self.drafts.push(draft);
        Ok(true)
    }

    /// Makes the set appear, and names each file that it rewrites unasked.
    pub fn commit(self, warn: Warn) -> Fallible {
        let Self { mut drafts, streams, unasked, deferral, .. } = self;
        drafts.sort_by_key(|draft| draft.role == Role::Answers);
        let mut renames = Renames::default();
        let outcome =
            write_streams(streams, &deferral).and_then(|()| renames.put_in_place(&drafts));
        if outcome.is_err() {
            renames.undo();
        }
        drop((renames, drafts, deferral));
        outcome?;
        for path in unasked {
            let message = format!("rewrote {} too, to match its new test", shown(&path));
            warn(&Diagnostic::warning(message));
        }
        Ok(())
    }
}

/// A pipe blocks for as long as nobody reads it.
fn write_streams(streams: Vec<WholeFile>, deferral: &Deferral) -> Fallible {
    for mut file in streams {
        let path = file.path.clone();
        let write = move || file.copy_to(&mut File::options().append(true).open(&file.path)?);
        deferral.unless_interrupted(write).map_err(cannot_write(&path))?;
    }
    Ok(())
}

fn hidden_file_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    Builder::new().prefix(HIDDEN_PREFIX).make_in(folder_of(path), |name| File::create_new(name))
}

impl Draft {
    fn of(file: &mut WholeFile, role: Role) -> io::Result<Self> {
        // A link is written through, not replaced.
        let path = past_links(&file.path);
        if path.is_symlink() {
            return Err(io::Error::other("it is a loop of symbolic links"));
        }
        let mut hidden = hidden_file_beside(&path)?;
        if let Ok(old) = path.metadata() {
            copy_owner(&old, hidden.as_file());
            hidden.as_file().set_permissions(old.permissions())?;
        }
        file.copy_to(hidden.as_file_mut())?;
        if role == Role::Script {
            make_executable(hidden.path())?;
        }
        Ok(Self { hidden: hidden.into_temp_path(), path, role })
    }
}

/// The renames so far, and the old files that they have set aside.
#[derive(Default)]
struct Renames {
    done: Vec<[PathBuf; 2]>,
    set_aside: Vec<TempPath>,
}

impl Renames {
    fn put_in_place(&mut self, drafts: &[Draft]) -> Fallible {
        // A lone file replaces the old one in one step, which needs no undoing.
        let is_alone = drafts.len() == 1;
        for draft in drafts.iter().filter(|draft| draft.role == Role::Answers && !is_alone) {
            self.set_aside(&draft.path).map_err(cannot_write(&draft.path))?;
        }
        for Draft { hidden, path, .. } in drafts {
            if !is_alone {
                self.set_aside(path).map_err(cannot_write(path))?;
            }
            self.rename(hidden, path).map_err(cannot_write(path))?;
        }
        Ok(())
    }

    fn set_aside(&mut self, path: &Path) -> io::Result<()> {
        if path.exists() {
            let hidden = hidden_file_beside(path)?.into_temp_path();
            self.rename(path, &hidden)?;
            self.set_aside.push(hidden);
        }
        Ok(())
    }

    fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)?;
        self.done.push([from.into(), to.into()]);
        Ok(())
    }

    /// If even this fails, the old files are kept under their hidden names.
    fn undo(&mut self) {
        if self.done.iter().rev().any(|[from, to]| fs::rename(to, from).is_err()) {
            self.set_aside.iter_mut().for_each(|old| old.disable_cleanup(true));
        }
    }
}
