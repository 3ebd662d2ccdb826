use twixt_judge::internals::engine::ENGINES;
use twixt_judge::{
    Board, Engine, Game, Generator, Hole, IllegalGame, Judge, Outcome, OwnLinks, Player, Shape,
};

use crate::checks::games::assert_kernels_match;

fn games(shape: Shape, sizes: std::ops::RangeInclusive<u8>, count: u64) -> Vec<Game> {
    let generator = Generator::new(11).shape(shape).sizes(sizes).unwrap();
    (0..count).map(|index| generator.game(index).0).collect()
}

#[test]
fn kernels_make_the_reference_links_on_every_shape() {
    for shape in [Shape::Mixed, Shape::Random, Shape::NearMiss, Shape::Longest, Shape::Winding] {
        assert_kernels_match(&games(shape, 3..=22, 128), 77);
    }
    assert_kernels_match(&games(Shape::Tangle, 20..=21, 8), 300);
}

#[test]
fn kernels_make_the_reference_links_on_both_sides_of_each_change_in_the_length_of_times() {
    let game = games(Shape::Longest, 40..=40, 1).remove(0);
    for moves in
        (1..=10).flat_map(|bits| (1 << bits) - 2..=(1 << bits) + 1).filter(|&moves| moves > 0)
    {
        let prefix = Game::new(game.size, game.moves[..moves].iter().copied());
        let mut repeated = prefix.clone();
        repeated.moves[moves - 1] = game.moves[moves / 2 / 2];
        assert_kernels_match(&[prefix, repeated], moves);
    }
}

/// Lanes have no gap between them, so every width meets the next lane and the end of the word anew.
#[test]
fn kernels_are_right_in_every_lane_at_every_size() {
    for size in 3..=33 {
        let mut games = games(Shape::Playout, size..=size, 3);
        games[2].moves.push(Hole::new(1, size + 1));
        let lanes = 8 * (64 / (usize::from(size) + 1));
        assert_kernels_match(&games, lanes - games.len());
    }
}

#[test]
fn kernels_are_right_on_the_largest_board() {
    let mut games = games(Shape::Longest, 63..=63, 2);
    assert!(games[0].moves.len() > 3500);
    games.push(Game::new(4, [(0, 2), (2, 4), (4, 2), (3, 2), (2, 1)]));
    games.push(Game::new(4, [(0, 2), (2, 4), (5, 2)]));
    assert_kernels_match(&games, 500);
}

#[test]
fn engines_agree_on_a_large_batch_with_illegal_games_in_it() {
    let mut games = games(Shape::Mixed, 3..=12, 5000);
    for (index, game) in games.iter_mut().enumerate().filter(|(index, _)| index % 3 == 0) {
        let at = index / 3 % game.moves.len();
        game.moves[at] = Hole::new((index % 14) as u8, (index / 14 % 13) as u8);
    }
    games.extend([
        Game::new(2, [(1, 1)]),
        Game::new(64, [(1, 1)]),
        Game::new(4, [(0, 0); 0]),
        Game::new(3, [(1, 1); 70_000]),
    ]);

    let results = ENGINES.map(|(_, engine)| Judge::new().engine(engine).games(&games));
    assert!(results.iter().all(|found| *found == results[0]));
    assert_eq!(
        results[0][5000..5003],
        [IllegalGame::Size(2), IllegalGame::Size(64), IllegalGame::NoMoves].map(Err)
    );
    assert!(matches!(results[0][5003], Err(IllegalGame::Move { number: 2, .. })));
    assert!((500..2000).contains(&results[0].iter().filter(|result| result.is_err()).count()));
}

#[test]
fn playouts_are_uniform_and_the_same_on_any_engine_and_threads() {
    /// The exact chance of each winner, by going through every game.
    fn chances(board: &mut Board) -> [f64; 2] {
        let moves = board.legal_moves();
        let mut sum =
            [Player::Black, Player::White].map(|player| f64::from(board.winner() == Some(player)));
        for hole in moves.clone() {
            board.play(hole).unwrap();
            let below = chances(board);
            sum = [0, 1].map(|player| sum[player] + below[player] / moves.len() as f64);
            board.undo();
        }
        sum
    }
    let mut board = Board::new(5, 5, OwnLinks::Cross).unwrap();
    for hole in
        [(0, 1), (1, 0), (4, 2), (2, 4), (4, 1), (3, 4), (0, 2), (3, 0), (1, 1), (3, 3), (3, 1)]
    {
        board.play(hole.into()).unwrap();
    }
    let tally = Judge::new().threads(3).playouts(&board, 100_000, 5);
    assert_eq!(
        Judge::new().engine(Engine::Bitboard).threads(1).playouts(&board, 100_000, 5),
        tally
    );
    assert_ne!(Judge::new().playouts(&board, 100_000, 6), tally);
    for (games, chance) in [tally.black, tally.white].into_iter().zip(chances(&mut board)) {
        assert!(chance > 0.05 && (games as f64 / 1e5 - chance).abs() < 0.006, "{tally:?} {chance}");
    }
}

#[test]
fn outcomes_are_right_in_every_lane_and_for_long_games() {
    let start = Board::new(24, 24, OwnLinks::Block).unwrap();
    let judge = Judge::new().engine(Engine::Lanes);
    let lists =
        Vec::from_iter(games(Shape::Mixed, 23..=23, 1100).into_iter().map(|game| game.moves));
    let outcomes = judge.outcomes(&start, &lists);
    assert_eq!(outcomes, Judge::new().engine(Engine::Bitboard).outcomes(&start, &lists));
    assert!(outcomes.iter().any(|outcome| matches!(outcome, Ok(Outcome::Won { at: 300.., .. }))));
}

#[test]
#[cfg(not(feature = "compression"))]
fn compressed_text_names_the_feature_that_it_needs() {
    for start in [&b"\x1F\x8B\x08\0"[..], b"\x28\xB5\x2F\xFD"] {
        assert!(Judge::new().suite(start, drop).unwrap_err().message().contains("`compression`"));
    }
}
