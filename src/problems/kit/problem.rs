//! What the testing tools need of a problem.

use std::ops::Range;

use super::mistake::Mistake;
use super::validate::StrictReader;
use crate::diagnostic::Label;
use crate::pipeline::{Reader, Threads, Words};

/// Cases with their answers.
pub type Answers<P> = Vec<(P, bool)>;

/// Contest files with telling names. Each is made only when it is asked for.
pub type TestSet<'a, P> = Box<dyn Iterator<Item = (String, Answers<P>)> + 'a>;

/// Why a case is invalid, with the keys that it has in JSON.
#[derive(serde::Serialize)]
pub struct Fault {
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub number: Option<usize>,
    pub error: String,
}

/// A contest problem, implemented by the type of its cases.
pub trait Problem: Clone + PartialEq + Send + Sync + 'static {
    type Reader: Reader<Case = Self>;
    const WORDS: Words = Self::Reader::WORDS;
    /// The most cases in a contest file.
    const MAX_CASES: usize;

    /// What comes before the first of `count` cases, and after the last.
    fn opening_and_closing(count: u64) -> [String; 2];

    /// Appends this case as the contest lays it out.
    fn write(&self, text: &mut Vec<u8>);

    /// Reads a file in that layout, and complains of all that is wrong. `None` means that it
    /// could not reach the end.
    fn validate(file: &mut StrictReader<'_>) -> Option<()>;

    /// The answer, if this case is legal.
    fn answer(&self) -> Option<bool>;

    fn is_within_contest(&self) -> bool;

    /// What is wrong with this case, given that its verdict is invalid.
    fn fault(&self) -> Fault;

    /// Contest-legal cases, each of which depends only on `seed` and its index.
    fn generate(seed: u64, indices: Range<u64>) -> Answers<Self>;

    /// Why this case has its answer. With a name, it is whole lines for a terminal.
    fn explanation(&self, name: Option<Label>) -> String;

    /// What shrinking reduces.
    fn weight(&self) -> u128;

    /// Variations of this case that may be lighter, boldest first. They need not be legal.
    fn simpler(&self) -> Vec<Self>;

    /// Light cases that are likely to trip a solver that fails on this one.
    fn probes(&self) -> Vec<Self> {
        Vec::new()
    }

    /// All the tests that a contest needs, in at most 25 files that depend only on `seed`.
    fn test_set(seed: u64, _threads: &Threads) -> TestSet<'_, Self>;

    /// The file for one round of a stress test.
    fn stress_file(seed: u64, round: u64) -> Answers<Self> {
        let cases = Self::MAX_CASES as u64;
        Self::generate(seed, round * cases..(round + 1) * cases)
    }

    /// The mistakes that solvers are known to make, as of a catalogue's number.
    fn mistakes(_catalogue: u8) -> Vec<Mistake<Self>> {
        Vec::new()
    }
}

/// A whole file.
pub fn file_text<P: Problem>(cases: &[(P, bool)]) -> Vec<u8> {
    let [mut text, closing] = P::opening_and_closing(cases.len() as u64).map(String::into_bytes);
    cases.iter().for_each(|(case, _)| case.write(&mut text));
    [text, closing].concat()
}

/// The test set, with a number before each name so that the files sort in order.
pub fn numbered_test_set<P: Problem>(seed: u64, threads: &Threads) -> TestSet<'_, P> {
    let files = P::test_set(seed, threads).zip(1..);
    Box::new(files.map(|((name, cases), number): (_, u32)| (format!("{number:02}-{name}"), cases)))
}
