use twixt_judge::internals::generate::shapes::tangle;
use twixt_judge::internals::problems::connect;
use twixt_judge::internals::tools::problems::connect::case::game_cases;
use twixt_judge::internals::tools::problems::connect::mistaken_solver::{Method, MistakenSolver};
use twixt_judge::internals::tools::problems::connect::mistakes;
use twixt_judge::{Board, Engine, Game, Generator, Judge, Shape};

fn generate(generator: &Generator, indices: std::ops::Range<u64>) -> Vec<(Game, bool)> {
    indices.map(|index| generator.game(index)).collect()
}

fn count_wrong(name: &str, cases: &[(Game, bool)]) -> usize {
    let mut mistake = mistakes::catalogue().into_iter().find(|found| found.name == name).unwrap();
    game_cases(cases.to_vec()).chunks(1).filter(|case| mistake.first_wrong(case).is_some()).count()
}

#[test]
fn every_shape_is_legal_and_rightly_answered_at_every_size() {
    for &shape in Shape::ALL.iter().filter(|&&shape| shape != Shape::Playout) {
        for size in (3..=24).chain([33, 63]) {
            let generator = Generator::new(size.into()).shape(shape).sizes(size..=size).unwrap();
            let engine = if size <= 20 { Engine::Reference } else { Engine::Bitboard };
            for (game, won) in generate(&generator, 0..if size <= 12 { 30 } else { 3 }) {
                assert_eq!(
                    {
                        let (case, _) = &game_cases([(game.clone(), won)])[0];
                        case.answer().filter(|_| case.is_within_contest())
                    },
                    (4..=20).contains(&size).then_some(won),
                    "{shape:?} {game:?}"
                );
                assert_eq!(Judge::new().engine(engine).games(&[game]), [Ok(won)]);
            }
        }
    }
}

#[test]
fn a_game_depends_only_on_its_index() {
    let tools = connect::PROBLEM.tools();
    let [together, alone] =
        [(tools.tests.generate)(9, 20..60), game_cases(generate(&Generator::new(9), 20..60))];
    assert_eq!(tools.file.text(&together), tools.file.text(&alone));
}

#[test]
fn by_default_half_are_won_and_most_others_fail_by_a_crossing() {
    let cases = generate(&Generator::new(1), 0..2000);
    let lost = cases.iter().filter(|(_, won)| !won).count();
    assert!((900..1100).contains(&lost));
    assert!(count_wrong("nothing-blocks", &cases) > lost * 2 / 3);
}

#[test]
fn planted_games_are_half_won_and_most_others_fail_by_a_crossing() {
    for sizes in [4..=4, 5..=5, 9..=9, 20..=20, 4..=20] {
        let cases =
            generate(&Generator::new(1).shape(Shape::Planted).sizes(sizes).unwrap(), 0..500);
        let lost = cases.iter().filter(|(_, won)| !won).count();
        assert!((200..300).contains(&lost) && count_wrong("nothing-blocks", &cases) > lost / 2);
    }
}

#[test]
fn shapes_keep_their_promises() {
    let make = |shape, sizes, count| {
        generate(&Generator::new(2).shape(shape).sizes(sizes).unwrap(), 0..count)
    };

    let near_misses = make(Shape::NearMiss, 4..=20, 300);
    assert!(near_misses.iter().all(|(_, won)| !won));
    assert_eq!(count_wrong("nothing-blocks", &near_misses), 300);

    assert!(make(Shape::Longest, 20..=20, 50).iter().all(|(game, _)| game.moves.len() == 249));

    let winding = make(Shape::Winding, 12..=20, 300);
    let wins = winding.iter().filter(|(_, won)| *won).count();
    assert!(count_wrong("forward-search-only", &winding) >= wins * 9 / 10);

    let tangles = make(Shape::Tangle, 20..=23, 12);
    assert!(tangles.iter().all(|(game, _)| tangle::depth(game) >= 100));
    assert!(tangles.iter().any(|(_, won)| *won) && tangles.iter().any(|(_, won)| !won));
}

#[test]
fn depth_counts_a_chain_of_links_that_each_block_the_next() {
    // Black's link blocks White's, which would have blocked Black's second.
    let moves = [(1, 1), (2, 2), (3, 2), (4, 1), (3, 1), (6, 6), (5, 2)];
    assert_eq!(
        [3, 4, 7].map(|played| tangle::depth(&Game::new(8, moves[..played].to_vec()))),
        [1, 2, 3]
    );
}

#[test]
fn sizes_are_checked() {
    let is_valid = |(least, most)| Generator::new(0).sizes(least..=most).is_ok();
    assert_eq!([(3, 63), (2, 5), (5, 64), (9, 8)].map(is_valid), [true, false, false, false]);
}

#[test]
fn playouts_end_in_wins_for_both_players_and_in_draws() {
    let generator = Generator::new(3).shape(Shape::Playout).sizes(4..=12).unwrap();
    let mut endings = std::collections::HashSet::new();
    for (game, won) in generate(&generator, 0..600) {
        let board = twixt_judge::Board::try_from(&game).unwrap();
        assert_eq!((board.legal_moves().len(), board.winner().is_some()), (0, won));
        endings.insert(board.winner());
    }
    assert_eq!(endings.len(), 3);
}

#[test]
fn dense_games_have_many_links_and_the_right_answer_at_every_size() {
    for size in 4..=63 {
        let generator = |shape| Generator::new(1).shape(shape).sizes(size..=size).unwrap();
        let links = |(game, is_won): (Game, bool)| {
            let board = Board::try_from(&game).unwrap();
            assert_eq!(board.winner().is_some(), is_won, "{game:?}");
            board.links().count()
        };
        let [dense, longest] = [Shape::Dense, Shape::Longest]
            .map(|shape| generator(shape).games(0..4).map(links).sum::<usize>());
        assert!(size < 7 || 10 * dense > 11 * longest, "N = {size}: {dense} and {longest}");
        assert!(size != 20 || dense >= 4 * 275);
        assert!(size <= 20 || dense >= 4 * usize::from(size).pow(2) * 3 / 4, "N = {size}: {dense}");
    }
}

#[test]
fn every_link_up_to_the_260th_decides_some_dense_game_by_blocking_and_one_by_joining() {
    let mut hidden = Vec::from_iter((1..=260).flat_map(|number| [(number, false), (number, true)]));
    let mut games = Generator::new(1).shape(Shape::Dense).games(0..20_000);
    while !hidden.is_empty() {
        let (game, is_won) = games.next().unwrap_or_else(|| panic!("not exposed: {hidden:?}"));
        // Only a link at a corner can decide, which spares trying every solver on every game.
        let mut board = Board::new(21, 21, twixt_judge::OwnLinks::Block).unwrap();
        let mut links = 0;
        for &hole in &game.moves {
            board.play(hole).unwrap();
            links += board.linked_to(hole).count();
            let is_at_corner = hole.x.min(20 - hole.x) + hole.y.min(20 - hole.y) <= 2;
            let Some(index) = hidden.iter().position(|&it| is_at_corner && it == (links, is_won))
            else {
                continue;
            };
            let mut method = Method::default();
            *(if is_won { &mut method.unjoined_link } else { &mut method.unlisted_link }) =
                Some(links);
            if MistakenSolver::new(method).finds_win(&game) != is_won {
                hidden.swap_remove(index);
            }
        }
    }
}
