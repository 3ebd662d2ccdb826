//! Other people's code as it is handed in: what is built, how it is started, and what it may touch.

use crate::support::*;

const RUST: &str = r#"fn main() { println!("no yes yes"); }"#;

fn folder_with_sample() -> Folder {
    let folder = Folder::new();
    folder.write("a.in", SAMPLE);
    folder
}

#[test]
fn every_entry_of_a_class_is_marked_or_named() {
    let folder = folder_with_sample();
    folder
        .write("c/A.RS", RUST)
        .write("c/b/deep/main.rs", "mod part; fn main() { part::answer() }")
        .write("c/b/deep/part.rs", RUST.replace("fn main", "pub fn answer"))
        .write("c/b/notes.txt", "")
        .write("c/c/one.rs", RUST)
        .write("c/c/two.rs", RUST)
        .write("c/d.sh", "#!/bin/sh\r\necho no yes yes\n")
        .write("c/e.sh", "#!/usr/bin/env no-such-shell\n")
        .write("c/f.zip", "PK\x03\x04 and no more")
        .write("c/g/essay.pdf", "")
        .write("c/notes.txt", "touch ran")
        .write("c/.hidden.rs", RUST);
    folder.shell("chmod +x c/notes.txt; mkfifo c/pipe.rs; ln -s nowhere c/link.rs; tar cf c/h.tar -C c b").exits(0);
    let run = folder.twixt("run --tests a.in --format jsonl c").exits(1);
    assert_eq!(
        run.column("solver")[..7],
        ["A.RS", "b", "c", "d.sh", "e.sh", "f.zip", "h.tar"].map(|name| format!("c/{name}"))
    );
    let [good, bad] = ["accepted", "build failed"];
    assert_eq!(run.column("verdict")[..7], [good, good, bad, good, bad, bad, good]);
    assert_eq!(run.column("verdict")[7..], ["skipped"; 5]);
    let run = run
        .says("ambiguous: it could be one.rs, two.rs")
        .says("asks for `no-such-shell`")
        .says("damaged");
    let skipped = Vec::from_iter(
        run.err
            .lines()
            .filter_map(|line| Some(line.strip_prefix("skipped c/")?.split_once(':')?.0)),
    );
    assert_eq!(skipped, [".hidden.rs", "g", "link.rs", "notes.txt", "pipe.rs"]);
    assert_eq!(folder.list(""), ["a.in", "c"]);

    let run = folder.twixt("run --tests a.in --format jsonl --recursive c/c").exits(0);
    assert_eq!(run.column("solver"), ["c/c/one.rs", "c/c/two.rs"]);
    folder.twixt("stress --tests a.in c/b").exits(0);
    folder
        .twixt("stress --tests a.in c/g/essay.pdf")
        .exits(2)
        .says("`.pdf` is not a known language's");
}

#[test]
fn each_test_gets_a_fresh_folder_a_large_stack_and_the_standard_devices() {
    let folder = folder_with_sample();
    let script = "#!/bin/sh\ntest -z \"$(ls -A)\" || exit 3\necho spoilt > a.in\ntest $(ulimit -s) = $1 || exit 4\n\
        grep -c . /dev/stdin > /dev/null && for word in no yes yes; do echo $word > /dev/stdout; done";
    folder.write("s.sh", script).write("big.sh", script.replace("$1", "1048576"));
    folder.shell("mkdir c; mv big.sh c; twixt run --tests a.in --tests a.in c").exits(0);
    folder
        .shell("twixt run --tests a.in --memory 99 --start 'sh=sh {source}' 's.sh 101376'")
        .exits(0);
    assert_eq!(folder.read("a.in"), SAMPLE);
}

#[test]
fn named_files_lie_in_the_scratch_folder_and_are_suggested() {
    let folder = folder_with_sample();
    folder
        .write("c/s.sh", "#!/bin/sh\ntwixt < c.in > c.out")
        .write("c/t.sh", "#!/bin/sh\ntwixt > c.out")
        .write("c.out", "the jury's");
    let run = |arguments: &str| folder.shell(&format!("twixt {arguments} --tests a.in"));
    run("run c")
        .exits(1)
        .says("try --input-file NAME and --output-file NAME")
        .says("--output-file c.out");
    run("run --input-file c.in --output-file c.out c 'sh c/s.sh'").exits(0);
    run("run --input-file c.in --output-file other c").exits(1).says("it left no file named other");
    run("run --output-file c.out 'yes > c.out'").exits(1).says("output flood");
    run("run --input-file ../a.in c").exits(2).says("without a folder");
    folder
        .shell("twixt stress --tests a.in --input-file c.in --output-file c.out 'sh c/s.sh'")
        .exits(0);
    assert_eq!(folder.read("c.out"), "the jury's");
}

#[test]
fn the_line_that_says_why_comes_first() {
    let folder = folder_with_sample();
    folder.write("s.x", "").write(
        "crash",
        "echo 'Exception in thread main' >&2; seq -f '  at line %g' 9000 >&2; exit 1",
    );
    folder.write("build", "seq -f 'warning %g' 9000 >&2; echo 's.x:1: error: no' >&2; exit 1");
    let run = folder.shell("twixt run --tests a.in --build 'x=sh build' s.x 'sh crash'").exits(1);
    run.says("build failed\n  s.x:1: error: no\n").says("status 1\n  Exception in thread main\n");
    folder
        .shell("twixt stress --tests a.in --shrink-time 0.1 'sh crash'")
        .exits(1)
        .says("status 1\n  Exception in");
}

#[test]
fn an_interrupted_build_leaves_nothing() {
    let folder = folder_with_sample();
    let script = "mkdir tmp; set -m
        TMPDIR=$PWD/tmp twixt stress --unconfined --build 'x=sh -c \"mktemp > started; sleep 600\"' s.x &
        until [ -s started ]; do sleep 0.01; done; kill -INT $!; wait $!";
    folder.write("s.x", "").shell(script).exits(130);
    assert!(folder.list("tmp").is_empty());
}

#[test]
#[ignore = "needs g++, javac, node and python3; CI runs it"]
fn every_language_as_a_class_hands_it_in_is_accepted() {
    let folder = Folder::new();
    let submissions = data("submissions");
    folder
        .shell(&format!(
            "cp -r '{}' s; chmod +x s/class/notes.txt s/class/windows-*",
            submissions.display()
        ))
        .exits(0);
    folder.write("a.in", std::fs::read(data("impartial/three-battles-sample.in")).unwrap());
    let before = folder.shell("find . | sort").out;
    let run = |arguments: &str| {
        folder.twixt(&format!("run --problem three-battles --tests a.in --timeout 60 {arguments}"))
    };
    assert_eq!(
        run("--format jsonl s/class").exits(0).says("skipped s/class/notes.txt").json().len(),
        17
    );
    run("s/named-files.cpp").exits(1).says("--output-file battles.out");
    run("--input-file battles.in --output-file battles.out s/named-files.cpp").exits(0);
    assert_eq!(folder.shell("find . | sort").out, before);
}

#[test]
#[ignore = "needs every compiler; CI runs it"]
fn every_language_is_built_alone_and_in_several_files() {
    let c = "#include <stdio.h>\n#include \"words.h\"\nint main(void) { puts(WORDS); }";
    let java = "package a.b;\nclass Helper {}\npublic final class Twixt { public static void main(String[] a) { System.out.println(WORDS); } }";
    let programs = [
        ("c", c),
        ("c++", c),
        ("cs", "class P { static void Main() { System.Console.WriteLine(WORDS); } }"),
        ("go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(WORDS) }"),
        ("java", java),
        ("js", "console.log(WORDS)"),
        ("kt", "fun main(args: Array<String>) { println(WORDS) }"),
        ("py", "print(WORDS)"),
    ];
    let folder = folder_with_sample();
    let words = "\"no yes yes\"";
    for (extension, text) in programs {
        let text = if text == c { text.into() } else { text.replace("WORDS", words) };
        folder
            .write(&format!("s/a b_test.{}.txt", extension), text)
            .write(&format!("s/broken.{extension}"), "int (");
    }
    folder
        .write("s/words.h", format!("#define WORDS {words}"))
        .write("s/cargo/Cargo.toml", "[package]\nname = \"x\"\nedition = \"2021\"")
        .write("s/cargo/src/main.rs", RUST)
        .write("s/java/a/b/Twixt.java", java.replace("WORDS", "Words.ALL"))
        .write(
            "s/java/a/b/Words.java",
            format!("package a.b; class Words {{ static String ALL = {words}; }}"),
        )
        .write("s/make/Makefile", "answer: x.c\n\tgcc -DALL='\"no yes yes\"' -o answer x.c")
        .write("s/make/x.c", "#include <stdio.h>\nint main() { puts(ALL); }")
        .write("s/python/solve.py", "import queue\nprint(queue.WORDS)")
        .write("s/python/queue.py", format!("WORDS = {words}"));
    folder.shell("cd s; python3 -m zipfile -c zipped.zip python").exits(0);
    let run = folder.twixt("run --tests a.in --timeout 60 --format jsonl s").exits(1);
    let expected =
        [&["accepted"; 8][..], &["build failed"; 8], &["accepted"; 5], &["skipped"]].concat();
    assert_eq!(run.column("verdict"), expected, "{}", run.out);
    folder.twixt("stress --tests a.in s/broken.c++").exits(2).says("the build failed");
}

#[test]
fn a_first_line_that_asks_for_python_2_gets_it() {
    let folder = Folder::new();
    folder.write("old.py", "#!/usr/bin/env python2\nprint 'yes'\n").write("a.in", GOOD);
    folder.write("bin/python2", "#!/bin/sh\ngrep -q print \"$2\" && echo yes\n");
    folder
        .shell("chmod +x bin/python2; PATH=$PWD/bin:$PATH twixt run --tests a.in old.py")
        .exits(0);
}
