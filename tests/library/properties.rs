//! The fuzz targets' properties on seeded random bytes, and the symmetries of the game.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use twixt_judge::internals::engine::ENGINES;
use twixt_judge::{Game, Generator, Judge};

use crate::checks;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2005), failure_persistence: None, ..Default::default() })]

    #[test]
    fn legal_games_have_the_same_links_on_every_engine(data in vec(any::<u8>(), 0..1500)) {
        checks::games::legal_games(&data);
    }

    #[test]
    fn illegal_games_get_the_same_error_from_every_engine(data in vec(any::<u8>(), 0..1000)) {
        checks::games::any_moves(&data);
    }

    #[test]
    fn undoing_is_the_same_as_replaying(data in vec(any::<u8>(), 0..300)) {
        checks::search::any_search(&data);
    }

    #[test]
    fn outcomes_in_bulk_are_those_of_replaying(data in vec(any::<u8>(), 0..12), lists in vec(vec(any::<u8>(), 0..150), 0..5)) {
        checks::search::any_lists(&[data, lists.join(&u8::MAX)].join(&u8::MAX));
    }

    #[test]
    fn every_kernel_finds_the_first_win(data in vec(any::<u8>(), 0..1200)) {
        checks::search::first_wins(&data);
    }

    #[test]
    fn generated_and_shrunk_games_are_as_promised(data in vec(any::<u8>(), 0..60)) {
        checks::generated::any_game(&data);
    }

    #[test]
    fn the_simd_lexer_agrees_with_a_plain_one(data in vec(any::<u8>(), 0..1000)) {
        checks::lexer::any_bytes(&data);
    }

    #[cfg(feature = "tools")]
    #[test]
    fn encoding_blocks_and_threads_change_nothing(data in vec(any::<u8>(), 0..200)) {
        checks::suites::any_input(&data);
    }

    #[cfg(feature = "tools")]
    #[test]
    fn files_read_as_streams_do(data in vec(any::<u8>(), 0..200)) {
        checks::suites::any_files(&data);
    }

    #[cfg(feature = "tools")]
    #[test]
    fn an_archive_gives_its_tests_or_an_error(data in vec(any::<u8>(), 0..100)) {
        checks::archives::any_archive(&data);
    }

    #[cfg(feature = "tools")]
    #[test]
    fn the_closed_forms_agree_with_search(data in vec(any::<u8>(), 350)) {
        checks::impartial::any_case(&data);
    }

    #[cfg(feature = "tools")]
    #[test]
    fn a_record_reads_the_same_in_every_format(data in vec(any::<u8>(), 0..300)) {
        checks::records::any_record(&data);
    }

    #[test]
    fn mirror_images_keep_the_verdict(seed: u64, engine in 0..ENGINES.len()) {
        let (game, won) = Generator::new(seed).game(0);
        let flip = |value: u8, is_flipped: bool| if is_flipped { game.size - value } else { value };
        let images = [(false, false), (false, true), (true, false), (true, true)]
            .map(|(in_x, in_y)| Game::new(game.size, game.moves.iter().map(|hole| (flip(hole.x, in_x), flip(hole.y, in_y)))));
        prop_assert_eq!(Judge::new().engine(ENGINES[engine].1).games(&images), [Ok(won); 4]);
    }
}
