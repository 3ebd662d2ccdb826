//! A known mistake, and a solver that makes it.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MistakeKind {
    /// One of a family that differ only in which entry of a table is wrong.
    Table,
    Other,
}

/// It gets the cases of a file in order, since some mistakes carry state from one to the next.
pub trait WrongSolver<P>: Send {
    /// Forgets the previous file, as a new process would.
    fn start_file(&mut self) {}

    /// Its answer to a case whose right answer is `right`.
    fn answer(&mut self, case: &P, right: bool) -> bool;
}

pub struct Mistake<P> {
    /// A stable name for scripts.
    pub name: String,
    pub description: String,
    pub kind: MistakeKind,
    pub solver: Box<dyn WrongSolver<P>>,
}

impl<P> Mistake<P> {
    /// Goes on through a file, and returns the index of the first of `cases` that it gets wrong.
    pub fn first_wrong(&mut self, cases: &[(P, bool)]) -> Option<usize> {
        cases.iter().position(|(case, right)| self.solver.answer(case, *right) != *right)
    }

    /// Whether it gives the answers that a real solver gave to a file. They may be too few.
    pub fn fits(&mut self, file: &[(P, bool)], given: &[bool]) -> bool {
        self.solver.start_file();
        file.iter()
            .zip(given)
            .all(|((case, right), &given)| self.solver.answer(case, *right) == given)
    }
}
