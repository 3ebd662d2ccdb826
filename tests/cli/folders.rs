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
    folder.write("p/a.in", GOOD).twixt("p").prints("yes\n");
    folder.write("none/a.md", "").twixt("none").exits(2).says("`NAME.in`, `01` or `input01.txt`");
}

#[test]
fn a_zip_is_a_folder_and_its_damage_is_noticed() {
    let (folder, mut zip) = (Folder::new(), fs::read(data("awkward/tests.zip")).unwrap());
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
    let (folder, mut answers) = (Folder::new(), String::new());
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
