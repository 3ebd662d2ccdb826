use crate::support::*;

#[test]
fn each_complaint_is_located_and_named() {
    let edit = |from: &str, to: &str| SAMPLE.replacen(from, to, 1);
    let cases = [
        (String::new(), "empty", "1:1"),
        (format!("\u{FEFF}{SAMPLE}"), "byte-order-mark", "1:1"),
        (edit("\n", "\r\n"), "carriage-return", "1:4"),
        (edit(" ", "\t"), "tab", "1:2"),
        (edit(" ", "  "), "extra-space", "1:3"),
        (edit("\n", " \n"), "extra-space", "1:4"),
        (format!(" {SAMPLE}"), "extra-space", "1:1"),
        (format!("\n{SAMPLE}"), "blank-line", "1:1"),
        (format!("{SAMPLE}\n"), "blank-line", "9:1"),
        (edit("\n", " "), "line-break", "1:4"),
        (edit("0 2", "0\n2"), "line-break", "2:2"),
        (edit("4 5", "4 05"), "leading-zero", "1:3"),
        (edit("0 2", "0,2"), "stray-character", "2:2"),
        (edit("\n", "#c\n"), "stray-character", "1:4"),
        (edit("0 2", "0 +2"), "not-a-number", "2:3"),
        (SAMPLE.trim_end().into(), "final-newline", "8:4"),
        (format!("{SAMPLE}4 5\n"), "trailing-text", "9:1"),
        (GOOD.into(), "cut-short", "2:20"),
        ("0 0\n".into(), "dataset-count", "1:1"),
        (GOOD.repeat(21) + "0 0\n", "dataset-count", "41:1"),
        (edit("7 11", "21 11"), "board-size", "5:1"),
        ("4 3\n1 1 2 2 3 3\n0 0\n".into(), "move-count", "1:3"),
        ("4 6\n1 1 2 2 3 3 1 2 1 3 2 1\n0 0\n".into(), "move-count", "1:3"),
        (edit("3 2", "2 4"), "illegal-move", "2:13"),
        (edit("4 2", "260 2"), "illegal-move", "2:9"),
    ];
    for (text, rule, place) in cases {
        let run = pipe("validate", &text).exits(1).prints("<stdin>: invalid\n");
        let run = run.says(&format!("error: [{rule}]")).says(&format!("<stdin>:{place}\n"));
        assert_eq!(run.err.matches("error:").count(), 1, "{}", run.err);
    }
    pipe("validate", gzip(SAMPLE)).exits(1).says("[encoding]");
    pipe("validate", GOOD.repeat(50_000)).exits(1).says("[too-long]");
}

#[test]
fn several_faults_are_all_reported() {
    pipe("validate", SAMPLE.replace('\n', "\r\n").replace("7 11", "07 11"))
        .says("[carriage-return]")
        .says("[leading-zero]");
}

#[test]
fn protocols_set_the_exit_status() {
    for (protocol, valid, invalid) in
        [("", 0, 1), ("--protocol testlib", 0, 3), ("--protocol kattis", 42, 43)]
    {
        pipe(&format!("validate {protocol}"), SAMPLE).exits(valid);
        pipe(&format!("validate {protocol}"), GOOD.repeat(20) + "0 0\n").exits(valid);
        pipe(&format!("validate {protocol}"), GOOD).exits(invalid);
    }
    pipe("validate missing.in", "").exits(2);
}
