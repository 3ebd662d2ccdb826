//! Suites as people save them, and what is said about those that are refused.

use std::fs;

use crate::support::*;

#[test]
fn every_everyday_file_reads_as_the_sample() {
    let files: Vec<_> =
        fs::read_dir(data("everyday")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 15);
    for path in files {
        let bytes = fs::read(&path).unwrap();
        pipe("", &bytes).exits(0).prints(SAMPLE_ANSWERS);
        Folder::new().write("a.in", &bytes).twixt("a.in").exits(0).prints(SAMPLE_ANSWERS);
    }
}

#[test]
fn other_ways_of_saving_read_as_the_sample() {
    let (first, second) = SAMPLE.split_at(31);
    let forms = [
        SAMPLE.replace('\n', "\r").into_bytes(),
        SAMPLE.replace('\n', " # note\u{2028}").into_bytes(),
        SAMPLE.replace(' ', "，").replace('\n', "）；\n（").into_bytes(),
        SAMPLE.replace(' ', "\u{3000}\u{2009}").into_bytes(),
        SAMPLE.replace(' ', &format!(" {}", "0".repeat(98))).into_bytes(),
        format!("Test 1: 3 games\n======\n2005 regional\n\n{SAMPLE}").into_bytes(),
        utf16(&format!("\u{FEFF}{SAMPLE}"), u16::to_be_bytes),
        gzip(utf16(&format!("\u{FEFF}标题\n{SAMPLE}"), u16::to_le_bytes)),
        [gzip(first), gzip(second)].concat(),
        [zstd(first), zstd(second)].concat(),
    ];
    for form in forms {
        pipe("", form).exits(0).prints(SAMPLE_ANSWERS);
    }
    pipe("", format!("\u{FEFF}{SAMPLE}\x1A").repeat(2)).exits(0).prints(&SAMPLE_ANSWERS.repeat(2));
}

#[test]
fn every_refused_file_fails_at_its_line_after_the_verdicts_before() {
    let table = fs::read_to_string(data("refused/expected.tsv")).unwrap();
    let mut messages = String::new();
    for row in table.lines().skip(1) {
        let [name, line, _] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let folder = Folder::new();
        let text = fs::read_to_string(data("refused").join(name)).unwrap();
        let alone = folder
            .write(name, &text)
            .twixt(name)
            .exits(2)
            .prints("yes\n")
            .says(&format!("{name}:{line}:"));

        let place = format!("{name}:{}:", 10_000 + line.parse::<u32>().unwrap());
        folder.write(name, GOOD.repeat(5000) + &text);
        for options in [
            "--engine reference --threads 1",
            "--engine bitboard --threads 2",
            "--engine lanes --threads 7",
        ] {
            let run =
                folder.twixt(&format!("{options} {name}")).exits(2).prints(&"yes\n".repeat(5001));
            run.says(&place).says(alone.err.lines().next().unwrap()).says("dataset 5002");
        }
        messages += &(alone.err + "\n");
    }
    insta::assert_snapshot!(messages);
}

#[test]
fn other_faults_and_warnings_are_explained() {
    let long_line = format!("{} 4 1 9 1 {}", GOOD.replace('\n', " ").repeat(3), "1 ".repeat(40));
    let inputs: [(&str, Vec<u8>); 16] = [
        ("empty", Vec::new()),
        ("only words", "hello\n".into()),
        ("no terminator", GOOD.into()),
        ("a mistyped header is no title", "4 S\n0 2 2 4 4 2 3 2 2 1\n".into()),
        ("a title after the start", format!("{GOOD}Case 2\n{GOOD}").into()),
        ("M too large", format!("4 7\n0 2 2 4 4 2 3 2 2 3\n{SAMPLE}").into()),
        ("M too large at the end", "4 7\n0 2 2 4 4 2 3 2 2 3\n0 0\n".into()),
        ("M too small", format!("4 3\n0 2 2 4 4 2 3 2 2 3\n{SAMPLE}").into()),
        ("no moves", "4 0\n".into()),
        ("half a terminator", format!("{GOOD}0 5\n").into()),
        ("control characters", "4 1\n1\t\x1b[2J\u{202E}2\x07\n".into()),
        ("not UTF-8", b"4 1\n1\xA01\n".into()),
        ("wide characters", "4 1\n（1，２）\n".into()),
        ("a long line", long_line.into()),
        ("a long number", format!("4 1\n{}1 1\n", "0".repeat(100)).into()),
        ("xz", b"\xFD7zXZ\0".into()),
    ];
    let report = inputs.map(|(name, input)| {
        let run = pipe("", input);
        format!("== {name}: exit {}\n{}{}", run.status, run.out, run.err)
    });
    insta::assert_snapshot!(report.join("\n"));
}

#[test]
fn a_cut_off_archive_is_an_error() {
    let text = pipe("gen --seed 1 --count 2000", "").out;
    let answers = pipe("", &text).out;
    for archive in [gzip(&text), zstd(&text)] {
        for kept in [5, archive.len() / 2, archive.len() - 1] {
            let run = pipe("", &archive[..kept]).exits(2).says("archive is cut off");
            assert!(answers.starts_with(&run.out) && (kept == 5 || run.out.len() > 1000));
        }
    }
}

#[test]
fn padding_and_titles_in_other_encodings_are_accepted() {
    let read = |name: &str| fs::read(data("awkward").join(name)).unwrap();
    pipe("", read("padded.in.gz")).exits(0).prints(SAMPLE_ANSWERS);
    pipe("", read("gbk-title.in")).exits(0).prints(SAMPLE_ANSWERS);
    pipe("", read("utf16-title.in")).exits(2).prints("").says("UTF-16 without");
    pipe("", [b"\xD2\xE5\xF1\xF2 1\n", SAMPLE.as_bytes()].concat()).exits(0).prints(SAMPLE_ANSWERS);
    // This is a header with a wide comma in GBK, and skipping it would misread the moves.
    pipe("", b"4\xA3\xAC5\n4 1 1 1 0 0 0 0 0 0\n").exits(2).prints("");
    pipe("", [&gzip(SAMPLE), &b"\0\0rubbish that is long"[..]].concat())
        .exits(2)
        .prints(SAMPLE_ANSWERS);
}

#[test]
fn utf16_without_a_mark_is_refused_as_what_it_may_be() {
    let refusal = "may be UTF-16 without a byte-order mark";
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        for title in ["", "Test\n", "Тест 1\n", "测试一\r\n", "परीक्षण\n", "# δοκιμή\n"]
        {
            let suite = utf16(&format!("{title}{SAMPLE}"), order);
            pipe("", &suite).exits(2).prints("").says(refusal);
        }
        pipe("validate", utf16(SAMPLE, order)).exits(1).says(refusal);
        pipe("replay", utf16("5x5 c1 a2\n", order)).exits(2).says(refusal);
        let folder = Folder::new();
        folder.write("a.in", SAMPLE);
        folder.write("a.out", utf16("no\nyes\nyes\n", order));
        folder.twixt("check a.in a.out").exits(1).says(refusal);
    }
}
