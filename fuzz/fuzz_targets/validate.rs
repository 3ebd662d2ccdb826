#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| twixt_fuzz::texts::any_contest_file(data));
