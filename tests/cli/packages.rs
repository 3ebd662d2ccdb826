//! Problem packages, and zips of tests.

use std::fs;

use crate::support::*;

#[test]
fn a_package_marks_its_own_solutions_and_validates_its_own_tests() {
    for problem in ["connect", "three-battles", "shooting-range"] {
        let folder = Folder::new();
        let twixt = |command: &str, rest: &str| {
            folder.twixt(&format!("{command} --problem {problem} {rest}"))
        };
        twixt("gen", "--seed 1 --test-set --package 2025-09 --out pack").exits(0);
        assert!(
            folder.read("pack/statement/problem.en.tex").to_lowercase().contains(r"\texttt{yes}")
        );
        assert!(!folder.read("pack/problem.yaml").contains('@'));
        assert_eq!(folder.list("pack/data/secret").len(), 24 * 3);
        assert_eq!(twixt("validate", "pack").exits(0).out.lines().count(), 25);
        folder.twixt("run --timeout 100 pack").exits(0).says("Each of the package's 2 submissions");
        twixt("run", "--tests pack/data/sample pack/submissions/wrong_answer").exits(0);
        let script = "cd pack; input_validators/strict/build
            status() { $1_validators/strict/run && echo 0 || echo $?; }
            for test in data/*/*.in; do status input < $test; status answer < ${test%in}ans; done | uniq -c
            for change in 's/$/\\r/' 's/^/0/' '2s/ /  /' '$s/$/\\n/' '2s/[0-9]*/99999999999999999999/' d; do
                sed \"$change\" data/sample/*.in 2> /dev/null | status input
            done | uniq
            echo maybe | status answer";
        let run = folder.shell(script).exits(0);
        assert_eq!(Vec::from_iter(run.out.split_whitespace()), ["50", "42", "43", "43"]);
        if problem == "connect" {
            for file in fs::read_dir(data("refused")).unwrap() {
                folder
                    .shell(&format!(
                        "pack/input_validators/strict/run < {:?}",
                        file.unwrap().path()
                    ))
                    .exits(43);
            }
        }
    }
}

#[test]
fn a_zip_is_flat_repeatable_and_keeps_its_executable_bits() {
    let folder = Folder::new();
    let generate = "gen --problem three-battles --seed 1 --test-set";
    for out in [
        "--package legacy --out a.zip",
        "--package legacy --out b.zip",
        "--out plain.zip",
        "--out plain",
    ] {
        folder.twixt(&format!("{generate} {out}")).exits(0);
    }
    let bytes = fs::read(folder.path("a.zip")).unwrap();
    assert!(bytes == fs::read(folder.path("b.zip")).unwrap());
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap();
    for (name, mode) in [
        ("problem.yaml", 0o644),
        (".timelimit", 0o644),
        ("problem.txt", 0o644),
        ("input_validators/strict/build", 0o755),
    ] {
        assert_eq!(zip.by_name(name).unwrap().unix_mode().unwrap() & 0o777, mode);
    }
    let answers = folder.twixt("--problem three-battles plain").out;
    for archive in ["a.zip", "plain.zip"] {
        folder.twixt(&format!("--problem three-battles {archive}")).exits(0).prints(&answers);
        folder.twixt(&format!("audit --problem three-battles {archive}")).exits(0);
    }
    folder.twixt("gen --seed 1 --count 50 --out few.zip").exits(0);
    assert_eq!(folder.twixt("few.zip").out.lines().count(), 50);
}

#[test]
fn a_package_needs_a_plain_name_and_a_place_of_its_own() {
    let folder = Folder::new();
    folder.write("used/notes.txt", "").write("file", "");
    for (out, cause) in [
        ("my-pack", "only a to z"),
        ("Pack/", "only a to z"),
        ("used", "there already"),
        ("file", "there already"),
    ] {
        folder.twixt(&format!("gen --test-set --package legacy --out {out}")).exits(2).says(cause);
    }
    assert_eq!([folder.list(""), folder.list("used")].concat(), ["file", "used", "notes.txt"]);
}

#[test]
fn show_saves_one_dataset_as_a_suite() {
    let folder = Folder::new();
    folder.pipe("show --game 2 --save one.in", SAMPLE).exits(0);
    assert_eq!(folder.read("one.in"), format!("{GOOD}0 0\n"));
    folder.twixt("show one.in --save one.in").exits(2).says("would overwrite");
    folder.pipe("show --save record.in", "5x5 c1 a2 d3 a3 c5").exits(0);
    folder.twixt("record.in").prints("yes\n");
    folder.pipe("show --save bad.in", "4 1\n0 0\n").exits(2).says("cannot be saved");
    assert!(!folder.path("bad.in").exists());
}

#[test]
fn run_holds_each_submission_to_its_folder_under_the_packages_limits() {
    let folder = Folder::new();
    let script = |body: &str| format!("#!/bin/sh\n{body}\n");
    folder
        .write("p/problem.yaml", "name: Renamed\nlimits: {memory: 40}\n")
        .write("p/.timelimit", "0.3\n")
        .write("p/data/secret/a.in", "1\n7 11 15 2 6 3 5\n")
        .write("p/data/secret/a.ans", "YES\n")
        .write("p/submissions/accepted/a", script("echo YES"))
        .write("p/submissions/rejected/a", script("exit 1"))
        .write(
            "p/submissions/run_time_error/a",
            script("dd if=/dev/zero bs=80M count=1 of=/dev/null"),
        )
        .write("p/submissions/time_limit_exceeded/a", script("while :; do :; done"))
        .write("p/submissions/wrong_answer/a", script("echo NO"));
    folder.shell("tar czf p.tgz p").exits(0);
    for package in ["p", "p.tgz"] {
        let run = folder.twixt(&format!("run --timeout 100 {package}")).exits(0);
        run.says("300ms of CPU").says("more than 40 MiB");
    }
    folder.shell("cd p/submissions; mv wrong_answer/a accepted/b").exits(0);
    let run = folder.twixt("run --timeout 100 p").exits(1);
    run.says("accepted/b is in `accepted`, but its verdict is wrong answer");
    folder.write("p/data/secret/a.ans", "NO\n").twixt("run p").exits(2).says("secret/a.ans");
    folder
        .write("p/problem.yaml", "limits:\n  memory: lots")
        .twixt("run p")
        .exits(2)
        .says("positive");
    folder.write("p/problem.yaml", "a: [").twixt("run p").exits(2).says("not YAML");
}

/// A package with three tests, whose answers are all YES. The first number of each is its own number.
fn package_of_three(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.yaml", format!("name: Three Battles\n{settings}\n"));
    for test in 1..=3 {
        folder.write(
            &format!("p/data/secret/{test}.in"),
            format!("{test}\n") + &"7 11 15 2 6 3 5\n".repeat(test),
        );
        folder.write(&format!("p/data/secret/{test}.ans"), "YES\n".repeat(test));
    }
    folder.write("p/submissions/accepted/AAA", submission("AAA"));
    folder
}

/// A submission that on each test is Accepted, Wrong, Too slow or cRashes, as its letters say.
fn submission(letters: &str) -> String {
    format!(
        "#!/bin/sh\nread n\ncase $(echo {letters} | cut -c $n) in\nA) yes YES | head -n $n;;\nW) yes NO | head -n $n;;\n\
        T) while :; do :; done;;\nR) exit 1;;\nesac\n"
    )
}

#[test]
fn each_folder_of_each_format_asks_what_its_table_says_of_every_test() {
    // Each row has a folder, the letters of which some test must have one, and those that any test may have.
    let shared = [("accepted", "A", "A"), ("wrong_answer", "W", "AW")];
    let legacy = [("time_limit_exceeded", "T", "AWT"), ("run_time_error", "R", "AWTR")];
    let newer = [
        ("time_limit_exceeded", "T", "AT"),
        ("run_time_error", "R", "AR"),
        ("brute_force", "TR", "ATR"),
        ("rejected", "WTR", "AWTR"),
    ];
    for (version, rows) in [("legacy", &legacy[..]), ("2025-09", &newer)] {
        let folder = package_of_three(&format!("problem_format_version: {version}"));
        let mut refused = Vec::new();
        for (kind, required, permitted) in shared.iter().chain(rows) {
            for letters in "AWTR"
                .chars()
                .flat_map(|first| "AWTR".chars().map(move |last| format!("{first}A{last}")))
            {
                folder.write(&format!("p/submissions/{kind}/{letters}"), submission(&letters));
                let is_allowed = letters.contains(|it| required.contains(it))
                    && letters.chars().all(|it| permitted.contains(it));
                refused.extend((!is_allowed).then(|| format!("p/submissions/{kind}/{letters}")));
            }
        }
        let run = folder.twixt("run --cpu-limit 0.1 --timeout 100 --jobs 2 --fail-fast p").exits(1);
        let named =
            Vec::from_iter(run.err.lines().filter_map(|line| Some(line.split_once(" is in `")?.0)));
        refused.sort();
        assert_eq!(named, refused, "{version}");
    }
}

#[test]
fn a_missing_time_limit_comes_from_the_slowest_accepted_run() {
    let folder =
        package_of_three("problem_format_version: 2025-09\nlimits: {time_resolution: 0.7}");
    folder.write("p/submissions/time_limit_exceeded/AAT", submission("AAT"));
    folder.twixt("run p").exits(0).says("makes it 700ms").says("700ms of CPU time");
    folder
        .write("p/problem.yaml", "name: Three Battles")
        .twixt("run p")
        .exits(0)
        .says("makes it 1s");
    folder.shell("rm -r p/submissions/time*").exits(0);
    let run =
        folder.write("p/problem.yaml", "limits: {time_multiplier: 1e6}").twixt("run p").exits(0);
    assert!(!run.says("makes it ").err.contains("makes it 1s"));

    folder.shell("python3 -m zipfile -c p.kpp p").exits(0);
    folder.twixt("run p.kpp").exits(0).says("Each of the package's 1 submission ");
    folder
        .shell("mv p/submissions/accepted p/submissions/rejected; twixt run p")
        .exits(2)
        .says("submissions/accepted");
}

#[test]
fn a_package_that_uses_what_run_does_not_apply_is_refused() {
    for (name, text, cause) in [
        ("submissions/submissions.yaml", "accepted: {}", "submissions.yaml"),
        ("include/cpp/main.cpp", "", "`include`"),
        ("output_validator/check.py", "", "`output_validator`"),
        ("output_validators/a/check.py", "", "`output_validators`"),
        ("problem.yaml", "constants: {k: 5}", "`constants`"),
        ("problem.yaml", "validator_flags: case_sensitive", "`validator_flags`"),
        ("problem.yaml", "validation: custom", "`validation`"),
        ("problem.yaml", "languages: [java]", "`languages`"),
        ("problem.yaml", "limits: {code: 1}", "`code`"),
        ("problem.yaml", "limits: {compilation_time: 1}", "`compilation_time`"),
        ("problem.yaml", "limits: {time_multipliers: {ac_to_time_limit: 3}}", "`time_multipliers`"),
        ("problem.yaml", "limts: {memory: 1}", "`limts`"),
        ("problem.yaml", "credits: Nobody", "`credits`"),
        ("data/secret/1.yaml", "descripton: x", "`descripton`"),
        ("domjudge-problem.ini", "timelimit=1", "`domjudge-problem.ini`"),
        ("problem.yaml", "type: [pass-fail, interactive]", "`type`"),
        ("problem.yaml", "problem_format_version: 2031-01", "`problem_format_version`"),
        (
            "data/testdata.yaml",
            "output_validator_flags: case_sensitive",
            "`output_validator_flags`",
        ),
        (
            "data/secret/test_group.yaml",
            "output_validator_args: [case_sensitive]",
            "`output_validator_args`",
        ),
        ("data/secret/1.yaml", "args: [x]", "`args`"),
        ("data/secret/1.files/a", "", "`.files`"),
    ] {
        let folder = package_of_three("");
        folder.write(&format!("p/{name}"), text).shell("tar cf p.tar p").exits(0);
        for package in ["p", "p.tar"] {
            folder
                .twixt(&format!("run {package}"))
                .exits(2)
                .says(cause)
                .says("`verifyproblem` or `bt run`");
        }
    }
    package_of_three("constants: {}\nvalidator_flags: ''\nvalidation: default")
        .twixt("run p")
        .exits(0);
}

#[test]
fn a_submission_or_data_that_a_judge_would_take_otherwise_is_refused() {
    let input = "1\n7 11 15 2 6 3 5\n";
    for (name, bytes, cause) in [
        (
            "submissions/time_limit_exeeded/a",
            submission("AAA").into_bytes(),
            "no folder named for a verdict",
        ),
        ("submissions/accepted/b.rb", b"puts 1".into(), "cannot be run"),
        ("data/secret/1.in", format!("\u{FEFF}{input}").into(), "has a byte-order mark"),
        ("data/secret/1.in", gzip(input), "is not plain text"),
        ("data/secret/4.in", input.into(), "has no `.ans` file"),
        ("data/more/4.in", input.into(), "a judge reads only"),
        ("data/secret/1.ans", Vec::new(), "is empty"),
        ("data/secret/1.ans", utf16("\u{FEFF}YES\n", u16::to_le_bytes), "has a byte-order mark"),
    ] {
        let folder = package_of_three("");
        folder.write(&format!("p/{name}"), bytes).shell("tar cf p.tar p").exits(0);
        for package in ["p", "p.tar"] {
            folder
                .twixt(&format!("run {package}"))
                .exits(2)
                .says(cause)
                .says(name.trim_end_matches("/a"));
        }
    }
}

#[test]
fn a_solver_gets_the_packages_own_bytes_and_its_limit_on_output() {
    let folder = package_of_three("limits: {output: 2, time_limit: 9}");
    let printing = |bytes: u32, stream: u8| {
        submission("AAA") + &format!("yes ' ' | head -c {bytes} >&{stream}\n")
    };
    folder.write("p/submissions/accepted/long", printing(1_500_000, 1));
    folder.write("p/submissions/wrong_answer/floods", printing(2_200_000, 1));
    folder.write("p/submissions/wrong_answer/floods-errors", printing(2_200_000, 2));
    folder.twixt("run p").exits(0);
    folder.write("p/data/secret/1.in", "# A comment\n1\n7 11 15 2 6 3 5\n");
    folder.twixt("run p").exits(1).says("AAA is in `accepted`");
}

#[test]
fn in_the_newer_format_every_run_that_may_not_time_out_bounds_the_limit() {
    let slow_and_wrong =
        "#!/usr/bin/env python3\nimport time\nwhile time.process_time() < 1.1: pass\nprint('NO')\n";
    for (version, status) in [("2025-09", 0), ("legacy", 1)] {
        let folder = package_of_three(&format!("problem_format_version: {version}"));
        folder.shell("rm p/data/secret/[23].*").exits(0);
        folder
            .write("p/submissions/wrong_answer/a.py", slow_and_wrong)
            .twixt("run p")
            .exits(status);
    }
}
