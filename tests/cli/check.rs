use crate::support::*;

#[test]
fn every_protocol_gives_its_own_status() {
    let cases = [
        (SAMPLE, SAMPLE_ANSWERS, Vec::from(SAMPLE_ANSWERS), "ok 3 datasets", [0, 0, 42]),
        (SAMPLE, SAMPLE_ANSWERS, "NO\r\n\r\n Yes\tyES".into(), "ok", [0, 0, 42]),
        (
            SAMPLE,
            SAMPLE_ANSWERS,
            utf16("\u{FEFF}no\r\nyes\r\nyes\r\n", u16::to_le_bytes),
            "ok",
            [0, 0, 42],
        ),
        (
            SAMPLE,
            SAMPLE_ANSWERS,
            "no\nno\nno\n".into(),
            "wrong answer dataset 2: expected yes, found no; 2 of 3 wrong",
            [1, 1, 43],
        ),
        (
            SAMPLE,
            SAMPLE_ANSWERS,
            "no\nyes\n".into(),
            "wrong output format dataset 3: no answer",
            [1, 2, 43],
        ),
        (
            SAMPLE,
            SAMPLE_ANSWERS,
            "no\nyes\nyes\nno\n".into(),
            "wrong output format `no` follows",
            [1, 2, 43],
        ),
        (
            SAMPLE,
            SAMPLE_ANSWERS,
            "no\nyesyes\x1b\n".into(),
            r"wrong output format dataset 2: `yesyes\u{1b}`",
            [1, 2, 43],
        ),
        (
            SAMPLE,
            "no\nyes\nno\n",
            "no\nyes\nno\n".into(),
            "FAIL the jury's answer a.ans is at fault: dataset 3",
            [2, 3, 2],
        ),
        ("4 1\n0 0\n", "no\n", "no\n".into(), "FAIL the input is at fault", [2, 3, 2]),
        ("", "", Vec::new(), "FAIL the input is at fault\nerror: the input is empty", [2, 3, 2]),
    ];
    for (input, answer, output, message, [plain, testlib, kattis]) in cases {
        let folder = Folder::new();
        folder
            .write("a.in", input)
            .write("a.ans", answer)
            .write("a.out", &output)
            .write("feedback/x", "");
        folder.twixt("check a.in a.out a.ans").exits(plain).says(message);
        assert!(
            folder
                .twixt("check --protocol testlib a.in a.out a.ans report")
                .exits(testlib)
                .err
                .starts_with(message)
        );
        folder.pipe("check --protocol kattis a.in a.ans feedback/", &output).exits(kattis);
        let feedback = folder.read("feedback/judgemessage.txt");
        assert!(feedback.starts_with(message));
        let heading = ["ok ", "wrong answer ", "wrong output format ", "FAIL "][testlib as usize];
        assert_eq!(format!("{heading}{}\n", folder.read("report")), feedback);
    }
}

#[test]
fn a_stray_nul_is_named() {
    let folder = Folder::new();
    folder.write("a.in", "4 1\n1 1\n0 0\n");
    for output in ["no\n\0", "no\0\n", "no\r\n\0", "no\n\0\n\0"] {
        folder.pipe("check a.in -", output).exits(1).says(r"\u{0}`, which has a NUL byte,");
    }
    pipe("", "10 1\0\n1 1\n0 0\n").exits(2).says("the file has a NUL byte");
}

#[test]
fn long_outputs_are_marked_as_they_stream() {
    let folder = Folder::new();
    folder.write("a.in", SAMPLE.repeat(50_000));
    let right = "no\r\nYES\nyes ".repeat(50_000);
    folder.pipe("check a.in -", &right).exits(0);
    folder
        .pipe("check a.in -", right[..right.len() - 4].to_owned() + "no")
        .exits(1)
        .says("dataset 150000: expected yes, found no; 1 of");
}

#[test]
fn wrong_arguments_are_not_blamed_on_the_contestant() {
    pipe("check --protocol testlib a.in", "").exits(3).says("FAIL the wrong number of arguments");
    pipe("check - -", "").exits(2).says("only one file");
}

fn marking_folder() -> Folder {
    let folder = Folder::new();
    folder.write("a.in", SAMPLE).write("a.ans", SAMPLE_ANSWERS).write("empty", "").write("f/x", "");
    folder
}

#[test]
fn testlib_arguments_are_taken_and_usage_errors_exit_3() {
    let folder = marking_folder();
    let check = |arguments: &str| folder.twixt(&format!("check --protocol testlib {arguments}"));
    check("--testset tests --group 1 a.in a.ans a.ans r -appes").exits(0);
    let xml = r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "#;
    assert_eq!(folder.read("r"), format!("{xml}\"accepted\">3 datasets</result>\n"));
    folder.write("odd", "<é>");
    check("a.in odd a.ans r -APPES").exits(2);
    assert!(folder.read("r").contains("\"presentation-error\">dataset 1: `&#60;&#233;&#62;`"));
    for usage in
        ["a.in a.ans a.ans --testset", "--unknown a.in a.ans a.ans", "--threads 0 a.in a.ans a.ans"]
    {
        assert!(check(usage).exits(3).err.starts_with("FAIL"));
    }

    let flags = "--testset t --group g --testOverviewLogFileName log --testMarkupFileName m --n 5";
    folder.pipe(&format!("validate --protocol testlib {flags}"), SAMPLE).exits(0);
    assert_eq!(folder.read("log"), "");
    assert_eq!(
        std::fs::read(folder.path("m")).unwrap(),
        [b"MU\xF3\x01", SAMPLE.as_bytes()].concat()
    );
    folder.pipe("validate --protocol=testlib --problem none", SAMPLE).exits(3);
}

#[test]
fn kattis_flags_make_the_comparison_exact() {
    let folder = marking_folder();
    for (output, statuses) in [
        (SAMPLE_ANSWERS, [42, 42, 42]),
        ("NO\nyes\nyes\n", [42, 43, 42]),
        ("no\r\nyes\r\nyes\r\n", [42, 42, 43]),
        ("no\nyes\nyes", [42, 42, 43]),
        ("no\n yes\nyes\n", [42, 42, 43]),
        ("no\nyes\nyes\n\n", [42, 42, 43]),
        ("\u{FEFF}no\nyes\nyes\n", [42, 42, 43]),
    ] {
        let flags = ["float_tolerance 1e-6 --own", "case_sensitive", "space_change_sensitive"];
        for (flags, status) in flags.into_iter().zip(statuses) {
            folder
                .pipe(&format!("check --protocol kattis a.in empty f {flags}"), output)
                .exits(status);
        }
        folder.pipe("check --exact a.in -", output).exits(i32::from(output != SAMPLE_ANSWERS));
    }
    folder
        .pipe("validate --protocol kattis small max_n=20 --constraints_file f/x", SAMPLE)
        .exits(42);
    folder.twixt("validate --protocol kattis a.in").exits(42);
}

#[test]
fn compressed_output_is_malformed_only_under_a_protocol() {
    let folder = marking_folder();
    folder.write("gz", gzip(SAMPLE_ANSWERS)).write("zst", zstd(SAMPLE_ANSWERS));
    folder.twixt("check --exact a.in gz").exits(0);
    folder.twixt("check --protocol testlib a.in zst a.ans").exits(2).says("it is compressed");
    folder.twixt("check a.in a.ans gz").exits(0);
}

/// The answers, with those whose numbers are in `wrong` turned round.
fn with_mistakes(answers: &str, [yes, no]: [&str; 2], wrong: &[usize]) -> String {
    let given = answers.lines().zip(1..).map(|(answer, number)| match wrong.contains(&number) {
        true => [yes, no][usize::from(answer == yes)],
        false => answer,
    });
    given.flat_map(|answer| [answer, "\n"]).collect()
}

#[test]
fn exactly_the_wrong_datasets_are_listed_and_saved() {
    let folder = Folder::new();
    folder.twixt("gen --seed 1 --shape planted --count 30000 --out a.in --answers a.ans").exits(0);
    let wrong = Vec::from_iter((1..=30_000).step_by(61).chain([30_000]));
    folder.write("a.out", gzip(with_mistakes(&folder.read("a.ans"), ["yes", "no"], &wrong)));
    let suite = folder.read("a.in");
    let games = games_of(&suite);
    let datasets = String::from_iter(wrong.iter().map(|number| format!("{}\n", games[number - 1])));
    for threads in [1, 3] {
        let run = folder
            .twixt(&format!("check a.in a.out --format jsonl --save w.in --threads {threads}"));
        let rows = run.exits(1).says("493 of 30000 wrong").json();
        assert!(
            rows.iter()
                .map(|row| row["dataset"].as_u64().unwrap() as usize)
                .eq(wrong.iter().copied())
        );
        assert!(rows.iter().all(|row| row["file"] == "a.in" && row["expected"] != row["found"]));
        assert_eq!(folder.read("w.in"), datasets.clone() + "0 0\n");
    }
    folder
        .write("cut.out", folder.read("a.ans").lines().take(20_000).collect::<Vec<_>>().join("\n"));
    let rows = folder.twixt("check a.in cut.out --format jsonl").exits(1).json();
    assert!(rows.len() == 1 && rows[0]["dataset"] == 20_001 && rows[0]["found"].is_null());
    folder.twixt("check a.in a.out --save a.in").exits(2).says("would overwrite");
}

#[test]
fn a_saved_suite_of_another_problem_starts_with_its_own_count() {
    let folder = Folder::new();
    folder
        .twixt("gen --problem three-battles --seed 1 --count 9 --out a.in --answers a.ans")
        .exits(0);
    let answers = folder.read("a.ans");
    let words = Vec::from_iter(std::collections::BTreeSet::from_iter(answers.lines()));
    folder.write("a.out", with_mistakes(&answers, [words[0], words[1]], &[2, 7]));
    folder.twixt("check --problem three-battles a.in a.out --save w.in").exits(1);
    let lines = Vec::from_iter(answers.lines());
    folder
        .twixt("--problem three-battles w.in")
        .exits(0)
        .prints(&format!("{}\n{}\n", lines[1], lines[6]));
}
