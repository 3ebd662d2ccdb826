#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| twixt_fuzz::generated::any_game(data));
