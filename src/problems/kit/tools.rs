//! What the contest tools need of a problem, in parts by who calls it.

use std::ops::Range;

use super::case::{Answered, AnyCase};
use super::mistake::Mistake;
use super::validate::Validator;
use super::words::Words;
use crate::pipeline::{Judged, Threads};
use crate::verdict::Verdict;

/// Contest files with telling names. Each is made only when it is asked for.
pub type TestSet<'a> = Box<dyn Iterator<Item = (String, Vec<Answered>)> + 'a>;

pub struct ProblemTools {
    pub words: Words,
    pub file: FileRules,
    pub tests: TestMaker,
    /// The mistakes that solvers are known to make, as of a catalogue's number.
    pub mistakes: fn(u8) -> Vec<Mistake>,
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

    /// Each judged case with its answer. None may be invalid.
    pub fn answered(&self, judged: &Judged<'_>) -> Vec<Answered> {
        let answered = |(index, &verdict)| ((self.case)(judged, index), verdict == Verdict::Yes);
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
        Box::new(files.map(|((name, cases), number)| (format!("{number:02}-{name}"), cases)))
    }
}
