//! Folders and archives of tests, as people have them.

use std::fs;

use crate::support::*;

#[test]
fn subfolders_are_read_with_recursive_and_named_without_it() {
    let folder = Folder::new();
    folder.write("d/a.in", SAMPLE).write("d/g/b.in", "4 1\n").write("d/._a.in", "\0");
    folder.write("d/__MACOSX/c.in", "\0").write("d/empty/notes.md", "");
    #[cfg(unix)]
    folder.shell("ln -s .. d/g/up").exits(0);
    folder
        .twixt("validate d")
        .exits(0)
        .prints("d/a.in: valid\n")
        .says("--recursive")
        .says("d/g/b.in");
    folder.twixt("validate --recursive d").exits(1).prints("d/a.in: valid\nd/g/b.in: invalid\n");
    for command in ["judge", "audit"] {
        folder.twixt(&format!("{command} --recursive d")).exits(2).says("d/g/b.in:1:3");
    }
    assert!(!folder.twixt("validate --recursive d").err.contains("--recursive"));
}

#[test]
fn other_judges_names_are_found_where_there_is_no_in_file() {
    let folder = Folder::new();
    folder
        .write("p/01", SAMPLE)
        .write("p/01.a", "x")
        .write("h/input01.txt", SAMPLE)
        .write("h/output01.txt", "x");
    folder.twixt("p h").exits(0).prints(&SAMPLE_ANSWERS.repeat(2));
    folder.write("v/TEST.INP", GOOD).twixt("v").prints("yes\n");
    folder.write("p/a.in", GOOD).twixt("p").prints("yes\n");
    folder.write("none/a.md", "").twixt("none").exits(2).says("`NAME.inp`, `01` or `input01.txt`");
}

#[test]
fn a_zip_is_a_folder_and_its_damage_is_noticed() {
    let folder = Folder::new();
    let mut zip = fs::read(data("awkward/tests.zip")).unwrap();
    folder.write("t.zip", &zip).twixt("t.zip").exits(0).prints("yes\nyes\nyes\n");
    folder.twixt("validate t.zip").says("t.zip/ord/10.in: valid");
    folder.twixt("--write-answers t.zip").exits(2).says("has no place beside it");
    pipe("", &zip).exits(2).says("read only by name");
    folder.write("cut.zip", &zip[..zip.len() / 2]).twixt("cut.zip").exits(2).says("damaged");

    let checksum = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap() + 16;
    zip[checksum] ^= 1;
    folder.write("t.zip", &zip).twixt("t.zip").exits(2).prints("yes\nyes\n").says("damaged");
}

#[test]
#[cfg(unix)]
fn a_tar_is_read_in_the_order_of_its_names() {
    let folder = Folder::new();
    let mut answers = String::new();
    for index in 0..60 {
        // Together they overflow the read-ahead, and one does so alone.
        let repeats = if index == 7 { 600_000 } else { 300 * index };
        folder.write(&format!("t/{index:02}.in"), GOOD.repeat(repeats) + SAMPLE);
        answers += &("yes\n".repeat(repeats) + SAMPLE_ANSWERS);
    }
    folder
        .write("t/._00.in", "\0")
        .shell("tar cf t.tar $(ls -Ar t | sed s,^,t/,); gzip -1 < t.tar > t.tgz")
        .exits(0);
    for archive in ["t.tar", "t.tgz"] {
        folder.twixt(&format!("--threads 3 {archive}")).exits(0).prints(&answers);
        folder
            .shell(&format!("head -c 20000 {archive} > cut; twixt --keep-going cut"))
            .exits(2)
            .says("damaged");
    }
}

#[test]
fn awkward_archives_are_read_as_the_folders_that_they_came_from() {
    for (name, wins) in
        [("updated.tar.gz", 1), ("links.tar.gz", 3), ("package.zip", 1), ("mustard.txt", 12)]
    {
        run_in(&data("awkward"), TWIXT, [name], b"").exits(0).prints(&"yes\n".repeat(wins));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn every_kind_of_tar_is_recognised_and_no_link_leaves_it() {
    let folder = Folder::new();
    folder.write("t/a.in", SAMPLE).write("outside.in", GOOD).write("t/deep/data", GOOD);
    for options in ["--format=v7", "--format=pax", "-V label", "-z -V label"] {
        folder.shell(&format!("tar {options} -cf x t; twixt x")).exits(0).prints(SAMPLE_ANSWERS);
        folder.shell("cat x | twixt").exits(2).says("a tar archive, which is read only by name");
    }
    folder.shell("tar cf x -T /dev/null; twixt x").exits(2).says("no file named like");
    folder
        .shell("ln -s ../deep/./data t/deep/b.in; ln -s deep/b.in t/c.in; tar cf x t; twixt x")
        .exits(0)
        .prints(&format!("{SAMPLE_ANSWERS}yes\nyes\n"));
    for target in ["../outside.in", "../../t/a.in", "$PWD/outside.in", "/t/a.in", "z.in"] {
        folder
            .shell(&format!("ln -sfn {target} t/z.in; tar cf x t; twixt x"))
            .exits(2)
            .says("leads to no file");
    }
}

fn zip_of(names: &[&str]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for name in names {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, SAMPLE.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_zips_directory_must_agree_with_its_members() {
    let zip = zip_of(&["a.in", "b.in", "c.in"]);
    let listed_at = memchr::memmem::rfind(&zip, b"b.in").unwrap();
    for name in [b"b.xx", b"a.in", b"c.in"] {
        let mut damaged = zip.clone();
        damaged[listed_at..][..4].copy_from_slice(name);
        Folder::new()
            .write("t.zip", damaged)
            .twixt("t.zip")
            .exits(2)
            .says("damaged")
            .says("`b.in`");
    }
    // This makes the first member's own name run past the end of the file.
    let mut damaged = zip;
    damaged[27] = 0x70;
    Folder::new().write("t.zip", damaged).twixt("t.zip").exits(2).says("damaged");
}

#[test]
fn a_zips_names_may_be_in_code_page_437() {
    let zip = Vec::from_iter(zip_of(&["caf~.in"]));
    let mut renamed = zip.clone();
    memchr::memmem::find_iter(&zip, b"caf~").for_each(|at| renamed[at + 3] = 0x82);
    Folder::new().write("t.zip", renamed).twixt("validate t.zip").exits(0).says("café.in");
}

#[test]
fn other_archives_are_named_with_what_to_do() {
    let mut last_part = zip_of(&["a.in"])[40..].to_vec();
    let end = last_part.len() - 22;
    last_part[end + 4] = 1;
    for (name, bytes, words) in [
        ("t.7z", &b"7z\xBC\xAF\x27\x1C\0\x04"[..], "a 7z archive, which is not supported; unpack"),
        ("t.rar", b"Rar!\x1A\x07\x01\0", "a RAR archive"),
        ("t.z01", b"PK\x07\x08PK\x03\x04", "a split zip"),
        ("t.zip", &last_part, "zip -s 0"),
    ] {
        Folder::new().write(name, bytes).twixt(name).exits(2).says(words);
    }
}

#[test]
#[cfg(unix)]
fn every_file_is_a_test_an_answer_or_named() {
    let folder = Folder::new();
    for (name, text) in
        [("p0.in.zst", zstd(SAMPLE)), ("p1.zst", zstd(SAMPLE)), ("p2.gz", gzip(SAMPLE))]
    {
        folder.write(&format!("d/{name}"), text);
        folder.write(&format!("o/{}.out", &name[..2]), SAMPLE_ANSWERS);
    }
    assert_eq!(folder.twixt("check d o").exits(0).says("ok 3 files").err, "");
    folder.write("o/p1.out", "no\n").twixt("check d o").exits(1).says("o/p1.out, for d/p1.zst");
    folder.write("o/p1.out", SAMPLE_ANSWERS).write("o/lost.out", "");
    for name in ["hard.txt", "b.inp", "inner.tar.gz", "gone.ans", "p0.ans", ".gitignore"] {
        folder.write(&format!("d/{name}"), SAMPLE);
    }
    folder.shell("tar czf d.tgz d; python3 -m zipfile -c o.zip o").exits(0);
    for (inputs, outputs) in [("d", "o"), ("d.tgz", "o.zip")] {
        let run = folder.twixt(&format!("check {inputs} {outputs}")).exits(0);
        let run = run.says("passed over 4 files").says("passed over 1 file ").says("o/lost.out");
        for name in ["b.inp", "gone.ans", "hard.txt", "inner.tar.gz"] {
            assert!(run.err.contains(&format!("d/{name}")), "{}", run.err);
        }
    }
    folder.write("d/b.in.bz2", "BZh9").shell("tar cf d.tar d").exits(0);
    for inputs in ["d", "d.tar"] {
        folder.twixt(inputs).exits(2).says("d/b.in.bz2").says("only gzip and zstd");
    }
}

#[test]
fn nothing_that_gen_wrote_is_passed_over() {
    let folder = Folder::new();
    for (options, out) in [
        ("--count 45", "a"),
        ("--test-set --answer-extension ans", "b.zip"),
        ("--test-set --package legacy", "c"),
        ("--test-set --package legacy", "d.zip"),
        ("--test-set --package 2025-09", "e"),
    ] {
        folder
            .twixt(&format!("gen --problem three-battles --seed 1 {options} --out {out}"))
            .exits(0);
        let run = folder.twixt(&format!("check --problem three-battles {out} {out}")).exits(0);
        assert_eq!(run.err, "", "{out}");
    }
    assert_eq!(
        folder.twixt("--problem three-battles c/data/secret e/data/secret").exits(0).err,
        ""
    );
}

#[test]
#[cfg(unix)]
fn no_member_hides_behind_another_or_behind_the_end_of_a_tar() {
    let folder = Folder::new();
    folder.write("a.in", SAMPLE).write("b.in", SAMPLE);
    for names in ["a.in a.in", "b.in a.in a.in", "a.in b.in a.in", "a.in ./a.in"] {
        let script = "import sys, zipfile\nwith zipfile.ZipFile('t.zip', 'w') as z:\n \
            for name in sys.argv[1:]: z.writestr(name, open(name).read())";
        let run = folder.write("z.py", script).shell(&format!("python3 z.py {names}; twixt t.zip"));
        run.exits(2).says("two members named `a.in`");
    }
    for flags in ["c", "cz"] {
        let run = folder.shell(&format!("(tar {flags} a.in; tar {flags} b.in) > t; twixt t"));
        run.exits(2).prints(SAMPLE_ANSWERS).says("a second tar");
    }
}
