//! Which file is marked, and as whose work.

use crate::support::*;

const RIGHT: &str = "print('no yes yes')\n";
const WRONG: &str = "print('no no no')\n";

fn folder_with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("a.in", SAMPLE);
    for (name, text) in files {
        folder.write(&format!("c/{name}"), text);
    }
    folder
}

fn marks(folder: &Folder, solver: &str) -> Run {
    folder.twixt(&format!("run --tests a.in --timeout 60 --format jsonl {solver}"))
}

#[test]
fn an_archive_of_several_submissions_is_a_class() {
    let folders = [("a/main.py", RIGHT), ("b/main.py", WRONG), ("c/main.py", WRONG)];
    let one_main = [("a/main.py", RIGHT), ("b/solve.py", WRONG), ("c/test_1.py", WRONG)];
    let files = [("main.py", RIGHT), ("one.py", WRONG), ("two.py", WRONG)];
    for class in [folders, one_main, files] {
        let folder = folder_with(&class);
        folder.shell("tar cf wrapped.tar c; cd c; python3 -m zipfile -c ../flat.zip *").exits(0);
        for (archive, root) in [("flat.zip", "flat.zip"), ("wrapped.tar", "wrapped.tar/c")] {
            let run = marks(&folder, archive).exits(1);
            assert_eq!(run.column("verdict"), ["accepted", "wrong answer", "wrong answer"]);
            assert_eq!(run.column("source"), class.map(|(name, _)| format!("{root}/{name}")));
        }
    }
}

#[test]
fn no_student_is_hidden_by_another() {
    let imports = format!("import rule\n{RIGHT}");
    for other in [("b/rule.py", WRONG), ("b/main.cpp", "int mian() {}"), ("b/main.py", WRONG)] {
        let folder = folder_with(&[("a/main.py", &imports), ("a/rule.py", ""), other]);
        folder.shell("tar cf c.tar c").exits(0);
        assert_eq!(marks(&folder, "c.tar").exits(1).column("solver"), ["c.tar/c/a", "c.tar/c/b"]);
    }
    let makefile = ("a/Makefile", "all:\n\tcp /bin/true solver");
    let folder = folder_with(&[("a/main.py", RIGHT), makefile, ("b/solve.py", WRONG)]);
    folder.twixt("stress --tests a.in c").exits(2).says("it could be a/main.py, b/solve.py");
}

#[test]
fn one_project_in_an_archive_is_one_submission() {
    let main = format!("from lib import rule\n{RIGHT}");
    let files = [("main.py", &*main), ("lib/rule.py", ""), ("tests/check.py", WRONG)];
    let folder = folder_with(&files);
    let commit = "git -c user.name=a -c user.email=a@example.org commit -qm first";
    folder
        .shell(&format!("cd c; git init -q; git add .; {commit}; git archive -o ../c.tar.gz HEAD"))
        .exits(0);
    assert_eq!(marks(&folder, "c.tar.gz").exits(0).column("source"), ["c.tar.gz/main.py"]);
}

#[test]
fn a_file_named_test_is_not_guessed_at() {
    let folder = folder_with(&[("p/test.py", "import rule\n"), ("p/rule.py", RIGHT)]);
    marks(&folder, "c").exits(1).says("it could be rule.py, test.py");
}

#[test]
fn executable_bits_survive_an_archive() {
    let makefile = "all:\n\t./build.sh";
    let script = format!("#!/bin/sh\ncp {TWIXT} solver");
    let folder = folder_with(&[("Makefile", makefile), ("build.sh", &script)]);
    folder.shell("chmod +x c/build.sh; tar cf c.tar c; python3 -m zipfile -c c.zip c").exits(0);
    let run = marks(&folder, "c.tar c.zip").exits(0);
    assert_eq!(run.column("source"), ["c.tar/c/Makefile", "c.zip/c/Makefile"]);
}

#[test]
fn a_skipped_entry_has_a_row_and_leaves_the_exit_status_alone() {
    let folder = folder_with(&[("a.py", RIGHT), ("essay.pdf", "")]);
    assert_eq!(marks(&folder, "c").exits(0).column("verdict"), ["accepted", "skipped"]);
    let run = folder.twixt("run --tests a.in --timeout 60 --format csv c").exits(0);
    run.says("peak_bytes,source,reason\n")
        .says(",\"c/a.py\",\"\"\n\"c/essay.pdf\",\"skipped\",0,1,")
        .says(",\"it has no known language's extension");
}

#[test]
#[ignore = "needs every compiler; CI runs it"]
fn every_language_as_its_tools_leave_it_gets_its_verdict() {
    let run = |arguments: &str| {
        let options = "--problem three-battles --tests ../impartial/three-battles-sample.in";
        let arguments = format!("run {options} --timeout 60 --format jsonl {arguments}");
        run_in(&data("submissions"), TWIXT, arguments.split(' '), b"")
    };
    let sources = [
        "clion/battles.cpp",
        "go-module/main.go",
        "import-in-comment/solve.py",
        "java-module/src/app/Main.java",
        "maven/src/main/java/app/Battles.java",
        "node-modules/battles.js",
        "own-tests/battles.py",
        "utf16.cpp",
        "virtual-env/battles.py",
    ];
    assert_eq!(
        run("projects").exits(0).column("source"),
        sources.map(|it| format!("projects/{it}"))
    );
    run("leaves-notes.sh limits/threads.cpp wrong/overflow.cpp wrong/out-of-bounds.cpp").exits(0);
    assert!(!data("submissions/notes.txt").exists());
    run("--memory 256 limits/garbage.java").exits(0);
    for (arguments, verdict, cause) in [
        ("wrong/missing-header.cpp", "build failed", "memset"),
        ("wrong/missing-import.py", "crash", "NameError"),
        ("wrong/endless-recursion.js", "crash", "Maximum call stack size"),
        ("wrong/three-gibibytes.py", "memory limit", "2048 MiB (--memory)"),
        ("wrong/large-log.py", "output flood", "256 MiB of files (--disk)"),
        ("--memory 100 limits/garbage.java", "memory limit", "100 MiB (--memory)"),
        ("--sanitize wrong/overflow.cpp", "crash", "overflow.cpp:10:15: runtime error: signed"),
        ("--sanitize wrong/out-of-bounds.cpp", "crash", "heap-buffer-overflow"),
    ] {
        assert_eq!(run(arguments).exits(1).says(cause).column("verdict"), [verdict]);
    }
    assert!(!run("wrong/missing-header.cpp").out.contains("ambiguous"));
}

#[test]
#[ignore = "needs gcc and javac; CI runs it"]
fn every_language_names_the_students_file_and_the_newest_standard() {
    let recursion = "public class A { static int f() { return f() + 1; }\n\
        public static void main(String[] a) { f(); } }";
    let folder = folder_with(&[
        ("broken.java", "public class B { int x = ; }"),
        ("deep.java", recursion),
        ("newest.c", "#if __STDC_VERSION__ > 201710\n#error newest\n#else\n#error older\n#endif"),
    ]);
    let run = folder.twixt("run --tests a.in --timeout 60 c").exits(1);
    run.says("c/broken.java:1: error")
        .says("StackOverflowError")
        .says("(deep.java:1)")
        .says("c/newest.c:2:2: error: #error newest");
}

#[test]
fn sanitizing_rust_finds_an_overflow() {
    let program = "fn main() { let _ = std::hint::black_box(255u8) + 1; println!(\"no yes yes\") }";
    let folder = folder_with(&[("s.rs", program)]);
    marks(&folder, "c").exits(0);
    marks(&folder, "--sanitize c").exits(1).says("attempt to add with overflow");
    folder.shell("twixt run --tests a.in --sanitize twixt").exits(0).says("no source to build");
}

#[test]
#[ignore = "needs g++ and make; CI runs it"]
fn every_language_that_is_sanitized_keeps_its_compiler_its_memory_and_its_leaks() {
    let program = "#include <iostream>\n#include <vector>\nint main() { new int[9];
        for (int i = 0; i < 3000; i++) { std::vector<char> v(200000, 1); asm(\"\" : : \"r\"(v.data()) : \"memory\"); }
        std::cout << \"no yes yes\"; }";
    let makefile = "CC = g++\ns: s.cpp\n\t$(CC) -o s s.cpp";
    let folder =
        folder_with(&[("s.cpp", program), ("made/s.cpp", program), ("made/Makefile", makefile)]);
    let run = || {
        folder.shell(
            "ASAN_OPTIONS=color=never twixt run --tests a.in --timeout 60 --sanitize --memory 16 c",
        )
    };
    run().exits(0);
    folder.write(
        "c/made/s.cpp",
        program.replace("new int[9];", "int *p = new int[9]; std::cout << p[9];"),
    );
    folder.write("c/s.cpp", program.replace("200000", "200000000"));
    run().exits(1).says("heap-buffer-overflow").says("16 MiB (--memory)");
}
