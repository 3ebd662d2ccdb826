//! Input that has lost its end.

use crate::support::*;

const COMMANDS: [&str; 4] = [
    "judge cut.in",
    "check cut.in answers",
    "run --tests cut.in twixt",
    "stress --tests cut.in twixt",
];

/// Each command must refuse `cut.in`, even though the output is right for all that is left of it.
#[cfg(unix)]
fn assert_refused(folder: &Folder, files: usize) {
    let tries = COMMANDS.map(|command| format!("twixt {command} > /dev/null 2>&1 || echo $?"));
    let script = format!(
        "for file in cuts/*; do cp $file cut.in; twixt cut.in > answers 2> /dev/null || true\n{}\ndone",
        tries.join("\n")
    );
    folder.shell(&script).exits(0).prints(&"2\n".repeat(files * COMMANDS.len()));
}

#[test]
#[cfg(unix)]
fn a_suite_cut_at_any_line_end_is_an_error_unless_it_could_have_been_typed() {
    let folder = Folder::new();
    let suite = folder.twixt("gen --seed 47 --count 100 --size 4..9").out;
    let mut dataset_ends = Vec::new();
    let mut text = String::new();
    for game in games_of(&suite) {
        text += &format!("{game}\n");
        dataset_ends.push(text.len());
    }
    assert_eq!(text + "0 0\n", suite);
    let line_starts = [0].into_iter().chain(suite.match_indices('\n').map(|(at, _)| at + 1));
    let (typed, cut): (Vec<_>, Vec<_>) = line_starts
        .filter(|&end| end < suite.len())
        .partition(|end| dataset_ends[..20].contains(end));
    for end in typed {
        folder.pipe("", &suite[..end]).exits(0).says("may be cut short");
    }
    for end in &cut {
        folder.write(&format!("cuts/{end}"), &suite[..*end]);
    }
    assert_refused(&folder, cut.len());
}

#[test]
#[cfg(unix)]
fn a_zstd_file_cut_at_any_frame_is_an_error() {
    let folder = Folder::new();
    folder.twixt("gen --seed 47 --count 1000 --out a.in.zst").exits(0);
    let file = std::fs::read(folder.path("a.in.zst")).unwrap();
    let mut end = 0;
    let mut cuts = 0;
    while end < file.len() {
        folder.write(&format!("cuts/{end}"), &file[..end]);
        end += zstd::zstd_safe::find_frame_compressed_size(&file[end..]).unwrap();
        cuts += 1;
    }
    assert!(cuts > 16);
    assert_refused(&folder, cuts);
}

#[test]
fn a_cut_suite_gets_its_verdicts_but_no_answer_file_and_is_the_jurys_fault() {
    let folder = Folder::new();
    let answers = "yes\n".repeat(21);
    folder.write("a.in", GOOD.repeat(21)).write("a.out", &answers).write("f/x", "");
    folder.twixt("a.in").exits(2).prints(&answers).says("was cut short");
    folder.twixt("a.in --write-answers").exits(2);
    assert!(!folder.path("a.ans").exists());
    folder.twixt("check --protocol testlib a.in a.out a.out").exits(3).says("FAIL");
    folder.pipe("check --protocol kattis a.in a.out f", &answers).exits(2).says("FAIL");
    for text in ["", "\n", "\u{FEFF}", "# nothing\n"] {
        for command in ["", "audit", "--problem three-battles", "replay"] {
            pipe(command, text).exits(2).says("the input is empty");
        }
    }
}

#[test]
fn a_short_suite_keeps_its_warning_in_a_folder_and_the_end_alone_is_a_suite() {
    let folder = Folder::new();
    folder.write("d/a.in", GOOD).write("d/a.out", "yes\n");
    folder.write("d/b.in", "0 0\n").twixt("d/b.in --write-answers=out").exits(0);
    folder.twixt("check d d").exits(0).says("ok 2 files").says("no final `0 0`");
}

#[test]
fn an_impartial_suite_that_ends_inside_a_number_changes_no_answer_file() {
    let folder = Folder::new();
    let write = || folder.twixt("--problem three-battles --write-answers a.in");
    folder.write("a.in", "1\n7 11 15 2 6 20 14\n");
    assert_eq!(write().exits(0).err, "");
    folder.write("a.in", "1\n7 11 15 2 6 20 14");
    write().exits(0);
    folder.write("a.in", "1\n7 11 15 2 6 20 1");
    write().exits(2).says("these answers were kept");
    assert_eq!(folder.read("a.ans"), "YES\n");
}

#[test]
fn records_that_were_cut_become_a_suite_with_no_end() {
    let game = "(;FF[4]SZ[24];b[cc];r[dd])\n";
    assert!(pipe("replay --to contest", game).exits(0).out.ends_with("\n0 0\n"));
    let compressed = gzip(game.repeat(9));
    let cut_game = format!("{game}{}", &game[..20]);
    for cut in [&b""[..], cut_game.as_bytes(), &compressed[..compressed.len() - 4]] {
        assert!(!pipe("replay --to contest", cut).exits(2).out.ends_with("0 0\n"));
    }
}
