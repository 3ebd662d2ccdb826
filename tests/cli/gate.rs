//! `run --fail-if-slower`. The times that decide these tests are written into baselines, or differ
//! by so much that no load matters. The rule itself is tested in `tests/library/gate.rs`.

use serde_json::{Value, json};

use crate::support::*;

fn with_times(row: &Value, seconds: f64) -> Value {
    let mut row = row.clone();
    row["seconds"] = seconds.into();
    row["cpu_seconds"] = seconds.into();
    row["quartiles"] = [seconds; 2].into();
    row
}

/// A folder with three tests, and the rows of a benchmark on them.
fn benchmarked() -> (Folder, Vec<Value>) {
    let folder = Folder::new();
    folder.shell("mkdir t; for n in 1 2 3; do twixt gen --seed $n > t/$n.in; done").exits(0);
    let rows = folder.shell("twixt run --tests t --repeat 3 --format jsonl twixt").exits(0).json();
    (folder, rows)
}

fn compare(folder: &Folder, rows: &[Value], options: &str) -> Run {
    folder.write("base.jsonl", String::from_iter(rows.iter().map(|row| format!("{row}\n"))));
    folder.shell(&format!("twixt run --tests t --baseline base.jsonl {options} twixt"))
}

#[test]
fn one_slower_test_is_seen_behind_a_faster_total() {
    let (folder, rows) = benchmarked();
    assert!(rows[0].get("comparison").is_none());
    let rows =
        Vec::from_iter(rows.iter().zip([1e-6, 1e3, 1e3]).map(|(row, it)| with_times(row, it)));
    folder.shell("twixt gen --seed 4 > t/3.in").exits(0);

    let run = compare(&folder, &rows, "--repeat 60").exits(0).says("is slower on t/1.in: +");
    run.says("), faster").says("only the baseline has these tests: t/3.in");
    let run = compare(&folder, &rows, "--repeat 60 --fail-if-slower --format jsonl").exits(1);
    assert_eq!(run.column("comparison"), ["slower", "faster", "new"]);
    let now = run.json();
    assert_eq!(now[1]["before_seconds"], 1000.0);
    assert_eq!(now[1]["before_peak_bytes"], rows[1]["peak_bytes"]);
    assert!(now[1]["change_interval"][1].as_f64().unwrap() < -0.9 && now[2]["change"].is_null());
    compare(&folder, &rows, "--fail-if-slower=1e12").exits(0);
    compare(&folder, &rows, "--fail-if-slower=-1").exits(2).says("a percentage");
}

#[test]
fn what_is_not_known_does_not_pass() {
    let (folder, rows) = benchmarked();
    let rows = Vec::from_iter(rows.iter().map(|row| with_times(row, 1e3)));
    let run = compare(&folder, &rows, "--repeat 2 --fail-if-slower --format jsonl").exits(1);
    assert_eq!(run.says("To settle it").column("comparison"), ["inconclusive"; 3]);
    compare(&folder, &rows, "--metric instructions").exits(2);
}

#[test]
fn a_faulty_row_of_a_baseline_is_refused_by_its_line() {
    let (folder, rows) = benchmarked();
    let rows = Vec::from_iter(rows.iter().map(|row| with_times(row, 1e3)));
    let twice = [&rows[..], &rows[1..2]].concat();
    compare(&folder, &twice, "--fail-if-slower").exits(2).says("line 4: line 2 is for this solver");
    for (key, value, cause) in [
        ("seconds", json!(-1), "no run takes -1.0"),
        ("seconds", json!(0), "no run takes 0.0"),
        ("cpu_seconds", json!(1e300), "no run takes 1e300"),
        ("quartiles", json!([1, 2]), "the quartiles do not hold"),
        ("runs", json!(0), "it has a time, but no runs"),
        ("verdict", json!("timeout"), "the solver failed this test then"),
    ] {
        let mut rows = rows.clone();
        rows[1][key] = value;
        compare(&folder, &rows, "--fail-if-slower")
            .exits(2)
            .says(&format!("error: line 2: {cause}"));
        compare(&folder, &rows, "--repeat 1").exits(0).says(&format!("warning: line 2: {cause}"));
    }
}

#[test]
fn pairs_take_rounds_until_they_decide() {
    let folder = Folder::new();
    folder.write("a.in", SAMPLE);
    let gate = |rest: &str| folder.shell(&format!("twixt run --tests a.in --format jsonl {rest}"));
    let run = gate("--repeat 2 --fail-if-slower=1e9 twixt 'twixt -'").exits(0);
    assert_eq!([run.column("comparison"), run.column("runs")], [["null", "same"], ["17", "17"]]);
    let run = gate("--repeat 8 --fail-if-slower twixt 'sleep 0.3; twixt'").exits(1);
    assert_eq!(run.says("is slower in total: +").column("comparison"), ["null", "slower"]);
    gate("--fail-if-slower false twixt").exits(1).says("nothing was compared");
    gate("--fail-if-slower twixt").exits(2).says("two solvers, or a --baseline");
    let run = folder.shell("t=$(command -v twixt); PATH= $t run --metric instructions $t");
    run.exits(2).says("Valgrind is not on the PATH");
}

#[test]
#[ignore = "needs Valgrind; CI runs it"]
fn instructions_tell_two_percent_more_work_from_the_same() {
    let folder = Folder::new();
    let program = |steps: u32, more: &str| {
        format!(
            "#include <stdio.h>\nint main() {{ for (volatile int i = 0; i < {steps}; i++); {more} puts(\"yes\"); }}"
        )
    };
    folder.write("a.in", format!("{GOOD}0 0\n")).write("old.c", program(1_000_000, ""));
    folder.write("same.c", program(1_000_000, "")).write("more.c", program(1_020_000, ""));
    let run = |rest: &str| folder.shell(&format!("twixt run --tests a.in --format jsonl {rest}"));
    let gate = |rest: &str| run(&format!("--metric instructions --fail-if-slower=1 {rest}"));
    let paired = gate("old.c same.c more.c").exits(1);
    assert_eq!(paired.column("comparison"), ["null", "same", "slower"]);
    assert_eq!(paired.json()[2]["before_instructions"], paired.json()[0]["instructions"]);

    run("--metric instructions old.c > counted.jsonl").exits(0);
    gate("--baseline counted.jsonl same.c").exits(0);
    gate("--baseline counted.jsonl more.c").exits(1);
    run("--baseline counted.jsonl old.c").exits(2).says("lacks this metric");
    run("--repeat 3 old.c > timed.jsonl").exits(0);
    gate("--baseline timed.jsonl old.c").exits(2).says("lacks this metric");
    folder.shell("gcc -o once old.c").exits(0);
    gate("'./once; true' './once > /dev/null; ./once'").exits(1).says("is slower");
    if cfg!(target_arch = "x86_64") {
        folder.write("wide.c", program(1, r#"__asm__("vpxord %zmm0, %zmm0, %zmm0");"#));
        gate("old.c wide.c").exits(2).says("AVX-512");
    }
}
