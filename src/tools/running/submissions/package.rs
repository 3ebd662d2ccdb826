//! A Kattis problem package that `run` is given: its limits, its tests and its submissions.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::expectation::Expectation;
use super::package_settings::{PackageSettings, fault};
use super::roster::Roster;
use super::submitted_files::{Copier, SizeBudget, is_archive};
use crate::common::characters::printable;
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::suite::input::file_format::FileFormat;
use crate::tools::checking::answers::AnswerChecker;
use crate::tools::files::folder::{EVERY_FILE, SUITES, expand};
use crate::tools::files::names::{is_hidden, shown};
use crate::tools::files::source::Source;
use crate::tools::problems::Words;
use crate::tools::running::executing::workspace::RunError;
use crate::tools::running::marking::test_file::TestFile;

pub struct Package {
    /// The folder or the archive.
    path: PathBuf,
    /// Where `problem.yaml` is. An archive may have it in a folder.
    root: PathBuf,
    pub settings: PackageSettings,
    pub tests: Vec<Source>,
    /// One for each test.
    answers: Vec<Source>,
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
        let settings = files.iter().filter(is_settings).min_by_key(depth);
        let Some(settings) = settings.filter(|it| depth(it) <= path.components().count() + 2)
        else {
            return Ok(None);
        };
        let root = settings.path().parent().unwrap_or(path).to_owned();
        let settings = PackageSettings::read(settings, &root, &files)?;
        let (tests, answers) = tests_and_answers(path, &root.join("data"), files)?;
        Ok(Some(Self { path: path.into(), root, settings, tests, answers }))
    }

    /// A judge gives a solver the package's own bytes, and marks it by the package's own answers.
    /// So this puts those bytes in the `stored` tests, and fails unless those answers are right.
    pub fn use_own_data(&self, stored: &[TestFile], words: Words) -> Fallible {
        for ((input, answers), test) in self.tests.iter().zip(&self.answers).zip(stored) {
            let copy = || io::copy(&mut input.bytes()?, &mut File::create(&test.stored.input)?);
            copy().map_err(RunError::TemporaryFolder)?;
            let mut checker = AnswerChecker::new(words, answers.bytes());
            checker.mark(test.stored.verdicts().map_err(Diagnostic::unreadable)?);
            if let Some(flaw) = checker.finish().first() {
                let details = flaw.describe(words, test.stored.count);
                return Err(fault(
                    answers,
                    &format!("the package's answer is at fault: {details}"),
                ));
            }
        }
        Ok(())
    }

    /// Adds the submissions to an empty roster, each with what its folder asks of it.
    pub fn add_submissions(&self, roster: &mut Roster<'_>) -> Fallible {
        let refuse =
            |message: &str, path: &Path| Err(Diagnostic::error(message).within(shown(path)).into());
        let name = self.root.join("submissions");
        let mut folder = name.clone();
        if self.path.is_file() {
            let copy = roster.workspace.path("package");
            Copier::new(&copy, SizeBudget::CLASS)
                .and_then(|mut copier| copier.submission(&self.path))
                .map_err(|error| Diagnostic::unreadable(error).within(shown(&self.path)))?;
            folder = copy.join(name.strip_prefix(&self.path).expect("the root is in the archive"));
        }
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let mut kinds = Vec::from_iter(entries.map(|entry| PathBuf::from(entry.file_name())));
        kinds.sort();
        for kind in kinds.iter().filter(|kind| !is_hidden(kind)) {
            let expectation =
                Expectation::of_folder(&kind.to_string_lossy(), self.settings.version);
            if expectation.is_none() || !folder.join(kind).is_dir() {
                return refuse("this is no folder named for a verdict", &name.join(kind));
            }
            let first = roster.solvers.len();
            roster.add_class(&folder.join(kind), &name.join(kind));
            roster.solvers[first..].iter_mut().for_each(|solver| solver.expectation = expectation);
        }
        let is_visible =
            |name: &str| !Path::new(name).file_name().is_some_and(|it| is_hidden(it.as_ref()));
        let mut expectations = roster.solvers.iter().filter_map(|solver| solver.expectation);
        if let Some(skipped) = roster.skipped.iter().find(|skipped| is_visible(&skipped.name)) {
            let message = format!("this submission cannot be run: {}", printable(&skipped.reason));
            refuse(&message, skipped.name.as_ref())
        } else if !expectations.any(Expectation::is_acceptance) {
            refuse("the package has no submission in `submissions/accepted`", &self.path)
        } else {
            Ok(())
        }
    }
}

/// A judge reads `NAME.in` and `NAME.ans` in `sample` and `secret`, and decodes neither.
fn tests_and_answers(
    package: &Path,
    data: &Path,
    files: Vec<Source>,
) -> Fallible<(Vec<Source>, Vec<Source>)> {
    // A source with the package's own path says what is wrong with the package.
    let files = files.into_iter().filter(|it| it.path().starts_with(data) || it.path() == package);
    let (tests, others): (Vec<_>, Vec<_>) =
        files.partition(|file| (SUITES.is_input)(file.path()) || file.path() == package);
    let mut others =
        HashMap::<_, _>::from_iter(others.into_iter().map(|it| (it.path().to_owned(), it)));
    let mut answers = Vec::new();
    for test in &tests {
        check_plain(test)?;
        let is_in_group =
            ["sample", "secret"].iter().any(|it| test.path().starts_with(data.join(it)));
        if !is_in_group || test.path().extension() != Some("in".as_ref()) {
            return Err(fault(
                test,
                "a judge reads only `NAME.in`, in `data/sample` or `data/secret`",
            ));
        }
        let answer = others.remove(&test.path().with_extension("ans"));
        let answer = answer.ok_or_else(|| fault(test, "this test has no `.ans` file"))?;
        check_plain(&answer)?;
        answers.push(answer);
    }
    if tests.is_empty() {
        let error = Diagnostic::error("the package has no test in `data`");
        return Err(error.within(shown(package)).into());
    }
    Ok((tests, answers))
}

fn check_plain(file: &Source) -> Fallible {
    let mut start = Vec::new();
    let read = file.bytes().and_then(|bytes| bytes.take(1024).read_to_end(&mut start));
    read.map_err(|error| Diagnostic::unreadable(error).within(file))?;
    let cause = match FileFormat::of(&start) {
        _ if start.is_empty() => "is empty",
        FileFormat::Plain => return Ok(()),
        FileFormat::Marked(_) => "has a byte-order mark",
        _ => "is not plain text",
    };
    Err(fault(file, &format!("a judge uses this file byte for byte, and it {cause}")))
}
