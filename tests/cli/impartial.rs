use std::fs;

use crate::support::*;

const BATTLES: &str = "--problem three-battles";
const RANGE: &str = "--problem shooting-range";

#[test]
fn every_pair_matches() {
    for (problem, name) in [
        (BATTLES, "three-battles-sample"),
        (RANGE, "shooting-range-sample"),
        (RANGE, "shooting-range-traps"),
        (RANGE, "shooting-range-largest"),
    ] {
        let [input, answers] = ["in", "ans"].map(|extension| {
            fs::read_to_string(data("impartial").join(name).with_extension(extension)).unwrap()
        });
        pipe(&format!("{problem} --threads 1"), &input).exits(0).prints(&answers);
        pipe(&format!("{problem} --threads 3"), gzip(input.replace('\n', " # case\r\n")))
            .exits(0)
            .prints(&answers);
        pipe(&format!("validate {problem}"), &input).exits(0);
        Folder::new()
            .write("a.in", &input)
            .pipe(&format!("check {problem} a.in -"), answers.to_lowercase())
            .exits(0);
        let by_search = pipe(&format!("{problem} --engine reference"), &input);
        if name.ends_with("largest") {
            by_search.exits(2).says("too large for the reference engine")
        } else {
            by_search.prints(&answers)
        };
    }
}

#[test]
fn faults_are_located_after_the_verdicts_before() {
    for (problem, input, verdicts, place, cause) in [
        (BATTLES, "2\n7 11 15 2 6 3 5\n", "YES\n", "2:15", "T = 2, but the input ends after 1"),
        (BATTLES, "1\n7 11 15 2 6 3 5\n7 11\n", "YES\n", "3:1", "T = 1, but more cases follow"),
        (
            BATTLES,
            "2\n7 11 15 2 6 3 5\n7 11 15 2\n",
            "YES\n",
            "3:9",
            "inside case 2 of 2, before b",
        ),
        (
            BATTLES,
            "2\n7 11 15 2 6 3 5\n7 11 15 2 0 3 5\n",
            "YES\n",
            "3:11",
            "b = 0, but b must be positive",
        ),
        (
            BATTLES,
            "1\n18446744073709551616 1 1 1 1 1 1\n",
            "",
            "2:1",
            "past the limit of 18446744073709551615",
        ),
        (
            RANGE,
            "1\n9223372036854775807 1 1 1 1 1\n",
            "",
            "2:1",
            "k must be at most 9223372036854775806",
        ),
        (RANGE, "1\n1 1000000000 2 1 1 1\n", "", "2:14", "n * m = 2000000000"),
    ] {
        pipe(problem, input).exits(2).prints(verdicts).says(&format!(":{place}\n")).says(cause);
    }
    pipe(&format!("{BATTLES} --keep-going"), "2\n0 1 1 1 1 1 1\n7 11 15 2 6 3 5\n")
        .exits(2)
        .prints("invalid\nYES\n");
    pipe(&format!("validate {BATTLES}"), "1\n7 11 1001 1 6 3 5\n")
        .exits(1)
        .says("n3 = 1001")
        .says("a = 1");
}

#[test]
fn nothing_overflows_at_the_limits() {
    let most = u64::MAX;
    pipe(BATTLES, format!("1\n{most} {most} {most} {0} {0} {0} {most}\n", most - 1))
        .exits(0)
        .prints("YES\n");
}

#[test]
fn explain_gives_values_and_a_winning_move() {
    pipe(&format!("{BATTLES} --explain"), "2\n7 11 15 2 6 3 5\n7 10 15 2 6 3 5\n")
        .prints("YES: Grundy values 1, 1, 2; winning first steps 2, 1, 5\nNO: Grundy values 1, 0, 2; battle 2 is lost\n");
    // The counters are 3, 2, 3, so the piles are 6, 7, 6.
    let run = pipe(&format!("{RANGE} --explain --format jsonl"), "1\n9 3 1 1 2 3\n");
    assert_eq!(
        run.json()[0]["explanation"],
        "Grundy values of the rows 0, 1, 0; XOR 1; winning first move row 2, column 1"
    );
}

#[test]
fn generated_suites_are_rightly_answered_and_files_are_valid() {
    for (problem, count) in [(BATTLES, 100_000), (RANGE, 300)] {
        let folder = Folder::new();
        let suite = folder
            .twixt(&format!("gen {problem} --seed 3 --count {count} --answers a.ans"))
            .exits(0)
            .out;
        folder
            .pipe(&format!("{problem} --threads 3"), suite)
            .exits(0)
            .prints(&folder.read("a.ans"));
        folder.twixt(&format!("gen {problem} --seed 3 --count 95 --out t")).exits(0);
        folder.twixt(&format!("validate {problem} t")).exits(0);
    }
}

#[test]
fn cases_after_a_refused_one_are_not_solved() {
    // Solving these would take hours, and the test would time out.
    let text = "9001\n5 1000000000 2 1 2 3\n".to_owned() + &"5 1 1000000000 1 2 1\n".repeat(9000);
    pipe(RANGE, text).exits(2).prints("").says("case 1");
}

#[test]
fn stats_name_no_engine_that_a_problem_lacks() {
    pipe("--problem three-battles --engine lanes --stats", "1\n3 2 3 2 2 1 2\n")
        .exits(0)
        .says("engine formula");
}
