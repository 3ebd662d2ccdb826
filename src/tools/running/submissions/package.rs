//! A Kattis problem package that `run` is given: its limits, its tests and its submissions.

use std::io;
use std::path::{Path, PathBuf};

use super::expectation::Expectation;
use super::package_settings::{PackageSettings, fault};
use super::roster::Roster;
use super::submitted_files::{Copier, Room, is_archive};
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::problems::shared_tools::Words;
use crate::tools::checking::answers::AnswerChecker;
use crate::tools::files::folder::{EVERY_FILE, FolderRule, SUITES, expand};
use crate::tools::files::names::{shown, uncompressed_name};
use crate::tools::files::source::Source;
use crate::tools::running::marking::test_file::TestFile;

const ANSWERS: FolderRule =
    FolderRule { is_input: |path| path.extension() == Some("ans".as_ref()), ..EVERY_FILE };

pub struct Package {
    /// The folder or the archive.
    path: PathBuf,
    /// Where `problem.yaml` is. An archive may have it in a folder.
    root: PathBuf,
    pub settings: PackageSettings,
}

impl Package {
    /// `None` if `path` is no package.
    pub fn open(path: &Path) -> Fallible<Option<Self>> {
        if !path.join("problem.yaml").is_file() && !is_archive(path) {
            return Ok(None);
        }
        let (files, _) = expand(&[path.into()], EVERY_FILE, false);
        let depth = |file: &&Source| file.path().components().count();
        let is_settings = |file: &&Source| file.path().ends_with("problem.yaml");
        let Some(settings) = files.iter().filter(is_settings).min_by_key(depth) else {
            return Ok(None);
        };
        if depth(&settings) > path.components().count() + 2 {
            return Ok(None);
        }
        let root = settings.path().parent().unwrap_or(path).to_owned();
        let settings = PackageSettings::read(settings, &root, &files)?;
        Ok(Some(Self { path: path.into(), root, settings }))
    }

    fn data_files(&self, rule: FolderRule) -> Vec<Source> {
        let (mut files, _) = expand(std::slice::from_ref(&self.path), rule, true);
        // A source with the package's own path says what is wrong with the package.
        files.retain(|it| it.path().starts_with(self.root.join("data")) || it.path() == self.path);
        files
    }

    pub fn tests(&self) -> Fallible<Vec<Source>> {
        let tests = self.data_files(SUITES);
        if tests.is_empty() {
            let error = Diagnostic::error("the package has no test in `data`");
            return Err(error.within(shown(&self.path)).into());
        }
        Ok(tests)
    }

    /// A judge would mark by the package's own answers, so they must be the right ones.
    pub fn verify_answers(&self, tests: &[TestFile], words: Words) -> Fallible {
        let stem = |path: &Path| uncompressed_name(path).with_extension("");
        // Kattis lets an answer file be empty.
        for file in self.data_files(ANSWERS).iter().filter(|file| file.size() != Some(0)) {
            let is_its_test = |test: &&TestFile| stem(test.name.as_ref()) == stem(file.path());
            let Some(test) = tests.iter().find(is_its_test) else { continue };
            let mut checker = AnswerChecker::new(words, file.text());
            checker.mark(test.stored.verdicts().map_err(Diagnostic::unreadable)?);
            if let Some(flaw) = checker.finish().first() {
                let details = flaw.describe(words, test.stored.count);
                return Err(fault(file, &format!("the package's answer is at fault: {details}")));
            }
        }
        Ok(())
    }

    /// Adds the submissions to a roster, each with what its folder asks of it.
    pub fn add_submissions(&self, roster: &mut Roster<'_>) -> Fallible {
        let name = self.root.join("submissions");
        let mut folder = name.clone();
        if self.path.is_file() {
            let copy = roster.workspace.path("package");
            self.unpack_submissions(&copy)
                .map_err(|error| Diagnostic::unreadable(error).within(shown(&self.path)))?;
            folder = copy.join(name.strip_prefix(&self.path).expect("the root is in the archive"));
        }
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let mut kinds = Vec::from_iter(entries.map(|entry| entry.file_name()));
        kinds.sort();
        for kind in kinds {
            let first = roster.solvers.len();
            let expectation =
                Expectation::of_folder(&kind.to_string_lossy(), self.settings.version);
            match expectation.filter(|_| folder.join(&kind).is_dir()) {
                Some(_) => roster.add_class(&folder.join(&kind), &name.join(&kind)),
                None => {
                    roster.skip(&name.join(&kind), "it is no folder named for a verdict".into())
                }
            }
            for solver in &mut roster.solvers[first..] {
                solver.expectation = expectation;
            }
        }
        if !roster
            .solvers
            .iter()
            .any(|solver| solver.expectation.is_some_and(Expectation::is_acceptance))
        {
            let error =
                Diagnostic::error("the package has no submission in `submissions/accepted`");
            return Err(error.within(shown(&self.path)).into());
        }
        Ok(())
    }

    fn unpack_submissions(&self, copy: &Path) -> io::Result<()> {
        Copier::new(copy, Room::CLASS)?.submission(&self.path)
    }
}
