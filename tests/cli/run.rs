use crate::support::*;

#[test]
fn each_solver_gets_its_verdict_and_the_rest_go_on() {
    let folder = Folder::new();
    folder
        .write("t/a.in", SAMPLE)
        .write("t/b.in.gz", gzip(format!("Title\n{}0 0\n", GOOD.repeat(21))));
    folder.write("s/broken.rs", "fn main() { \x1b }").write("s/notes.md", "");
    folder.write("s/right.rs", include_str!("../../examples/solver.rs")).write("s/x.unknown", "");
    let solvers = "s 'echo no yes yes' 'sleep 600' 'kill -SEGV $$' yes ./missing";
    let command = format!(
        "twixt run --tests t --timeout 2 --jobs 3 --build 'unknown=no-such-compiler' {solvers}"
    );

    let run = folder.shell(&format!("{command} --format jsonl")).exits(1);
    let verdicts = [
        "build failed",
        "accepted",
        "build failed",
        "",
        "timeout",
        "crash",
        "output flood",
        "build failed",
    ];
    let mut expected = Vec::from_iter(verdicts.into_iter().flat_map(|verdict| [verdict; 2]));
    expected.splice(6..8, ["accepted", "wrong answer"]);
    expected.push("skipped");
    assert_eq!(run.column("verdict"), expected);
    assert_eq!(run.column("beyond_limits")[..2], ["false", "true"]);
    assert!(run.column("details")[4].contains("cannot run `no-such-compiler`"));

    let run = folder.shell(&command).exits(1).says("\necho no yes yes  .W\n");
    let run =
        run.says("21 datasets, beyond the contest's limits; it alone catches echo no yes yes\n");
    assert!(!run.out.contains('\x1b') && folder.list("s").len() == 4);
    folder.shell(run.out.lines().last().unwrap()).exits(1).says("saved: ");
}

#[test]
fn a_solver_gets_plain_text_and_a_valid_file_as_it_is() {
    let folder = Folder::new();
    folder
        .write("a.in", SAMPLE)
        .write("b.in", utf16("\u{FEFF}T\n(1)\n7, 11, 15, 2, 6, 3, 5 # c", u16::to_le_bytes));
    folder.shell("twixt run --tests a.in 'tee seen | twixt'").exits(0);
    assert_eq!(folder.read("seen"), SAMPLE);
    folder.shell("twixt run --problem three-battles --tests b.in 'cat > seen; echo YES'").exits(0);
    assert_eq!(folder.read("seen"), "1\n7 11 15 2 6 3 5\n");
    folder.write("bad.in", "4 1\n0 0").twixt("run --tests bad.in true").exits(2).says("bad.in:2:1");
}

#[test]
fn the_default_tests_are_the_test_set_and_mistakes_are_named() {
    let solver = r#"awk "{ if (NF > 1) \$7 = \$6; print }" | twixt --problem three-battles"#;
    let run =
        Folder::new().shell(&format!("twixt run --problem three-battles '{solver}'")).exits(1);
    run.says("mistakes that fit: battle-3/uses-c-only\n").says("test  1  01-sample: 3 cases");
}

#[test]
fn a_benchmark_takes_turns_checks_every_run_and_draws_names_as_text() {
    let folder = Folder::new();
    let solvers =
        "'echo a >> log; twixt' 'echo b >> log; twixt' 'test $(wc -l < log) -lt 9 && twixt'";
    let run = folder
        .write("a.in", SAMPLE)
        .shell(&format!("twixt run --tests a.in --repeat 3 --svg c.svg {solvers}"));
    run.exits(1).says("crash").says("a move").says("  1.00x  ");
    // One round warms up, and every round has the trivial test too.
    assert_eq!(folder.read("log"), "a\nb\n".repeat(8));
    assert!(
        folder.read("c.svg").contains("echo a &gt;&gt; log")
            && !folder.read("c.svg").contains("wc")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn memory_is_the_solvers_own_and_can_be_limited() {
    let folder = Folder::new();
    let solvers = "'echo no yes yes' 'dd if=/dev/zero bs=80M count=1 of=/dev/null; twixt'";
    let run = folder
        .write("a.in", SAMPLE)
        .shell(&format!("twixt run --tests a.in --memory 60 --format jsonl {solvers}"));
    assert_eq!(run.column("verdict"), ["accepted", "memory limit"]);
    assert!((1 << 18..4 << 20).contains(&run.json()[0]["peak_bytes"].as_u64().unwrap()));
}

#[test]
#[cfg(target_os = "linux")]
fn an_interruption_prints_the_table_so_far_and_leaves_nothing() {
    let folder = Folder::new();
    let script = "mkdir tmp; set -m
        TMPDIR=$PWD/tmp twixt run --tests a.in --timeout 600 twixt 'setsid sleep 600 & echo $! > pid; wait' &
        until [ -s pid ]; do sleep 0.01; done; kill -INT $!; wait $!";
    folder.write("a.in", SAMPLE).shell(script).exits(130).says("accepted").says("unfinished");
    assert!(folder.list("tmp").is_empty());
    assert!(!std::path::Path::new("/proc").join(folder.read("pid").trim()).exists());
}

#[test]
fn a_solver_that_always_says_no_fits_no_mistake() {
    let folder = Folder::new();
    folder.write("a.in", GOOD.repeat(20) + "0 0\n");
    let run = folder.shell("twixt run --tests a.in 'twixt | sed s/yes/no/'").exits(1);
    assert!(!run.says("wrong answer").out.contains("mistakes that fit"));
    folder
        .shell("twixt stress --tests a.in 'twixt | sed s/yes/no/'")
        .exits(1)
        .says("No mistake in the catalogue");
}

#[test]
fn fail_fast_stops_at_the_first_failure_and_csv_keeps_names_as_text() {
    let folder = Folder::new();
    folder
        .write("t/a.in", SAMPLE)
        .write("t/b.in", GOOD)
        .write("t/c.in", SAMPLE)
        .write("=1+1,\"x", "#!/bin/sh\necho no yes yes");
    let rows = |options: &str| {
        folder
            .twixt(&format!("run --tests t --format csv {options} =1+1,\"x"))
            .exits(1)
            .says("solver,verdict,passed,tests,")
    };
    rows("").says("\n\"'=1+1,\"\"x\",\"wrong answer\",2,3,\"t/b.in\",");
    rows("--fail-fast --jobs 3").says("\"wrong answer\",1,3,");
    let run = folder
        .shell("twixt run --tests t --fail-fast 'echo run >> log; echo no yes yes'")
        .says("  .W-\n");
    assert!(folder.read("log") == "run\nrun\n" && !run.out.contains("t/a.in:"));
}

#[test]
fn the_cpu_limit_counts_work_and_not_waiting() {
    let solvers = "'sleep 1; echo no yes yes' 'while :; do :; done'";
    let run = Folder::new().write("a.in", SAMPLE).shell(&format!(
        "twixt run --tests a.in --cpu-limit 0.4 --timeout 200 --jobs 2 --format jsonl {solvers}"
    ));
    assert_eq!(run.column("verdict"), ["accepted", "timeout"]);
    assert!(run.column("details")[1].contains("400ms of CPU time"));
    let [waiting, working] = [0, 1].map(|row| run.json()[row]["cpu_seconds"].as_f64().unwrap());
    assert!(waiting < 0.4 && working > 0.4);
}

#[test]
fn the_run_goes_on_after_its_own_binary_is_replaced() {
    let folder = Folder::new();
    folder.write("t/a.in", SAMPLE).write("t/b.in", SAMPLE);
    folder.shell("cp \"$(command -v twixt)\" own; ./own run --tests t 'rm -f own; echo > own; echo no yes yes'").exits(0);
}

#[test]
fn a_baseline_is_compared_only_on_its_own_tests_and_solvers() {
    let folder = Folder::new();
    folder.shell("twixt gen --seed 1 > a.in; twixt gen --seed 2 > b.in; cp a.in moved.in").exits(0);
    let rows = folder
        .shell("twixt run --tests a.in --repeat 3 --name mine twixt --format jsonl")
        .exits(0)
        .json();
    let with_time = |seconds: f64, machine: Option<&str>| {
        let mut row = rows[0].clone();
        row["seconds"] = seconds.into();
        row["cpu_seconds"] = seconds.into();
        row["quartiles"] = [seconds, seconds].into();
        machine.into_iter().for_each(|machine| row["machine"] = machine.into());
        folder.write("base.jsonl", row.to_string());
    };
    let compare =
        |rest: &str| folder.shell(&format!("twixt run --repeat 3 --baseline base.jsonl {rest}"));

    with_time(1000.0, None);
    let run = compare("--tests moved.in twixt")
        .exits(0)
        .says("1000000.00 ms  -100.0% (")
        .says("), faster");
    assert!(run.out.starts_with("solver ") && !run.err.contains("machine"));
    with_time(1e-6, Some("elsewhere"));
    compare("--tests a.in --name mine twixt twixt")
        .exits(0)
        .says("mine ")
        .says(" slower in total: +")
        .says("  new  ")
        .says("another machine");
    let renamed = "--tests a.in twixt 'twixt -'";
    compare(renamed).exits(0).says("only the baseline has these solvers (see --name): mine");
    compare(&format!("{renamed} --fail-if-slower")).exits(1).says("nothing was compared");
    compare("--tests b.in twixt").exits(2).says("from other tests");
    compare("--tests a.in --tests b.in twixt")
        .exits(0)
        .says("the baseline lacks these tests: b.in");
    compare("--tests a.in twixt --svg base.jsonl").exits(2).says("would overwrite");
    folder.write("base.jsonl", "solver,verdict\n");
    compare("--tests a.in twixt").exits(2).says("not the output of `run --format jsonl`");
}

#[test]
fn several_tests_get_a_table_and_a_plot_in_which_a_name_stays_text() {
    let folder = Folder::new();
    folder.shell("mkdir t; twixt gen --seed 1 --moves 99 --out t/a.in; twixt gen --seed 1 --moves 9 --out t/b.in");
    let run = folder
        .shell("twixt run --tests t --repeat 1 --name '<b>|*x' twixt --format markdown --svg s.svg")
        .exits(0);
    let lines = Vec::from_iter(run.out.lines());
    assert!(
        lines[2].starts_with(r"| \<b\>\|\*x | ") && lines[6].starts_with("| t/b.in | 180 | "),
        "{lines:?}"
    );
    assert_eq!(run.err.matches("Fewer than 3 runs").count(), 1);
    let svg = folder.read("s.svg");
    assert!(
        svg.matches("<circle").count() == 2 && svg.contains("&lt;b&gt;") && !svg.contains("NaN")
    );
    folder.shell("twixt run --tests t --name a --name b twixt").exits(2).says("more often");
    folder
        .shell("twixt run --tests t --name a --name a twixt twixt")
        .exits(2)
        .says("two solvers are named a");
}

#[test]
fn the_default_time_limit_grows_with_the_test() {
    let folder = Folder::new();
    folder.write("a.in.zst", zstd(GOOD.repeat(1_100_000 / GOOD.len()) + "0 0\n"));
    folder
        .shell("twixt run --tests a.in.zst --timeout 0.2 'sleep 60'")
        .exits(1)
        .says("after 200ms");
    folder.shell("twixt run --tests a.in.zst 'sleep 60'").exits(1).says("running after 7s");
}

#[test]
fn a_name_leaves_the_source_alone() {
    let folder = Folder::new();
    folder.write("a.in", SAMPLE).write("s.sh", "#!/bin/sh\necho no yes yes");
    let run = folder.twixt("run --tests a.in --format jsonl --name mine s.sh").exits(0);
    assert_eq!([run.column("solver"), run.column("source")], [["mine"], ["s.sh"]]);
}

#[test]
fn a_crash_in_any_one_run_of_a_benchmark_is_flaky() {
    let folder = Folder::new();
    folder
        .write("a.in", SAMPLE)
        .write("s", "echo >> log; [ $(wc -l < log) != $1 ] && echo no yes yes");
    let run = |crash: usize| {
        folder.shell(&format!(
            "rm -f log; twixt run --tests a.in --repeat 3 --format jsonl 'sh s {crash}'"
        ))
    };
    // The user's test and the trivial one take turns, for four rounds.
    for crash in 1..=8 {
        let name = ["the warm-up run", "run 1", "run 2", "run 3"][(crash - 1) / 2];
        let place = if crash % 2 == 0 { " of the trivial test" } else { ":" };
        assert_eq!(
            run(crash).exits(1).says(&format!("crash in {name}{place}")).column("verdict"),
            ["flaky"]
        );
    }
    run(9).exits(0);
    assert_eq!(
        folder.twixt("run --tests a.in --repeat 3 --format jsonl false").column("verdict"),
        ["crash"]
    );
}
