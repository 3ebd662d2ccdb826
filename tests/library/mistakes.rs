use std::collections::HashSet;

use twixt_judge::internals::tools::problems::connect::case::game_cases;
use twixt_judge::internals::tools::problems::connect::mistaken_solver::{Method, MistakenSolver};
use twixt_judge::internals::tools::problems::connect::mistakes::catalogue;
use twixt_judge::{Game, Generator};

/// The names of the mistakes that get some file wrong.
fn exposed(files: &[&[(Game, bool)]]) -> Vec<String> {
    let mut mistakes = catalogue();
    mistakes.retain_mut(|mistake| {
        files.iter().any(|file| {
            mistake.solver.start_file();
            mistake.first_wrong(&game_cases(file.to_vec())).is_some()
        })
    });
    mistakes.into_iter().map(|mistake| mistake.name).collect()
}

#[test]
fn names_and_descriptions_are_distinct() {
    let catalogue = catalogue();
    let texts = catalogue.iter().flat_map(|mistake| [&mistake.name, &mistake.description]);
    assert_eq!(texts.collect::<HashSet<_>>().len(), 2 * catalogue.len());
}

#[test]
fn the_method_without_a_mistake_is_right() {
    let mut solver = MistakenSolver::new(Method::default());
    assert!(
        (0..1000)
            .map(|index| Generator::new(4).game(index))
            .all(|(game, won)| solver.finds_win(&game) == won)
    );
}

#[test]
fn state_is_left_over_within_a_file_but_not_between_files() {
    let won = (Game::new(4, [(0, 2), (2, 4), (4, 2), (3, 2), (2, 1)]), true);
    let lost = (Game::new(4, [(0, 2), (2, 4), (4, 2), (3, 2), (2, 3)]), false);
    assert!(exposed(&[&[won.clone(), lost.clone()]]).contains(&"leftover-win".into()));
    assert!(!exposed(&[&[won], &[lost]]).iter().any(|name| name.starts_with("leftover")));
}

#[test]
fn a_win_of_whites_does_not_expose_everything() {
    let white_wins = (Game::new(4, [(0, 1), (2, 0), (0, 2), (1, 2), (0, 3), (2, 4)]), true);
    assert!(!exposed(&[&[white_wins]]).iter().any(|name| name.starts_with("table")));
}
