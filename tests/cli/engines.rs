//! `stress --records` and `gen --records`.

use std::collections::HashSet;

use twixt_judge::{Board, RecordOptions, RecordResult, read_records};

use crate::support::{Folder, ROOT, pipe};

/// Each bug of the toy engine, the options that it needs, and what is said about it.
const PLANTED_BUGS: [(&str, &str, &str); 22] = [
    ("one-crossing-missing", "", " blocks\n"),
    ("second-crosses-itself", "", " blocks\n"),
    ("border-links-unseen", "", " blocks\n"),
    ("seven-directions", "", "which nothing blocks"),
    ("touching-blocks", "", "which nothing blocks"),
    ("wraps-around", "", "which is not a knight's move"),
    ("swapped-peg-unlinked", "--swap", "which nothing blocks"),
    ("swap-leaves-hole-taken", "--swap", "which is open"),
    ("corners-open", "", "it is in a corner"),
    ("moves-after-a-win", "", "the game is over"),
    ("second-never-wins", "", "`winner` as null, and it is \"second\""),
    ("never-turns-back", "", "`winner` as null"),
    ("square-goal", "--size 9x12", "`winner` as"),
    ("no-draws", "", "and it is \"drawn\""),
    ("count-in-7-bits", "", "gives `links` as"),
    ("keeps-links", "", "these 2 games together"),
    ("winner-now-and-then", "", "it left out `winner`, which it gives elsewhere"),
    (
        "checks-moves accepts-after-a-win",
        "--illegal-moves",
        "though the game is over; the reply must",
    ),
    ("checks-moves accepts-past-the-edge", "--illegal-moves", "it is off the board"),
    ("checks-moves accepts-own-peg", "--illegal-moves", "it is taken"),
    ("fails-on-size-31", "--size 5..36 --rounds 2", "\n31x31\n"),
    ("small-arrays", "--size 5..24", "\n23x23\n"),
];

fn with_toy_engine() -> Folder {
    let folder = Folder::new();
    folder
        .shell(&format!("rustc -O --edition 2021 -o toy '{ROOT}/tests/data/toy_engine.rs'"))
        .exits(0);
    folder
}

fn boards(text: &str) -> Vec<Board> {
    let records = read_records(text.as_bytes(), RecordOptions::default());
    records.map(|record| record.unwrap().board().unwrap().clone()).collect()
}

fn find_every_bug(seeds: std::ops::RangeInclusive<u64>) {
    let folder = with_toy_engine();
    for seed in seeds {
        for (bug, options, finding) in PLANTED_BUGS {
            // No game with 128 links is short, so that one is not worth shrinking.
            let time = if bug == "count-in-7-bits" { 0.1 } else { 200.0 };
            let command = format!(
                "stress --records --seed {seed} --shrink-time {time} {options} -- ./toy {bug}"
            );
            let run = folder.twixt(&command).exits(1).says(finding);
            assert!(!run.out.contains("matches other rules"), "{}", run.out);
            if options == "--illegal-moves" {
                folder.twixt("replay twixt-failure.txt").exits(2).says("1 invalid");
                continue;
            }
            let saved = boards(&folder.read("twixt-failure.txt"));
            if options.is_empty() {
                assert!(saved.iter().all(|board| board.width() == 24), "{bug}");
            }
            if finding.contains("blocks") {
                assert!(saved.len() == 1 && saved[0].moves().len() <= 8, "{}", run.out);
            }
        }
    }
}

#[test]
fn every_planted_bug_is_found_and_explained() {
    find_every_bug(1..=1);
}

#[test]
#[ignore = "slow"]
fn every_planted_bug_is_found_for_other_seeds() {
    find_every_bug(2..=4);
}

#[test]
fn a_right_engine_passes_and_so_does_replay() {
    let folder = with_toy_engine();
    for (options, words) in [
        ("--size 3..30 --swap", "omits-empty"),
        ("--size 7x11 --own-links cross --swap=rotate", "cross rotate"),
    ] {
        let run = folder
            .twixt(&format!("stress --records --seed 1 --rounds 40 {options} -- ./toy {words}"));
        assert!(!run.exits(0).says("passed: 800 games").out.contains("not checked"));
    }
    for rules in ["--swap", "--own-links cross --swap=rotate"] {
        let referee = format!("twixt replay --format jsonl --position {rules}");
        folder
            .shell(&format!("twixt stress --records --rounds 40 --size 3..40 {rules} -- {referee}"))
            .exits(0);
    }
}

#[test]
fn other_rules_are_recognised_and_the_failure_can_be_shown() {
    let folder = with_toy_engine();
    for (words, rules) in [
        ("cross", "cross --swap=mirror"),
        ("rotate", "block --swap=rotate"),
        ("cross rotate", "cross --swap=rotate"),
    ] {
        let run = folder.twixt(&format!(
            "stress --records --seed 1 --size 8 --swap --shrink-time 200 -- ./toy {words}"
        ));
        run.exits(1).says(&format!(" games with --own-links {rules}.\n"));
        folder.twixt("show twixt-failure.txt").exits(0).says("8x8");
    }
}

#[test]
fn a_pass_claims_only_the_keys_that_were_given_in_any_case() {
    let engine = r#"twixt replay --format jsonl | sed 's/.*\("winner":[^,]*\).*/{\1,"mood":1}/' | tr a-z A-Z"#;
    let run = Folder::new()
        .write("e.sh", engine)
        .shell("twixt stress --records --rounds 5 --size 6 -- sh e.sh");
    let run =
        run.exits(0).says("compared: winner\nnot reported, so not checked: position.first.pegs");
    assert!(run.says("not tried: illegal moves").out.starts_with("passed"));

    let run = Folder::new()
        .write("e.sh", engine.replace("winner", "links"))
        .shell("twixt stress --records --rounds 2 --size 5..36 -- sh e.sh");
    assert!(run.exits(0).says("sizes: 5..36\n").out.starts_with("No winner was compared"));
}

#[test]
fn a_key_that_first_comes_in_a_later_round_is_asked_of_the_earlier_ones() {
    let engine = r#"echo >> runs; keys='"links":[^,]*'
        [ $(wc -l < runs) = 2 ] && keys='"winner".*"links":[^,]*'
        twixt replay --format jsonl | sed "s/.*\($keys\).*/{\1}/""#;
    let run = Folder::new()
        .write("e.sh", engine)
        .shell("twixt stress --records --seed 1 --rounds 2 --size 6 --shrink-time 0.1 -- sh e.sh");
    run.exits(1).says("round 1, ").says("it left out `winner`");
}

#[test]
fn illegal_moves_and_early_draws_are_accepted_only_where_they_are_due() {
    let folder = with_toy_engine();
    let stress = |rest: &str| {
        folder.twixt(&format!(
            "stress --records --seed 1 --size 4..7 --swap --shrink-time 200 {rest}"
        ))
    };
    stress("--rounds 10 --illegal-moves -- ./toy checks-moves")
        .exits(0)
        .says("refused: 80 illegal");
    stress("--rounds 40 --early-draws -- ./toy early-draws").exits(0);
    stress("--rounds 40 --early-draws -- ./toy").exits(0);
    stress("-- ./toy early-draws").exits(1).says("--swap=mirror --early-draws.\n");
    let always_drawn = r#"sed 's/.*/{"result":"drawn"}/'"#;
    let refuses_all = r#"sed 's/.*/{"illegal":true}/'"#;
    for (engine, finding) in [(always_drawn, "`result` as \"drawn\""), (refuses_all, "it is legal")]
    {
        folder.write("e.sh", engine);
        stress("--early-draws -- sh e.sh").exits(1).says(finding);
    }
}

#[test]
fn a_slow_engine_and_a_broken_adapter_are_told_what_they_are() {
    let folder = with_toy_engine();
    let run =
        folder.twixt("stress --records --size 5 --timeout 1.5 --shrink-time 200 -- ./toy slow");
    assert!(!run.exits(1).says("too slow").says("--timeout").out.contains("keep something"));
    let run = folder.twixt("stress --records -- sh missing.sh");
    run.exits(2).says("the adapter `sh missing.sh` cannot start").says("No such file");
}

#[test]
fn a_failure_keeps_no_move_that_could_go() {
    let engine = r#"sed 's/.* a[a-z][0-9].*/34x34/' | twixt replay --format jsonl --position"#;
    for seed in 1..=6 {
        let folder = Folder::new();
        folder.write("e.sh", engine);
        let command = format!("twixt stress --records --seed {seed} --size 34 --shrink-time 200");
        folder.shell(&format!("{command} -- sh e.sh")).exits(1);
        let saved = boards(&folder.read("twixt-failure.txt")).remove(0);
        // The last column is the second player's, so a peg there needs a move before it.
        let fewest = if saved.moves().last().unwrap().y == 33 { 2 } else { 1 };
        assert_eq!(saved.moves().len(), fewest, "{saved:?}");
    }
}

#[test]
fn bad_replies_get_a_verdict() {
    let replies = [
        ("echo hello", "malformed output: the reply `hello` is not a line of JSON"),
        ("echo '[1]'", "is not a JSON object"),
        (r#"sed 's/.*/{"won":1}/'"#, "has none of winner, result"),
        (r#"echo '{"winner":"red"}'"#, "unknown variant `red`, expected `first` or `second`"),
        (r#"echo '{"legal_moves":["a0"]}'"#, "`a0` is no hole"),
        (r#"printf '\033[2J\n'"#, "the reply `"),
        ("head -n 1 | twixt replay --format jsonl", "it answered 1 of 2 games"),
        ("twixt replay --format jsonl; echo bye", "it printed `bye` after its last reply"),
        ("true", "no output: it printed nothing"),
        ("yes", "output flood"),
    ];
    for (engine, verdict) in replies {
        let run = Folder::new()
            .write("e.sh", engine)
            .shell("twixt stress --records --size 5 --shrink-time 200 -- sh e.sh");
        assert!(!run.exits(1).says(verdict).out.contains('\x1b'));
    }
}

#[test]
fn the_games_cover_every_crossing_and_ending() {
    let text = pipe("gen --records --seed 1 --size 5..24 --swap", "").exits(0).out;
    let records =
        Vec::from_iter(read_records(text.as_bytes(), RecordOptions::default()).map(Result::unwrap));
    let endings =
        HashSet::<_>::from_iter(records.iter().map(|record| (record.result(), record.winner())));
    assert_eq!(endings.len(), 4, "{endings:?}");
    assert!(endings.contains(&(RecordResult::Drawn, None)));
    let boards = boards(&text);
    assert_eq!(
        HashSet::<_>::from_iter(boards.iter().map(Board::width)),
        HashSet::from_iter(5..=24)
    );
    let crossings = boards.iter().filter(|board| board.moves().len() <= 8).filter_map(|board| {
        let last = *board.moves().last()?;
        let blocked =
            board.blocked_links().pop().filter(|blocked| blocked.link.ends().contains(&last))?;
        let relative =
            |hole: twixt_judge::Hole| (hole.x.wrapping_sub(last.x), hole.y.wrapping_sub(last.y));
        Some(
            [blocked.link, blocked.by]
                .map(|link| (link.ends().map(relative), board.peg(link.ends()[0]))),
        )
    });
    assert_eq!(HashSet::<_>::from_iter(crossings).len(), 72 * 4);
}

#[test]
fn generated_answers_pass_as_replies_and_a_seed_never_changes() {
    let folder = Folder::new();
    let options = "--records --seed 7 --size 6x9 --swap";
    let games = folder.twixt(&format!("gen {options} --count 20 --answers a.jsonl")).exits(0).out;
    folder.twixt(&format!("stress {options} --rounds 1 -- cat a.jsonl")).exits(0);
    let later = folder.twixt(&format!("gen {options} --skip 15 --count 5")).out;
    assert!(games.ends_with(&later) && later.lines().count() == 5);
    let sums = folder.shell("twixt gen --records --seed 1 --size 3..30 --swap | cksum; twixt gen --records --seed 2 --own-links cross --swap=rotate | cksum");
    insta::assert_snapshot!(sums.out);
}

#[test]
fn sizes_count_holes_and_bad_ones_are_refused() {
    for (size, cause) in [
        ("2", "3 to 64"),
        ("9..5", "smallest first"),
        ("5x6..9x9", "A..BxC..D"),
        ("5..9x9..5", "smallest first"),
        ("big", "expected N or WxH"),
    ] {
        pipe(&format!("gen --records --size {size}"), "").exits(2).says(cause);
    }
    pipe("gen --size 5x6", "").exits(2).says("expected N or A..B");
    pipe("gen --swap", "").exits(2).says("--records");
}

#[test]
fn other_rules_are_offered_only_if_they_explain_the_failure_itself() {
    let folder = with_toy_engine();
    // This engine gives only the winner, so few rounds would show its missing crossing again.
    folder.write("e.sh", r#"./toy one-crossing-missing | sed 's/,"result".*/}/'"#);
    for seed in 1..=4 {
        let run = folder.twixt(&format!(
            "stress --records --seed {seed} --size 5..7 --rounds 9000 --shrink-time 200 -- sh e.sh"
        ));
        assert!(!run.exits(1).says("`winner` as").out.contains("other rules"));
    }
}

#[test]
fn a_range_of_rectangles_is_covered_and_shrinking_keeps_within_it() {
    let folder = with_toy_engine();
    let stress =
        |rest: &str| folder.twixt(&format!("stress --records --seed 1 --shrink-time 200 {rest}"));
    stress("--size 5..6 --rounds 1 -- ./toy square-goal").exits(0).says("not tried: rectangles");
    let run = stress("--size 5..7x6..8 --swap --rounds 10 -- ./toy").exits(0);
    assert!(!run.says("sizes: 5..7x6, 5..7x7, 5..7x8\n").out.contains("rectangles"));
    for size in ["9..12x5..20", "5..20x9..12"] {
        stress(&format!("--size {size} -- ./toy seven-directions")).exits(1);
        let saved = boards(&folder.read("twixt-failure.txt")).remove(0);
        let least = if size.starts_with('9') { [9, 5] } else { [5, 9] };
        assert!(saved.height() >= least[0] && saved.width() >= least[1], "{saved:?}");
    }
}

#[test]
fn a_saved_failure_is_tried_again_and_shrunk_further() {
    let folder = with_toy_engine();
    for (options, bug, fixed) in [
        ("--swap", "seven-directions", ""),
        ("", "keeps-links", ""),
        ("--illegal-moves", "checks-moves accepts-own-peg", "checks-moves"),
    ] {
        let stress = |rest: &str| folder.twixt(&format!("stress --records {options} {rest}"));
        stress(&format!("--seed 1 --size 9 --shrink-time 1e-9 --save a.txt -- ./toy {bug}"))
            .exits(1)
            .says("--tests a.txt");
        stress(&format!("--tests a.txt --shrink-time 200 --save b.txt -- ./toy {bug}")).exits(1);
        assert!(folder.read("b.txt").len() < folder.read("a.txt").len() / 2, "{bug}");
        stress(&format!("--tests b.txt -- ./toy {bug}")).exits(1).says("b.txt: wrong answer");
        stress(&format!("--tests b.txt -- ./toy {fixed}")).exits(0).says("sizes: 9\n");
    }
    folder
        .twixt("stress --records --tests b.txt -- ./toy")
        .exits(2)
        .says("b.txt:1:")
        .says("--illegal-moves");
    folder
        .write("empty", "")
        .twixt("stress --records --tests empty -- ./toy")
        .exits(2)
        .says("nothing to try");
}

#[test]
fn an_engine_gets_a_file_whole_and_a_lost_reply_is_named() {
    let folder = Folder::new();
    folder.shell("twixt gen --records --seed 3 --size 6 --count 200 > games").exits(0);
    let stress = |filter: &str| {
        folder.write("e.sh", format!("twixt replay --format jsonl --position | awk '{filter}'"));
        folder.shell("twixt stress --records --tests games --shrink-time 200 -- sh e.sh").exits(1)
    };
    stress("NR == 31 { exit 7 } 1")
        .says("status 7")
        .says("these 31 games together")
        .says("Only their number");
    let run = stress("NR != 9").says("it answered 8 of 9 games");
    assert!(!run.out.contains("differences"));
}
