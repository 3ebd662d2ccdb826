use serde_json::json;
use twixt_judge::internals::engine::simd::SimdLevel;

use crate::support::*;

const ILLEGAL: &str = "4 3\n1 1 1 1 2 2\n";

#[test]
fn bare_twixt_is_a_contest_solution() {
    assert_eq!(pipe("", SAMPLE).exits(0).prints(SAMPLE_ANSWERS).err, "");
}

#[test]
fn engines_levels_and_threads_agree_from_a_file_and_a_pipe() {
    let folder = Folder::new();
    let suite = folder.twixt("gen --seed 1 --count 3000 --size 3..24 --answers a.ans").exits(0).out;
    let answers = folder.read("a.ans");
    folder.write("a.in", &suite).twixt("judge --engine reference a.in").exits(0).prints(&answers);

    // Several blocks.
    let suite = suite.repeat(4);
    let answers = answers.repeat(4);
    folder.write("a.in", &suite);
    let levels = SimdLevel::available()
        .into_iter()
        .map(|level| format!("--engine lanes --simd {}", level.name()));
    for (options, threads) in
        levels.chain(["--engine bitboard".into(), String::new()]).zip([1, 2, 7].into_iter().cycle())
    {
        folder
            .twixt(&format!("judge {options} --threads {threads} a.in"))
            .exits(0)
            .prints(&answers);
        folder
            .pipe(&format!("judge {options} --threads {threads} -"), &suite)
            .exits(0)
            .prints(&answers);
    }
}

#[test]
fn a_level_that_the_cpu_lacks_is_refused() {
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    pipe(&format!("--simd {foreign}"), SAMPLE).exits(2).says("this CPU has only");
}

#[test]
fn a_folder_is_its_suites_in_sorted_order() {
    let folder = Folder::new();
    let mut answers = String::new();
    for index in 0..300 {
        // One file is large enough to be shared among threads, and one unpacks to several blocks.
        let repeats = [(100, 400_000), (201, 200_000)]
            .iter()
            .find(|large| large.0 == index)
            .map_or(index % 7, |large| large.1);
        let text = GOOD.repeat(repeats) + SAMPLE;
        match index % 50 {
            1 => folder.write(&format!("suite/{index:03}.in.gz"), gzip(text)),
            2 => folder.write(&format!("suite/{index:03}.in.zst"), zstd(text)),
            _ => folder.write(&format!("suite/{index:03}.in"), text),
        };
        answers += &("yes\n".repeat(repeats) + SAMPLE_ANSWERS);
    }
    folder.write("suite/000.out", "no").write("suite/deeper/1.in", "x");
    for threads in [1, 3] {
        folder.twixt(&format!("--threads {threads} suite")).exits(0).prints(&answers);
    }
    folder
        .write("suite/zzz.in", ILLEGAL)
        .twixt("--threads 3 suite")
        .exits(2)
        .prints(&answers)
        .says("zzz.in:2:5");
}

#[test]
fn a_missing_file_or_an_empty_folder_stops_the_run_in_its_turn() {
    let folder = Folder::new();
    folder.write("a.in", SAMPLE).write("none/readme.txt", "");
    folder.twixt("a.in missing.in a.in").exits(2).prints(SAMPLE_ANSWERS).says("--> missing.in");
    folder.twixt("a.in none").exits(2).prints(SAMPLE_ANSWERS).says("it is a folder");
    folder.twixt("--keep-going a.in missing.in a.in").exits(2).prints(&SAMPLE_ANSWERS.repeat(2));
}

#[test]
fn keep_going_prints_invalid_in_place() {
    let run = pipe("--keep-going", [GOOD, ILLEGAL, GOOD, ILLEGAL, SAMPLE].concat());
    run.exits(2)
        .prints("yes\ninvalid\nyes\ninvalid\nno\nyes\nyes\n")
        .says("dataset 2, move 2")
        .says("dataset 4, move 2");
}

#[test]
fn answers_are_written_whole_or_not_at_all() {
    let folder = Folder::new();
    folder
        .write("t/a.in", SAMPLE)
        .write("t/b.in.gz", gzip(SAMPLE))
        .write("t/c.in", GOOD.repeat(300_000) + ILLEGAL);
    folder.write("t/c.ans", "old").write("t/d.in", SAMPLE);
    folder.twixt("judge --write-answers t").exits(2).prints("");
    assert_eq!(folder.list("t"), ["a.ans", "a.in", "b.ans", "b.in.gz", "c.ans", "c.in", "d.in"]);
    assert_eq!([folder.read("t/b.ans"), folder.read("t/c.ans")], [SAMPLE_ANSWERS, "old"]);

    folder.twixt("judge --write-answers=out --keep-going t").exits(2);
    assert!(folder.path("t/d.out").exists() && !folder.path("t/c.out").exists());

    folder.pipe("--write-answers", SAMPLE).exits(2).says("needs files");
    folder
        .write("t/a.in.gz", gzip(SAMPLE))
        .twixt("--write-answers t")
        .exits(2)
        .says("would overwrite the output t/a.ans");
}

#[test]
#[cfg(unix)]
fn file_names_stay_text_in_json_and_on_a_terminal() {
    let folder = Folder::new();
    let name = "a\"\x1b[31m\\.in";
    let run = folder
        .write(name, [GOOD, ILLEGAL].concat())
        .twixt(&format!("--keep-going --format jsonl {name}"))
        .exits(2);
    assert_eq!(
        run.json(),
        [
            json!({"file": name, "dataset": 1, "verdict": "yes"}),
            json!({"file": name, "dataset": 2, "verdict": "invalid", "move": 2, "error": "the hole was taken by move 1"})
        ]
    );
    run.says(r#"a"\u{1b}[31m\.in:4:5"#);
}

#[test]
fn stats_completions_and_help_are_there() {
    pipe("--stats", SAMPLE)
        .prints(SAMPLE_ANSWERS)
        .says("3 datasets: 2 yes, 1 no, 0 invalid\n21 moves, 101 bytes");
    pipe("completions bash", "").exits(0).says("--write-answers");
    for command in ["", "judge", "gen", "validate", "check", "audit", "show", "replay"] {
        pipe(&format!("{command} --help"), "").exits(0).says("Examples:");
    }
    pipe("--threads 0", SAMPLE).exits(2).prints("");
}

#[test]
fn a_mistake_on_the_command_line_gets_a_hint_and_stays_text() {
    for (typed, meant) in
        [("valdate --protocol kattis", "validate"), ("generate", "gen"), ("sohw", "show")]
    {
        pipe(typed, "").exits(2).says(&format!("did you mean `twixt {meant}`?"));
    }
    pipe("tests", "").exits(2).says("cannot read the input");
    for command in ["judge", "validate", "audit"] {
        pipe(command, "1\n7 11 15 2 6 3 5\n").says("try `--problem three-battles`");
    }
    pipe("--problem three-battles", "1\n9 3 1 1 2 3\n").says("try `--problem shooting-range`");
    assert!(!pipe("", ILLEGAL).err.contains("--problem"));
    for option in ["--\x1b[2J", "--engine=\x1b]0;x\x07"] {
        let run = Folder::new().shell(&format!("CLICOLOR_FORCE=1 twixt '{option}'")).exits(2);
        assert!(!run.says(r"\u{1b}").err.contains(&option[option.len() - 4..]));
    }
}
