#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| twixt_fuzz::search::first_wins(data));
