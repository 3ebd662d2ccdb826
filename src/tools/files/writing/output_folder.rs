//! A folder, or a zip in place of one, that takes a set of tests whole or not at all.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::destinations::Destinations;
use super::file_set::{FileSet, Role};
use super::output_zip::OutputZip;
use super::spooled_file::{SpooledFile, cannot_write};
use super::write_lock::{Warn, WriteLock};
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::tools::files::folder::{SUITES, expand};
use crate::tools::files::names::{folder_of, has_extension, past_links, uncompressed_name};
use crate::tools::system::signals::Deferral;

/// The fields are dropped in order: the files first, then their folders, the lock and the signals.
pub struct OutputFolder {
    path: PathBuf,
    target: Target,
    files: FileSet,
    made_folders: MadeFolders,
    destinations: Destinations,
    warn: Warn,
    _lock: WriteLock,
    _deferral: Deferral,
}

enum Target {
    /// The set has the inputs that this run has written there.
    Folder(HashSet<PathBuf>),
    Zip(Box<OutputZip>),
}

/// Whether `--out` means a zip. A folder that is there already stays one, whatever its name.
pub fn names_a_zip(path: &Path) -> bool {
    has_extension(path, &["zip"]) && !path.is_dir()
}

impl OutputFolder {
    /// Unless `may_replace` is set, writing fails where it would change a file.
    pub fn create(path: &Path, may_replace: bool, warn: Warn) -> Fallible<Self> {
        let deferral = Deferral::start();
        let mut made_folders = MadeFolders::default();
        let real = past_links(path);
        let folder = if names_a_zip(path) { folder_of(&real) } else { &real };
        let lock = loop {
            made_folders.make(folder).map_err(cannot_write(path))?;
            let lock = WriteLock::for_folders([folder], warn)?;
            if !lock.has_lost(folder) {
                break lock;
            }
        };
        let target = if names_a_zip(path) {
            Target::Zip(Box::new(OutputZip::create(path, may_replace)?))
        } else {
            Target::Folder(HashSet::new())
        };
        Ok(Self {
            path: path.into(),
            target,
            // A zip has been compared member by member before it joins the set.
            files: FileSet::new(may_replace || names_a_zip(path)),
            made_folders,
            destinations: Destinations::new([]),
            warn,
            _lock: lock,
            _deferral: deferral,
        })
    }

    /// Adds a file that is no test. Its name may start with subfolders, and a script gets executable bits.
    pub fn add(&mut self, name: &str, contents: &[u8]) -> Fallible {
        self.stop_if_interrupted()?;
        let is_script = contents.starts_with(b"#!");
        match &mut self.target {
            Target::Zip(zip) => zip.add(name.as_ref(), contents, is_script).map(drop),
            Target::Folder(_) => {
                let file = self.file(name, contents)?.finish()?;
                self.files.add(file, if is_script { Role::Script } else { Role::Other }).map(drop)
            }
        }
    }

    /// Adds an input and its answers, each as a name and its contents.
    pub fn add_test(&mut self, input: (&str, &[u8]), answers: (&str, &[u8])) -> Fallible {
        self.stop_if_interrupted()?;
        match &mut self.target {
            Target::Zip(zip) => {
                return zip.add_test(input, answers).map(|more| self.files.unasked.extend(more));
            }
            Target::Folder(written) => written.insert(self.path.join(input.0)),
        };
        let input = self.file(input.0, input.1)?;
        let answers = self.file(answers.0, answers.1)?;
        self.files.add_test(input, answers, &mut self.destinations)
    }

    fn file(&mut self, name: &str, contents: &[u8]) -> Fallible<SpooledFile> {
        let path = self.path.join(name);
        self.made_folders.make(folder_of(&path)).map_err(cannot_write(&path))?;
        self.destinations.create(&path)?.with(contents)
    }

    /// The signal takes effect once this folder has been dropped, so the error is never shown.
    fn stop_if_interrupted(&self) -> Fallible {
        match self.files.is_interrupted() {
            true => Err(Diagnostic::error("the run was interrupted").into()),
            false => Ok(()),
        }
    }

    /// Makes the set appear. Returns the other tests that the folder holds.
    pub fn commit(mut self) -> Fallible<Vec<PathBuf>> {
        let mut others = Vec::new();
        match self.target {
            Target::Folder(written) => {
                let (tests, _) = expand(std::slice::from_ref(&self.path), SUITES, false);
                others.extend(tests.iter().map(|test| test.path().to_owned()));
                others.retain(|test| test.is_file() && !written.contains(&uncompressed_name(test)));
            }
            Target::Zip(zip) => {
                let file = self.destinations.create(&self.path)?;
                others.extend(zip.others().into_iter().filter(|path| SUITES.is_candidate(path)));
                let whole = zip.finish(file)?.finish()?;
                self.files.add(whole, Role::Other)?;
            }
        }
        self.files.commit(self.warn)?;
        self.made_folders.0.clear();
        Ok(others)
    }
}

/// Folders that are removed again if the set is not written.
#[derive(Default)]
struct MadeFolders(Vec<PathBuf>);

impl MadeFolders {
    fn make(&mut self, folder: &Path) -> io::Result<()> {
        if !folder.is_dir() && folder != Path::new(".") {
            self.make(folder_of(folder))?;
            match fs::create_dir(folder) {
                // Another job that writes its own part of the suite has just made it.
                Err(_) if folder.is_dir() => {}
                made => made.map(|()| self.0.push(folder.into()))?,
            }
        }
        Ok(())
    }
}

impl Drop for MadeFolders {
    fn drop(&mut self) {
        for folder in self.0.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}
