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
        ("", "", Vec::new(), "FAIL the input a.in is empty", [2, 3, 2]),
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
        assert!(
            folder.read("report").starts_with(message)
                && folder.read("feedback/judgemessage.txt").starts_with(message)
        );
    }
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
