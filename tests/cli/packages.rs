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
fn a_zip_is_flat_repeatable_and_keeps_its_run_bits() {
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
        .write("p/submissions/other/a", script("echo YES"))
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
        run.says("300ms of CPU")
            .says("more than 40 MiB")
            .says("/submissions/other: it is no folder");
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
