//! What the contest tools need of a problem, in parts by who calls it.

use std::ops::Range;

use super::case::{Answered, AnyCase};
use super::mistake::Mistake;
use super::validate::Validator;
use super::words::Words;
use crate::common::threads::Threads;
use crate::engine::verdict::Verdict;
use crate::suite::pipeline::Judged;

/// One file of a test set.
pub struct ContestFile<C = Answered> {
    pub name: String,
    /// One line on what it is for.
    pub purpose: &'static str,
    pub cases: Vec<C>,
}

/// Each file is made only when it is asked for. The first is the sample.
pub type TestSet<'a> = Box<dyn Iterator<Item = ContestFile> + Send + 'a>;

/// The files of a problem package that are the problem's own.
pub struct PackageTexts {
    pub title: &'static str,
    /// The contest that first set it.
    pub origin: &'static str,
    pub latex_statement: &'static str,
    pub plain_statement: &'static str,
    /// In Python.
    pub input_validator: &'static str,
    /// In C++, as is `wrong_solution`, which passes the sample.
    pub accepted_solution: &'static str,
    pub wrong_solution: &'static str,
}

/// The texts in the `package` folder beside the caller's file.
macro_rules! package_texts {
    ($title:literal, $origin:literal) => {
        $crate::tools::problems::PackageTexts {
            title: $title,
            origin: $origin,
            latex_statement: include_str!("package/statement.tex"),
            plain_statement: include_str!("package/statement.txt"),
            input_validator: include_str!("package/validate.py"),
            accepted_solution: include_str!("package/accepted.cpp"),
            wrong_solution: include_str!("package/wrong.cpp"),
        }
    };
}
pub(crate) use package_texts;

pub struct ProblemTools {
    pub words: Words,
    pub file: FileRules,
    pub tests: TestMaker,
    pub package: PackageTexts,
    /// The mistakes that solvers are known to make.
    pub mistakes: fn() -> Vec<Mistake>,
}

/// How a contest file holds its cases. Whatever reads or writes one uses this.
pub struct FileRules {
    /// The most cases in a contest file.
    pub max_cases: usize,
    /// What comes before the first of so many cases, and after the last.
    pub opening_and_closing: fn(u64) -> [String; 2],
    pub validator: Validator,
    /// The case that has the verdict with this index.
    pub case: fn(&Judged<'_>, usize) -> AnyCase,
    /// The same, in the layout that it was read in. Finding that out takes longer.
    pub case_as_written: fn(&Judged<'_>, usize) -> AnyCase,
}

impl FileRules {
    /// A whole file.
    pub fn text(&self, cases: &[Answered]) -> Vec<u8> {
        let [opening, closing] = (self.opening_and_closing)(cases.len() as u64);
        let mut text = opening.into_bytes();
        cases.iter().for_each(|(case, _)| case.write(&mut text));
        text.extend(closing.bytes());
        text
    }

    /// Each judged case as it was written, with its answer. None may be invalid.
    pub fn answered(&self, judged: &Judged<'_>) -> Vec<Answered> {
        let answered =
            |(index, &verdict)| ((self.case_as_written)(judged, index), verdict == Verdict::Yes);
        judged.verdicts.iter().enumerate().map(answered).collect()
    }
}

/// Where tests come from, for `gen`, `stress` and `run`. Each function takes a seed first.
pub struct TestMaker {
    /// Contest-legal cases, each of which depends only on the seed and its index.
    pub generate: fn(u64, Range<u64>) -> Vec<Answered>,
    /// The file for one round of a stress test.
    pub stress_file: fn(u64, u64) -> Vec<Answered>,
    /// All the tests that a contest needs, in at most 25 files.
    pub test_set: fn(u64, &Threads) -> TestSet<'_>,
}

impl TestMaker {
    /// The test set, with a number before each name so that the files sort in order.
    pub fn numbered_test_set<'a>(&self, seed: u64, threads: &'a Threads) -> TestSet<'a> {
        let files = (self.test_set)(seed, threads).zip(1u32..);
        Box::new(files.map(|(file, number)| ContestFile {
            name: format!("{number:02}-{}", file.name),
            ..file
        }))
    }
}
