use std::path::Path;
use std::sync::LazyLock;

use crate::support::*;

/// `examples/solver.rs`, built as a contestant would build it.
static SOLVER: LazyLock<String> = LazyLock::new(|| {
    let solver = concat!(env!("CARGO_TARGET_TMPDIR"), "/solver");
    // Another test process may be running the solver, so it is built aside and renamed into place.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let source = format!("{ROOT}/examples/solver.rs");
    run_in(folder.path(), "rustc", ["-O", "--edition=2024", &source], b"").exits(0);
    std::fs::rename(folder.path().join("solver"), solver).unwrap();
    solver.to_owned()
});

fn stress(folder: &Folder, options: &str, command: &[&str]) -> Run {
    let arguments = ["stress"]
        .into_iter()
        .chain(options.split_whitespace())
        .chain(["--"])
        .chain(command.iter().copied());
    run_in(&folder.path(""), TWIXT, arguments, b"")
}

fn assert_found_and_shrunk(entry: usize, more: &[&str]) -> Run {
    let folder = Folder::new();
    let entry = entry.to_string();
    let command = [&[SOLVER.as_str(), &entry], more].concat();
    let run = stress(&folder, &format!("--seed {entry} --save bug.in"), &command)
        .exits(1)
        .says("wrong answer: dataset 1");

    let bug = folder.read("bug.in");
    pipe("validate", &bug).exits(0);
    let moves: usize = bug.split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!(moves <= 25, "entry {entry}: {bug}");
    let wrong =
        run_in(&folder.path(""), command[0], command[1..].iter().copied(), bug.as_bytes()).out;
    assert_ne!(wrong, pipe("--engine reference", &bug).out);
    run
}

#[test]
fn a_wrong_table_entry_is_found_shrunk_and_named() {
    assert_found_and_shrunk(40, &[])
        .says("fit all of its answers:\n  table-1-2/5: ")
        .says("● Black");
    assert_found_and_shrunk(7, &["moved"]);
}

#[test]
#[ignore = "takes a minute or two; CI runs it"]
fn every_wrong_table_entry_is_found_shrunk_and_named() {
    for entry in 0..72 {
        assert_found_and_shrunk(entry, &[]).says(&format!("/{}: from a new peg", entry % 9 + 1));
    }
}

#[test]
fn the_other_reading_of_a_winning_move_is_named_too() {
    assert_found_and_shrunk(13, &["late"]).says("  table+2+1/5/late: ");
}

#[test]
fn shrinking_that_runs_out_of_time_says_so_briefly_and_can_go_on() {
    let folder = Folder::new();
    let solver = ["sh", "-c", "cat >&2; exit 1"];
    folder.shell("twixt gen --seed 1 --shape longest --count 1 > a.in").exits(0);
    let run = stress(&folder, "--tests a.in --shrink-time 1e-9", &solver).exits(1);
    assert!(run.says("--tests twixt-failure.in --save smaller.in").out.lines().count() < 80);
    stress(&folder, "--tests twixt-failure.in --save smaller.in", &solver).exits(1);
    assert!(folder.read("smaller.in").len() < folder.read("a.in").len());
}

#[test]
fn mistakes_are_named_for_the_other_problems() {
    let forgets_d =
        format!("awk '{{ if (NF > 1) $7 = $6; print }}' | '{TWIXT}' --problem three-battles");
    stress(&Folder::new(), "--problem three-battles --seed 1", &["sh", "-c", &forgets_d])
        .exits(1)
        .says("battle-3/uses-c-only");
    let exchanges = format!(
        "awk 'NF > 1 {{ n = $2; $2 = $3; $3 = n }} 1' | '{TWIXT}' --problem shooting-range"
    );
    stress(&Folder::new(), "--problem shooting-range --seed 1", &["sh", "-c", &exchanges])
        .exits(1)
        .says("rows-and-columns-exchanged");
}

#[test]
fn a_right_solver_passes() {
    let folder = Folder::new();
    stress(&folder, "--seed 1 --rounds 4", &[&SOLVER])
        .exits(0)
        .says("passed: 563 datasets in 29 files")
        .says("ms on the slowest, ");
    assert!(folder.list("").is_empty());
}

#[test]
fn a_failure_that_needs_two_datasets_keeps_two() {
    let folder = Folder::new();
    let sticky =
        format!("'{TWIXT}' | awk '/yes/ {{ won = 1 }} {{ print won ? \"yes\" : \"no\" }}'");
    stress(&folder, "--seed 1", &["sh", "-c", &sticky]).exits(1).says("leftover-win");
    folder.twixt("twixt-failure.in").prints("yes\nno\n");
}

#[test]
fn each_way_of_failing_is_named() {
    for (script, message) in [
        ("cat > /dev/null", "no output: it printed nothing"),
        ("true", "exited without reading its input"),
        ("yes", "output flood"),
        ("yes >&2", "timeout"),
        ("echo maybe", "malformed output: case 1: `maybe`"),
        ("kill -SEGV $$", "crash: it was killed by signal 11 (SIGSEGV)"),
        ("printf 'oh\\033no' >&2; exit 3", "\n  oh\\u{1b}no\n"),
    ] {
        let timeout = if message == "timeout" { 0.2 } else { 60.0 };
        stress(
            &Folder::new(),
            &format!("--problem three-battles --seed 1 --timeout {timeout}"),
            &["sh", "-c", script],
        )
        .exits(1)
        .says(message);
    }
    stress(&Folder::new(), "--problem three-battles", &["./missing"])
        .exits(2)
        .says("cannot run `./missing`");
    Folder::new()
        .shell("TMPDIR=/missing twixt stress -- true")
        .exits(2)
        .says("temporary folder /missing");
    let lower_case = format!("'{TWIXT}' --problem three-battles | tr A-Z a-z");
    for (option, status) in [("", 0), ("--exact", 1)] {
        let options = format!("--problem three-battles --rounds 1 {option}");
        stress(&Folder::new(), &options, &["sh", "-c", &lower_case]).exits(status);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_child_outlives_a_timeout_or_an_interruption() {
    let wrapper =
        "sleep 600 & echo $! >> pids; setsid sleep 600 & echo $! >> pids; echo $$ >> pids; wait";
    let assert_all_gone = |folder: &Folder| {
        let pids = folder.read("pids");
        assert!(
            pids.lines().count() >= 3
                && pids.lines().all(|pid| !Path::new("/proc").join(pid).exists())
        );
    };
    let folder = Folder::new();
    stress(&folder, "--problem three-battles --timeout 1", &["sh", "-c", wrapper])
        .exits(1)
        .says("timeout: it was still running");
    assert_all_gone(&folder);

    let folder = Folder::new();
    let start = format!(
        "touch pids; twixt stress --problem three-battles --timeout 600 -- sh -c '{wrapper}' &"
    );
    folder
        .shell(&format!(
            "{start}\nuntil [ $(wc -l < pids) = 3 ]; do sleep 0.05; done; kill -TERM $!; wait $!"
        ))
        .exits(143);
    assert_all_gone(&folder);
}

#[test]
fn the_impartial_games_are_stressed_too() {
    let folder = Folder::new();
    for problem in ["three-battles", "shooting-range"] {
        let options = format!("--problem {problem} --seed 1 --rounds 5");
        stress(&folder, &options, &[TWIXT, "--problem", problem]).exits(0);
        stress(&folder, &options, &["awk", "NR > 1 { print \"NO\" }"])
            .exits(1)
            .says("Grundy values");
        folder.twixt(&format!("validate --problem {problem} twixt-failure.in")).exits(0);
        folder
            .twixt(&format!("--problem {problem} --engine reference twixt-failure.in"))
            .prints("YES\n");
    }
}

#[test]
fn shrinking_keeps_to_the_sizes_that_were_asked_for() {
    let folder = Folder::new();
    stress(&folder, "--seed 1 --size 9", &[&SOLVER, "40"]).exits(1);
    assert!(folder.read("twixt-failure.in").starts_with("9 "));
}

#[test]
fn a_solver_in_which_white_cannot_win_fails_on_playouts() {
    let folder = Folder::new();
    stress(&folder, "--seed 1 --shape winding --size 6 --rounds 3", &[&SOLVER])
        .exits(0)
        .says("in 3 files");
    stress(&folder, "--seed 1 --shape playout --size 5..9", &[&SOLVER])
        .exits(1)
        .says("between White's endzones");
    assert!(folder.read("twixt-failure.in").split_whitespace().count() < 30);
}

#[test]
fn a_failure_that_does_not_repeat_is_flaky_and_the_saved_file_is_one_that_failed() {
    let folder = Folder::new();
    let solver = "if [ -e seen ]; then twixt; else tee seen | twixt | sed s/yes/no/; fi";
    folder.write("a.in", SAMPLE).write("s", solver);
    let run = folder.shell("twixt stress --tests a.in -- sh s").exits(1).says("\nflaky: ");
    assert!(!run.out.contains("istake"));
    assert_eq!(folder.read("twixt-failure.in"), folder.read("seen"));
    let steady = folder.shell("twixt stress --tests a.in 'twixt | sed s/yes/no/'").exits(1);
    assert!(!steady.out.contains("flaky"));
}

#[test]
fn the_report_gives_the_number_of_the_dataset_in_a_long_test() {
    let folder = Folder::new();
    folder.write("a.in", "4 1\n1 1\n".repeat(300_000) + GOOD + "0 0\n");
    let run = folder.shell("twixt stress --tests a.in --timeout 60 'twixt | sed s/yes/no/'");
    run.exits(1).says("found in: a.in, dataset 300001\n");
}

#[test]
fn a_timeout_names_no_mistake() {
    let folder = Folder::new();
    folder.write("a.in", "1\n1000000000 1000000000 1000 2 2 1 1\n");
    let options = "--problem three-battles --tests a.in --timeout 0.1";
    for command in ["stress --shrink-time 0.1", "run"] {
        let run = folder.shell(&format!("twixt {command} {options} 'sleep 60'")).exits(1);
        assert!(!run.says("timeout").out.contains("istake"));
    }
}

#[test]
fn a_flag_of_stress_after_the_solver_is_its_own() {
    let folder = Folder::new();
    folder.write("s.sh", format!("#!/bin/sh\nexec '{TWIXT}' --problem three-battles \"$@\""));
    folder.twixt("stress s.sh --problem three-battles --rounds 1").exits(0);
    folder.twixt("stress --problem three-battles --rounds 1 sh s.sh --stats").exits(0);
    folder.twixt("stress sh s.sh --stats --problem three-battles").exits(2).says("'--stats'");
    folder.twixt("stress --problem three-battles -- sh s.sh --seed 1").exits(1).says("crash");
}

fn with_narrow_counter(counter: &str) -> Folder {
    let folder = Folder::new();
    let source = data("wrong-solvers/narrow-counters.cpp");
    folder
        .shell(&format!("g++ -O2 -std=c++17 -D{counter}=uint8_t -o narrow '{}'", source.display()))
        .exits(0);
    folder
}

#[test]
fn the_failure_does_not_depend_on_the_number_of_jobs() {
    let report = |jobs: usize| {
        let options = format!("--seed 3 --shape planted --count 7 --jobs {jobs} --shrink-time 200");
        stress(&Folder::new(), &options, &[&SOLVER, "40"]).exits(1).out
    };
    let alone = report(1);
    assert!(!alone.contains("found in: round 1,"), "{alone}");
    assert_eq!([report(2), report(9)], [alone.clone(), alone]);
}

#[test]
fn jobs_run_at_once_and_a_timeout_counts_only_without_the_others() {
    let folder = Folder::new();
    // Each of the first two runs waits for the other, and the second then hangs.
    let solver = "mkdir first || { mkdir second && sleep 60; }; until [ -e second ]; do sleep 0.01; done; twixt";
    folder.write("s", solver);
    let run = folder.shell("twixt stress --size 5 --rounds 4 --jobs 2 --timeout 3 -- sh s");
    run.exits(0).says("passed: 80 datasets in 4 files");
    folder
        .shell("twixt stress --size 5 --jobs 4 --timeout 0.1 --shrink-time 0.1 sleep 60")
        .exits(1)
        .says("round 1, ");
}

#[test]
fn a_file_has_as_many_datasets_as_were_asked_for_and_time_ends_the_rounds() {
    let folder = Folder::new();
    let run = folder
        .shell("twixt stress --seed 5 --shape planted --count 3000 --rounds 2 'tee last | twixt'");
    assert!(run.exits(0).out.lines().last().unwrap().starts_with("tried: 6000 datasets in "));
    folder
        .twixt("gen --seed 5 --shape planted --count 3000 --skip 3000")
        .prints(&folder.read("last"));
    for problem in ["connect", "three-battles", "shooting-range"] {
        let judge = format!("'tee last | twixt --problem {problem}'");
        folder
            .shell(&format!("twixt stress --problem {problem} --count 130 --time 1e-9 {judge}"))
            .exits(0)
            .says("in 26 files");
        assert_eq!(folder.twixt(&format!("--problem {problem} last")).out.lines().count(), 130);
    }
    let run = folder.shell("twixt stress --size 4 --count 1 --time 600 --rounds 201 twixt");
    run.exits(0).says("in 201 files");
}

#[test]
fn a_bug_that_needs_earlier_games_is_said_to_and_the_saved_file_fails() {
    let folder = with_narrow_counter("EPOCH");
    let run = folder
        .twixt("stress --seed 1 --shape planted --count 50000 --jobs 2 --shrink-time 200 ./narrow");
    let run = run.exits(1).says("passes dataset 256 alone").says("What matters is dataset 1 (from");
    assert!(!run.says("), dataset 256 (from").out.contains("● Black"));
    folder.shell("./narrow < twixt-failure.in | twixt check twixt-failure.in -").exits(1);
    folder
        .twixt("stress --tests twixt-failure.in --save smaller.in --shrink-time 0.1 ./narrow")
        .exits(1);

    let run = folder
        .shell("./narrow < twixt-failure.in | twixt check twixt-failure.in - --save wrong.in");
    run.exits(1).says("only the whole suite confirms a fix");
    folder
        .twixt("stress --tests wrong.in ./narrow")
        .exits(0)
        .says("only the whole suite confirms a fix");
}

#[test]
fn a_given_test_reaches_the_solver_whole() {
    let folder = Folder::new();
    folder.write("a.in", GOOD.repeat(40_000) + "0 0\n");
    let run =
        folder.shell("twixt stress --tests a.in --shrink-time 1 'twixt | sed 40000s/yes/no/'");
    run.exits(1).says("dataset 40000 alone, and fails on these 40000 datasets together");
}

#[test]
fn dense_games_find_a_link_number_that_overflows_a_byte() {
    let folder = with_narrow_counter("LINK_ID");
    folder
        .twixt("stress --seed 1 --shape dense --shrink-time 0.1 ./narrow")
        .exits(1)
        .says("expected no");
}

fn with_misleading_solver() -> Folder {
    let folder = Folder::new();
    let source = data("wrong-solvers/misleading.cpp");
    folder.shell(&format!("g++ -O2 -std=c++17 -o solver '{}'", source.display())).exits(0);
    folder
}

#[test]
fn faults_that_are_easy_to_misdiagnose_get_their_right_reports() {
    let folder = with_misleading_solver();
    let stress = |rest: &str| {
        folder.twixt(&format!("stress --seed 1 --rounds 1 --shrink-time 200 {rest}")).exits(1)
    };
    stress("--shape planted --count 100000 ./solver slow-wrong")
        .says("It fails on dataset 16 alone");
    let run = stress("--shape planted --count 4000 --timeout 2 ./solver slow");
    assert!(
        !run.says("too slow for a file of 4000 datasets")
            .says("or lower --count")
            .out
            .contains("state")
    );
    stress("--shape planted --count 100000 ./solver leak").says("Only their number matters");
    let saved = games_of(&folder.read("twixt-failure.in"));
    assert!(saved.len() == 3000 && saved.iter().all(|game| game.moves.len() == 5));
    stress("--shape dense ./solver two-crashes").says("SIGSEGV");
    folder.shell("./solver two-crashes < twixt-failure.in || exit $?").exits(128 + 11);
}

#[test]
fn a_lost_line_a_repeated_line_and_a_hidden_wrong_answer_are_named_for_what_they_are() {
    let folder = Folder::new();
    folder.shell("twixt gen --seed 2 --count 300 > a.in").exits(0);
    let stress = |solver: &str| {
        folder.write("s", solver).shell("twixt stress --tests a.in --shrink-time 200 sh s").exits(1)
    };
    // These solvers mishandle each game with N = 19, of which the first is known from the file.
    let first = 1 + games_of(&folder.read("a.in")).iter().position(|game| game.size == 19).unwrap();
    let with_sizes = "cat > in; awk 'left > 0 { left -= NF; next } $1 { print $1; left = 2 * $2 }' in > sizes; twixt in | paste sizes - | ";
    for (action, report) in
        [("$1 != 19", "no output"), ("1; $1 == 19", "follows the last of 1 answers")]
    {
        let run = stress(&format!("{with_sizes} awk '{action}' | cut -f 2"))
            .says("malformed output; shrinking");
        assert!(!run.says(report).says(&format!("dataset {first} alone")).out.contains("state"));
    }
    let run = stress(&format!(
        "{with_sizes} awk '$1 == 19 {{ $2 = $2 == \"no\" ? \"yes\" : \"no\" }} {{ print $2 }}' > out\n[ $(wc -l < out) -lt 250 ] && cat out"
    ));
    run.says("wrong answer: dataset 1")
        .says(&format!("found in: a.in, dataset {first}\n"))
        .says("in another way too");
}

#[test]
fn a_smaller_case_fails_the_same_assertion() {
    let folder = Folder::new();
    let solver = "import sys\nfor line in sys.stdin.readlines()[1:]:\n n = int(line.split()[0])\n assert n > 100\n assert n < 5000\n print('YES')";
    folder.write("s.py", solver).write("a.in", "1\n900000 11 15 2 6 3 5\n");
    folder
        .twixt("stress --problem three-battles --tests a.in --shrink-time 200 s.py")
        .exits(1)
        .says("assert n < 5000");
    let cells: u64 =
        folder.read("twixt-failure.in").split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!((5000..900_000).contains(&cells));
}
