//! This test has a process to itself, since it sets the hook that every thread's panics go through.

use std::panic;
use std::sync::Mutex;

use twixt_judge::{Board, OwnLinks};

#[test]
fn find_failure_shows_one_panic_of_its_own_and_all_those_of_other_threads() {
    static SHOWN: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let usual = panic::take_hook();
    panic::set_hook(Box::new(|panic| SHOWN.lock().unwrap().push(panic.to_string())));
    let calls = Mutex::new(0);
    let result = panic::catch_unwind(|| {
        Board::new(9, 9, OwnLinks::Block).unwrap().find_failure(None, 100, 1, |board| {
            *calls.lock().unwrap() += 1;
            let _ = std::thread::spawn(|| panic!("elsewhere")).join();
            assert!(board.links().count() == 0, "a link");
            false
        })
    });
    panic::set_hook(usual);
    let count = |text| SHOWN.lock().unwrap().iter().filter(|shown| shown.contains(text)).count();
    assert!(result.is_err() && count("elsewhere") > 10);
    assert_eq!((count("a link"), count("elsewhere")), (1, *calls.lock().unwrap()));
}
