//! What can be said about a case that a solver gets wrong.

use super::problem::{Answers, Contest};
use crate::draw::Scene;
use crate::game::Game;
use crate::problems::connect::mistaken_solver::MistakenSolver;
use crate::problems::connect::mistakes::Mistake;
use crate::problems::connect::reader::Connect;
use crate::problems::rows::generate::Drawn;
use crate::problems::rows::reader::Impartial;

pub trait Diagnose: Contest + Sized {
    /// What has been learnt from a solver's answers.
    type Diagnosis: Default;

    /// Takes the answers that the solver gave to one file, which may be too few.
    fn observe(_diagnosis: &mut Self::Diagnosis, _file: &Answers<Self>, _given: &[bool]) {}

    fn conclude(_diagnosis: &Self::Diagnosis) -> String {
        String::new()
    }

    /// Why case `number` of a file has its answer, for a terminal.
    fn illustrate(case: &Self::Case, number: usize) -> String;
}

/// The mistakes that agree with everything a solver has answered.
pub struct Suspects(Vec<Mistake>);

impl Default for Suspects {
    fn default() -> Self {
        Self(Mistake::catalogue())
    }
}

impl Diagnose for Connect {
    type Diagnosis = Suspects;

    fn observe(suspects: &mut Suspects, file: &Answers<Self>, given: &[bool]) {
        suspects.0.retain(|&mistake| {
            let mut solver = MistakenSolver::new(mistake);
            file.iter().zip(given).all(|((game, _), &answer)| solver.answer(game) == answer)
        });
    }

    fn conclude(suspects: &Suspects) -> String {
        if suspects.0.is_empty() {
            return "\nNo single mistake in the catalogue fits all of its answers.\n".to_owned();
        }
        let lines = suspects
            .0
            .iter()
            .map(|mistake| format!("  {}: {}\n", mistake.name(), mistake.description()));
        format!("\nMistakes that fit all of its answers:\n{}", lines.collect::<String>())
    }

    fn illustrate(game: &Game, number: usize) -> String {
        Scene::of_game(game, &format!("dataset {number}")).to_terminal()
    }
}

impl<G: Drawn> Diagnose for Impartial<G> {
    type Diagnosis = ();

    fn illustrate(case: &G, number: usize) -> String {
        format!("case {number}: {}\n", case.explain())
    }
}
