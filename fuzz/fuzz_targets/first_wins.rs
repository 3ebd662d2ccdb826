#![no_main]

libfuzzer_sys::fuzz_target!(|games: Vec<twixt_judge::Game>| twixt_fuzz::search::kit_games(&games));
