//! A Kattis problem package that `run` is given: its limits, its tests and its submissions.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use yaml_rust2::{Yaml, YamlLoader};

use super::failure::Expectation;
use super::failure::FailureKind::*;
use super::failure::SolverVerdict::{Accepted, Failed};
use super::own_files::{Copier, Room, is_archive};
use super::roster::Roster;
use super::test_file::TestFile;
use crate::problems::kit::Words;
use crate::suite::diagnostic::{Diagnostic, Fallible};
use crate::tools::checking::answers::AnswerChecker;
use crate::tools::files::folder::{FolderRule, SUITES, expand};
use crate::tools::files::names::{shown, unpacked_name};
use crate::tools::files::source::Source;

const MAX_SETTINGS_BYTES: u64 = 1 << 20;

const SETTINGS: FolderRule = FolderRule {
    extensions: &[],
    other_names: |name| name == "problem.yaml" || name == ".timelimit",
    description: "`problem.yaml`",
};

const ANSWERS: FolderRule =
    FolderRule { extensions: &["ans"], other_names: |_| false, description: "`NAME.ans`" };

const EXPECTATIONS: [Expectation; 6] = [
    ("accepted", |verdict| verdict == Accepted),
    ("wrong_answer", |it| {
        matches!(it, Failed(WrongAnswer | MalformedOutput | NoOutput | OutputFlood))
    }),
    ("time_limit_exceeded", |verdict| verdict == Failed(Timeout)),
    ("run_time_error", |verdict| matches!(verdict, Failed(Crash | MemoryLimit))),
    ("brute_force", |verdict| matches!(verdict, Failed(Timeout | Crash | MemoryLimit))),
    ("rejected", |verdict| matches!(verdict, Failed(_))),
];

pub struct Package {
    /// The folder or the archive.
    path: PathBuf,
    /// Where `problem.yaml` is. An archive may have it in a folder.
    root: PathBuf,
    pub title: Option<String>,
    pub time_limit: Option<Duration>,
    pub memory_mebibytes: Option<u32>,
}

impl Package {
    /// `None` if `path` is no package.
    pub fn open(path: &Path) -> Fallible<Option<Self>> {
        if !path.join("problem.yaml").is_file() && !is_archive(path) {
            return Ok(None);
        }
        let (files, _) = expand(&[path.into()], SETTINGS, false);
        let depth = |file: &&Source| file.path().components().count();
        let is_settings = |file: &&Source| file.path().ends_with("problem.yaml");
        let Some(settings) = files.iter().filter(is_settings).min_by_key(depth) else {
            return Ok(None);
        };
        if depth(&settings) > path.components().count() + 2 {
            return Ok(None);
        }
        let root = settings.path().parent().unwrap_or(path).to_owned();
        let documents = YamlLoader::load_from_str(&text_of(settings)?)
            .map_err(|error| fault(settings, &format!("it is not YAML: {error}")))?;
        let yaml = documents.into_iter().next().unwrap_or(Yaml::Null);
        let limit = |key: &str| match &yaml["limits"][key] {
            Yaml::BadValue | Yaml::Null => Ok(None),
            Yaml::Integer(number) => positive(&number.to_string(), settings, key).map(Some),
            Yaml::Real(number) => positive(number, settings, key).map(Some),
            _ => positive("", settings, key).map(Some),
        };
        let mut seconds = limit("time_limit")?;
        let domjudges = files.iter().find(|file| file.path() == root.join(".timelimit"));
        if let (None, Some(file)) = (seconds, domjudges) {
            seconds = Some(positive(text_of(file)?.trim(), file, "the time limit")?);
        }
        Ok(Some(Self {
            path: path.into(),
            title: yaml["name"].as_str().or(yaml["name"]["en"].as_str()).map(String::from),
            time_limit: seconds.map(Duration::from_secs_f64),
            memory_mebibytes: limit("memory")?.map(|limit| limit.ceil() as u32),
            root,
        }))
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
        let stem = |path: &Path| unpacked_name(path).with_extension("");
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

    /// Adds the submissions to a roster, each with the verdict that its folder names.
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
            match expectation(&kind).filter(|_| folder.join(&kind).is_dir()) {
                Some(_) => roster.add_class(&folder.join(&kind), &name.join(&kind)),
                None => {
                    roster.skip(&name.join(&kind), "it is no folder named for a verdict".into())
                }
            }
            for solver in &mut roster.solvers[first..] {
                solver.expectation = expectation(&kind);
            }
        }
        Ok(())
    }

    fn unpack_submissions(&self, copy: &Path) -> io::Result<()> {
        Copier::new(copy, Room::CLASS)?.submission(&self.path)
    }
}

fn expectation(folder: &OsStr) -> Option<Expectation> {
    EXPECTATIONS.into_iter().find(|(name, _)| folder == *name)
}

fn fault(file: &Source, message: &str) -> Box<Diagnostic> {
    Diagnostic::error(crate::suite::characters::printable(message)).within(file).into()
}

fn text_of(file: &Source) -> Fallible<String> {
    let mut bytes = Vec::new();
    let read = file.text().and_then(|text| text.take(MAX_SETTINGS_BYTES).read_to_end(&mut bytes));
    read.map_err(|error| Diagnostic::unreadable(error).within(file))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn positive(number: &str, file: &Source, what: &str) -> Fallible<f64> {
    let number = number.parse().ok().filter(|&number| 0.0 < number && number < 1e9);
    number.ok_or_else(|| fault(file, &format!("{what} must be a positive number")))
}
