//! Which mistakes a suite exposes.

use std::sync::Mutex;

use crate::game::Game;
use crate::pipeline::Threads;
use crate::problems::connect::mistaken_solver::MistakenSolver;
use crate::problems::connect::mistakes::Mistake;

/// A game, and whether its last move wins.
pub type Answered = (Game, bool);

/// What a solver without a mistake would say. Like the mistaken ones, it asks only about Black.
fn black_is_connected((game, won): &Answered) -> bool {
    *won && game.moves.len() % 2 == 1
}

/// The index of the first game that `solver` gets wrong.
pub fn first_exposing(solver: &mut MistakenSolver, games: &[Answered]) -> Option<usize> {
    games.iter().position(|answered| solver.answer(&answered.0) != black_is_connected(answered))
}

/// The first dataset to expose a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exposure {
    pub source: usize,
    /// From 1.
    pub dataset: u64,
}

pub struct Audit {
    pub findings: Vec<(Mistake, Option<Exposure>)>,
    /// One for each finding, part-way through the current input.
    solvers: Vec<Mutex<MistakenSolver>>,
}

impl Default for Audit {
    fn default() -> Self {
        Self {
            findings: Mistake::catalogue().into_iter().map(|mistake| (mistake, None)).collect(),
            solvers: Vec::new(),
        }
    }
}

impl Audit {
    /// Takes the next games of an input, which has had `earlier` games before them.
    pub fn examine(&mut self, threads: &Threads, source: usize, earlier: u64, games: &[Answered]) {
        let open: Vec<usize> =
            (0..self.findings.len()).filter(|&index| self.findings[index].1.is_none()).collect();
        if games.is_empty() || open.is_empty() {
            return;
        }
        // A solver is started anew for each file.
        if earlier == 0 {
            self.solvers = self
                .findings
                .iter()
                .map(|&(mistake, _)| Mutex::new(MistakenSolver::new(mistake)))
                .collect();
        }
        let exposing = threads
            .map(&open, |&index| first_exposing(&mut *self.solvers[index].lock().ok()?, games));
        for (index, game) in open.into_iter().zip(exposing) {
            self.findings[index].1 =
                game.map(|game| Exposure { source, dataset: earlier + game as u64 + 1 });
        }
    }

    pub fn is_complete(&self) -> bool {
        self.findings.iter().all(|(_, exposure)| exposure.is_some())
    }
}
