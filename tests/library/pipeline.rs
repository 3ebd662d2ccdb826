use std::io::{self, Read};
use std::num::NonZero;
use std::ops::{ControlFlow, Range};
use std::sync::mpsc;

use twixt_judge::internals::common::diagnostic::Diagnostic;
use twixt_judge::internals::common::threads::Threads;
use twixt_judge::internals::engine::verdict::Verdict;
use twixt_judge::internals::problems::connect;
use twixt_judge::internals::suite::input::locator::Locator;
use twixt_judge::internals::suite::input::tokens::Lexed;
use twixt_judge::internals::suite::pipeline::{
    Carried, JudgeOptions, Judged, ParseState, Pipeline, Reader,
};
use twixt_judge::internals::tools::problems::connect::case::game_cases;
use twixt_judge::{Game, Generator, Judge};

use crate::checks::suites::{Setup, read};

const GOOD: &str = "4 5\n0 2 2 4 4 2 3 2 2 1\n";

fn suite(count: u64) -> (Vec<u8>, Vec<Verdict>) {
    let generator = Generator::new(3).sizes(4..=24).unwrap();
    let cases: Vec<_> = (0..count).map(|index| generator.game(index)).collect();
    (
        connect::PROBLEM.tools().file.text(&game_cases(cases.clone())),
        cases.iter().map(|&(_, won)| won.into()).collect(),
    )
}

#[test]
fn thread_count_and_block_size_change_nothing() {
    let (text, verdicts) = suite(600);
    let with_fault = [&text[..], b"4 3\n0 2 2 3\n2 3\n", &text].concat();
    let line = text.iter().filter(|&&byte| byte == b'\n').count() + 3;
    for block_bytes in [37, 4096, 100_001, 1 << 21] {
        for is_parallel in [false, true] {
            let setup = Setup { block_bytes, is_parallel, ..Setup::default() };
            let stopped = read(&connect::PROBLEM, &with_fault[..], setup);
            assert_eq!(stopped.verdicts, verdicts);
            assert_eq!(
                stopped.messages,
                [format!(
                    "<input>:{line}:1: dataset 601, move 3: move 3 at (2, 3): the hole was taken by move 2"
                )]
            );

            let kept_going =
                read(&connect::PROBLEM, &with_fault[..], Setup { keep_going: true, ..setup });
            assert_eq!(
                kept_going.verdicts,
                [&verdicts[..], &[Verdict::Invalid], &verdicts].concat()
            );
            assert_eq!(kept_going.messages, stopped.messages);
        }
    }
}

#[test]
fn lines_and_comments_may_be_longer_than_a_block() {
    let (text, verdicts) = suite(200);
    let one_line = String::from_utf8(text).unwrap().replace(['\n', ' '], "\u{3000}");
    let text = format!("{one_line} # {}\u{2028}{one_line}x", "1 2 ".repeat(9000));
    for block_bytes in [1000, 4099, 9001, 1 << 21] {
        let reading = read(
            &connect::PROBLEM,
            text.as_bytes(),
            Setup { block_bytes, is_parallel: true, ..Setup::default() },
        );
        assert_eq!(reading.verdicts, verdicts.repeat(2));
        assert_eq!(
            reading.messages,
            [format!("<input>:2:{}: `x` is not a number", one_line.chars().count() + 1)]
        );
    }
}

#[test]
fn every_shared_file_reads_the_same_wherever_a_block_ends() {
    let data = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/");
    for entry in ["everyday", "refused"]
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(format!("{data}{folder}")).unwrap())
    {
        let text = std::fs::read(entry.unwrap().path()).unwrap();
        let by = |block_bytes| {
            read(
                &connect::PROBLEM,
                &text[..],
                Setup { block_bytes, is_parallel: false, ..Setup::default() },
            )
        };
        let whole = by(4096);
        (1..260).for_each(|block_bytes| assert_eq!(by(block_bytes), whole));
    }
}

#[test]
fn endless_bad_input_is_refused_at_once() {
    let refusal = |start: &str, filler: u8| {
        let outcome = Judge::new().suite(start.as_bytes().chain(io::repeat(filler)), drop);
        outcome.unwrap_err().message().to_owned()
    };
    assert_eq!(refusal("4 5\n", b'0'), "a number may have at most 100 digits");
    assert_eq!(refusal("", b'7'), "a number may have at most 100 digits");
    assert!(refusal("4 4000000000", b' ').starts_with("M = 4000000000, but"));
    assert!(refusal("4 5\n1 1 1 1", b' ').contains("the hole was taken by move 1"));
    assert!(refusal("", b'x').ends_with("is not a number"));
}

#[test]
fn a_failed_read_loses_no_verdict_and_guesses_none() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("unplugged"))
        }
    }
    // The last number may have had more digits.
    let text = format!("{GOOD}{}", GOOD.trim_end());
    let mut verdicts = Vec::new();
    let error =
        Judge::new().suite(text.as_bytes().chain(Broken), |won| verdicts.push(won)).unwrap_err();
    assert_eq!((verdicts, error.message()), (vec![true], "cannot read the input: unplugged"));
}

#[test]
fn a_cancelled_suite_gives_only_its_first_verdicts() {
    use std::sync::atomic::{AtomicBool, Ordering};
    let (text, verdicts) = suite(500);
    let (text, verdicts) = (text.repeat(40), verdicts.repeat(40));
    for (threads, wanted) in [(1, 0), (1, 1), (3, 1), (3, 9000), (3, usize::MAX)] {
        let cancel = AtomicBool::new(wanted == 0);
        let mut given = Vec::new();
        let ending = Judge::new().threads(threads).suite_until(&text[..], &cancel, |won| {
            given.push(Verdict::from(won));
            cancel.store(given.len() >= wanted, Ordering::Relaxed);
        });
        let is_whole = wanted == usize::MAX;
        assert_eq!([ending.is_some(), given == verdicts], [is_whole; 2]);
        assert!(verdicts.starts_with(&given));
    }
}

#[test]
fn a_shared_judge_is_free_while_a_suite_waits_for_its_reader() {
    /// Says when it is read, and then waits to be released.
    struct Stalled(mpsc::Sender<()>, mpsc::Receiver<()>);
    impl Read for Stalled {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            let _ = (self.0.send(()), self.1.recv());
            Ok(0)
        }
    }
    let judge = Judge::new().threads(2);
    let text = GOOD.repeat(200_000);
    let ((reached, is_reached), (release, released)) = (mpsc::channel(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let rest = Stalled(reached, released).chain(&b"0 0\n"[..]);
            judge.suite(text.as_bytes().chain(rest), drop).unwrap()
        });
        is_reached.recv().unwrap();
        assert_eq!(judge.games(&vec![Game::new(4, [(1, 1)]); 20_000]), [Ok(false); 20_000]);
        drop(release);
    });
}

#[test]
#[should_panic = "a fault in the lexer"]
fn a_panic_before_a_blocks_turn_releases_the_other_threads() {
    /// A reader that panics at the block which holds a 7.
    struct Faulty;
    impl Reader for Faulty {
        fn clear(&mut self) {}
        fn holds_case(&self, _: &[u64]) -> bool {
            false
        }

        fn lex(&mut self, text: &[u8]) -> Lexed {
            if text.contains(&b'7') {
                std::thread::sleep(std::time::Duration::from_millis(50));
                panic!("a fault in the lexer");
            }
            Lexed::default()
        }
        fn frame(&mut self, _: &mut Carried) -> (Range<usize>, ParseState) {
            (0..0, ParseState::Closed)
        }
        fn judge(&mut self, _: JudgeOptions<'_>, _: &mut Vec<Verdict>) {}
        fn numbers(&self, _: usize) -> Vec<u64> {
            Vec::new()
        }
        fn units(&self, _: Range<usize>) -> u64 {
            0
        }
        fn explain_case(&mut self, _: usize, _: usize, _: &Locator<'_>) -> Option<Diagnostic> {
            None
        }
        fn explain_refusal(&self, _: usize, _: &Locator<'_>) -> Option<Diagnostic> {
            None
        }
    }
    let text = [&GOOD.repeat(99), "7\n", &GOOD.repeat(999)].concat();
    let threads = Threads::new(NonZero::new(3));
    let pipeline = Pipeline { block_bytes: 100, ..Pipeline::new(&threads, || Box::new(Faulty)) };
    pipeline.run_reader(text.as_bytes(), |_: Judged<'_>| (), |_| ControlFlow::Continue(()));
}

#[test]
#[should_panic = "the caller's own"]
fn a_panic_in_the_callback_reaches_the_caller() {
    let _ = Judge::new()
        .threads(3)
        .suite(GOOD.repeat(500_000).as_bytes(), |_| panic!("the caller's own"));
}

#[test]
fn an_error_tells_its_kind_and_its_cause() {
    use twixt_judge::IllegalGame;
    use twixt_judge::SuiteErrorKind::*;
    let error = |text: &[u8]| Judge::new().suite(text, drop).unwrap_err();
    let faults: [&[u8]; 5] = [b"\x1F\x8B\x08", b"4 1 x", b"99 1", b"4 2 1 1 1 1", b"4 2 1"];
    assert_eq!(faults.map(|text| error(text).kind()), [Io, Syntax, Header, IllegalMove, CutShort]);
    let occupied = error(faults[3]).illegal_move();
    assert!(matches!(
        occupied,
        Some(IllegalGame::Move {
            number: 2,
            cause: twixt_judge::IllegalMove::Occupied { taken_at: 1 },
            ..
        })
    ));
    assert_eq!(
        error(faults[0]).io_error().map(io::Error::kind),
        Some(io::ErrorKind::UnexpectedEof)
    );
    assert!(error(faults[1]).io_error().is_none() && error(faults[1]).illegal_move().is_none());
}
