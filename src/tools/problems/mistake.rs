//! A known mistake, and a solver that makes it.

use std::marker::PhantomData;

use serde::Serialize;

use super::case::{Answered, Case};

/// The number of the catalogue, which goes up whenever a mistake or a test set changes.
pub const CATALOGUE: u8 = 4;
/// A solver that needs more steps than this for one file counts as too slow. It is about what a
/// contest's second allows.
pub const MAX_STEPS: u64 = 100_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MistakeKind {
    /// One of a family that differ only in which entry of a table is wrong.
    Table,
    Other,
    /// Its answers are right, but may take more than [`MAX_STEPS`].
    Slow,
}

/// It gets the cases of a file in order, since some mistakes carry state from one to the next.
pub trait WrongSolver<P: ?Sized>: Send {
    /// Forgets the previous file, as a new process would.
    fn start_file(&mut self) {}

    /// Its answer to a case whose right answer is `right`.
    fn answer(&mut self, case: &P, right: bool) -> bool;
}

impl<P, F: FnMut(&P) -> bool + Send> WrongSolver<P> for F {
    fn answer(&mut self, case: &P, _right: bool) -> bool {
        self(case)
    }
}

/// Gives the wrong answer in place of the one that it has no time for.
struct SlowSolver<P> {
    steps: fn(&P) -> u64,
    used: u64,
}

impl<P> WrongSolver<P> for SlowSolver<P> {
    fn start_file(&mut self) {
        self.used = 0;
    }

    fn answer(&mut self, case: &P, right: bool) -> bool {
        self.used = self.used.saturating_add((self.steps)(case));
        right == (self.used <= MAX_STEPS)
    }
}

struct Misreader(fn(&[u8]) -> bool);

impl WrongSolver<dyn Case> for Misreader {
    fn answer(&mut self, case: &dyn Case, right: bool) -> bool {
        let mut text = Vec::new();
        case.write(&mut text);
        right != self.0(&text)
    }
}

/// Lets a solver of one problem's cases take cases whose type is hidden.
struct Erased<S, P>(S, PhantomData<P>);

impl<P: Case, S: WrongSolver<P>> WrongSolver<dyn Case> for Erased<S, P> {
    fn start_file(&mut self) {
        self.0.start_file();
    }

    fn answer(&mut self, case: &dyn Case, right: bool) -> bool {
        self.0.answer(case.get(), right)
    }
}

pub struct Mistake {
    /// A stable name for scripts.
    pub name: String,
    pub description: String,
    pub kind: MistakeKind,
    pub solver: Box<dyn WrongSolver<dyn Case>>,
}

impl Mistake {
    pub fn new<P: Case>(
        name: &str,
        description: &str,
        solver: impl WrongSolver<P> + 'static,
    ) -> Self {
        let name = name.into();
        let description = description.into();
        Self {
            name,
            description,
            kind: MistakeKind::Other,
            solver: Box::new(Erased(solver, PhantomData)),
        }
    }

    /// `steps` counts its work on one case, and may stop counting past [`MAX_STEPS`].
    pub fn slow<P: Case>(name: &str, description: &str, steps: fn(&P) -> u64) -> Self {
        Self {
            kind: MistakeKind::Slow,
            ..Self::new(name, description, SlowSolver { steps, used: 0 })
        }
    }

    /// A solver that reads a case wrongly if `misreads` says so of its text.
    pub fn of_layout(name: &str, description: &str, misreads: fn(&[u8]) -> bool) -> Self {
        let solver = Box::new(Misreader(misreads));
        Self {
            name: name.into(),
            description: description.into(),
            kind: MistakeKind::Other,
            solver,
        }
    }

    /// Goes on through a file, and returns the index of the first of `cases` that it gets wrong.
    pub fn first_wrong(&mut self, cases: &[Answered]) -> Option<usize> {
        cases.iter().position(|(case, right)| self.solver.answer(&**case, *right) != *right)
    }

    /// Whether it gives the answers that a real solver gave to a file. They may be too few.
    pub fn fits(&mut self, file: &[Answered], given: &[bool]) -> bool {
        self.solver.start_file();
        let mut answer = |(case, right): &Answered| self.solver.answer(&**case, *right);
        file.iter().zip(given).all(|(case, &given)| answer(case) == given)
    }
}
