use std::collections::HashSet;

use twixt_judge::internals::pipeline::Threads;
use twixt_judge::internals::problems::connect::mistaken_solver::MistakenSolver;
use twixt_judge::internals::problems::connect::mistakes::Mistake;
use twixt_judge::internals::problems::connect::reader::Connect;
use twixt_judge::internals::testing::audit::Audit;
use twixt_judge::internals::testing::problem::Contest;
use twixt_judge::{Game, Generator};

fn exposed(files: &[&[(Game, bool)]]) -> Vec<Mistake> {
    let mut audit = Audit::default();
    files
        .iter()
        .enumerate()
        .for_each(|(source, games)| audit.examine(&Threads::new(None), source, 0, games));
    audit.findings.into_iter().filter_map(|(mistake, exposure)| exposure.map(|_| mistake)).collect()
}

#[test]
fn names_and_descriptions_are_distinct() {
    let catalogue = Mistake::catalogue();
    assert_eq!(catalogue.iter().filter(|mistake| mistake.is_table_entry()).count(), 72);
    assert_eq!(
        catalogue.iter().map(|mistake| mistake.name()).collect::<HashSet<_>>().len(),
        catalogue.len()
    );
    assert_eq!(
        catalogue.iter().map(|mistake| mistake.description()).collect::<HashSet<_>>().len(),
        catalogue.len()
    );
}

#[test]
fn a_solver_is_right_wherever_its_mistake_does_not_apply() {
    for (game, won) in Connect::generate(&Generator::new(4).sizes(4..=16).unwrap(), 0..1000) {
        for harmless in [Mistake::BoardTooSmall, Mistake::LeftoverPegs, Mistake::LeftoverLinks] {
            assert_eq!(MistakenSolver::new(harmless).answer(&game), won);
        }
    }
}

#[test]
fn state_is_left_over_within_a_file_but_not_between_files() {
    let won = (Game::new(4, [(0, 2), (2, 4), (4, 2), (3, 2), (2, 1)]), true);
    let lost = (Game::new(4, [(0, 2), (2, 4), (4, 2), (3, 2), (2, 3)]), false);
    assert!(exposed(&[&[won.clone(), lost.clone()]]).contains(&Mistake::LeftoverWin));
    assert!(!exposed(&[&[won], &[lost]]).iter().any(|mistake| mistake.spans_datasets()));
}

#[test]
fn a_win_of_whites_does_not_expose_everything() {
    let white_wins = (Game::new(4, [(0, 1), (2, 0), (0, 2), (1, 2), (0, 3), (2, 4)]), true);
    assert!(!exposed(&[&[white_wins]]).iter().any(|mistake| mistake.is_table_entry()));
}
