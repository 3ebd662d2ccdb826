//! Which outputs `check` marks, when it is given folders or archives.

use crate::support::*;

/// Each input is one game that is won. An output is given as its name and its contents.
fn folder_with(inputs: &[&str], outputs: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for name in inputs {
        folder.write(name, format!("{GOOD}0 0\n"));
    }
    for (name, contents) in outputs {
        folder.write(name, contents);
    }
    folder
}

#[test]
fn the_jurys_answers_pass_only_when_their_folder_is_named() {
    let folder = Folder::new();
    folder.twixt("gen --seed 1 --count 40 --out tests").exits(0);
    folder.twixt("check tests tests").exits(0).prints("ok 2 files: tests/*.out\n");
    folder.twixt("check tests .").exits(1).says("it has no output ./mixed-1-000001.out");
    folder
        .write("notes.md", "")
        .shell("tar cf all.tar tests notes.md; tar cf t.tar tests")
        .exits(0);
    folder.twixt("check tests all.tar").exits(1).says("in 2 of 2 files");
    folder.twixt("check t.tar .").exits(1).says("in 2 of 2 files");
}

#[test]
fn no_output_hides_another() {
    for wrong in ["o/1.ans", "o/1.txt", "o/1.A", "o/1.Out.gz", "o/g/1.out"] {
        let right = [("o/old/1.out", "yes"), ("o/1.out", "yes")];
        let folder = folder_with(&["t/g/1.in"], &right);
        folder.twixt("check --recursive t o").exits(0).prints("ok 1 file: o/**/*.out\n");
        let run = folder.write(wrong, "no").twixt("check --recursive t o --format jsonl").exits(1);
        assert_eq!(
            run.says(&format!("{wrong}, for t/g/1.in: dataset 1")).column("output"),
            [wrong]
        );
    }
}

#[test]
fn an_extension_that_one_input_has_is_needed_for_all() {
    let outputs = [("t/1.ans", "yes"), ("t/2.ans", "yes"), ("t/1.out", "yes"), ("t/3.txt", "no")];
    let folder = folder_with(&["t/1.in", "t/2.in"], &outputs);
    folder.twixt("check t t").exits(1).prints(
        "wrong output format t/2.in: it has no output t/2.out\n\
         wrong output format in 1 of 2 files: t/*.out and t/*.ans\n",
    );
    folder.write("t/2.OUT", "yes").twixt("check t t").exits(0);
}

#[test]
fn inputs_with_one_name_need_their_own_subfolders() {
    let outputs = [("o/1.out", "yes"), ("o/a/1.out", "yes")];
    let folder = folder_with(&["t/a/1.in", "t/b/1.IN"], &outputs);
    folder.twixt("check --recursive t o").exits(1).says("no output o/b/1.out").says("in 1 of 2");
}

#[test]
fn an_archives_top_folder_does_not_count() {
    let outputs = [("o/g/a/1.out", "yes"), ("o/g/b/1.out", "yes"), ("__MACOSX/._o", "")];
    let folder = folder_with(&["t/g/a/1.in", "t/g/b/1.in"], &outputs);
    folder.shell("tar cf t.tar t; tar czf o.tgz o __MACOSX; tar cf bare.tar -C o .").exits(0);
    for input in ["t", "t.tar"] {
        for output in ["o", "o.tgz", "bare.tar"] {
            folder.twixt(&format!("check --recursive {input} {output}")).exits(0).says("2 files");
        }
    }
    folder.shell("head -c 3000 bare.tar > cut.tar; twixt check t.tar cut.tar").exits(2);
}

#[test]
fn other_judges_names_are_paired() {
    let outputs = [("h/output01.txt", "yes"), ("p/01.a", "yes")];
    let folder = folder_with(&["h/input01.txt", "p/01"], &outputs);
    folder.twixt("check h h").exits(0).prints("ok 1 file: h/*.txt\n");
    folder.twixt("check p/01 p").exits(0).prints("ok 1 file: p/*.a\n");
    folder.twixt("check p p/01.a").exits(2).says("OUTPUT must be a folder");
    folder.twixt("check p p p").exits(2).says("ANSWER is for a single input");
}

#[test]
fn an_output_that_is_a_fifo_is_skipped_and_so_missing() {
    let folder = folder_with(&["t/1.in"], &[]);
    let run = folder.shell("mkfifo t/1.out; twixt check t t").exits(1);
    run.says("skipped a FIFO").says("it has no output t/1.out");
    folder.shell("echo yes > t/1.out & twixt check t/1.in t/1.out").exits(0);
}

#[test]
fn one_name_in_many_subfolders_is_paired_by_its_path() {
    let folder = Folder::new();
    for number in 0..2000 {
        folder.write(&format!("t/{number}/1.in"), "4 1 1 1 0 0");
        folder.write(&format!("t/{number}/1.out"), if number == 777 { "yes" } else { "no" });
    }
    folder.twixt("check --recursive t t").exits(1).says("t/777/1.out").says("in 1 of 2000 files");
}
