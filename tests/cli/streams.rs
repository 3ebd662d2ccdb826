//! Pipes, devices and signals.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};

use crate::support::*;

fn start_with(arguments: &[&str]) -> Child {
    Command::new(TWIXT)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

#[test]
fn verdicts_arrive_while_the_pipe_stays_open() {
    let mut child = start_with(&[]);
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    for _ in 0..3 {
        input.write_all(SAMPLE.as_bytes()).unwrap();
        let lines: Vec<_> = output.by_ref().lines().take(3).map(Result::unwrap).collect();
        assert_eq!(lines, ["no", "yes", "yes"]);
    }
    // So does an error.
    input.write_all(b"4 5\n0 0 ").unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn replay_answers_each_line_while_the_pipe_stays_open() {
    for first in ["5x5", "5x5 c1", "12x8", "c3 d4"] {
        let mut child = start_with(&["replay", "--format", "jsonl", "--position"]);
        let mut input = child.stdin.take().unwrap();
        let mut rows = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut ask = |line: &str| {
            input.write_all(format!("{line}\n").as_bytes()).unwrap();
            rows.next().unwrap().unwrap()
        };
        assert!(ask(first).contains("unfinished"));
        assert!(
            ask("# a note\n3x4 b1").ends_with(r#""legal_moves":["A2","B2","C2","A3","B3","C3"]}"#)
        );
        assert!(ask("5x5 c1 a2 d3 a3 c5").ends_with(r#""legal_moves":[]}"#));
        assert!(ask("99x5").contains("3 to 64 holes"));
        drop(input);
        assert_eq!(child.wait().unwrap().code(), Some(2));
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let script =
        "set -o pipefail; twixt gen --seed 1 --count 1000000000 | twixt | head -n 1 | wc -l";
    assert_eq!(Folder::new().shell(script).exits(0).says("1").err, "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let folder = Folder::new();
    folder.write("a.in", SAMPLE).write("a.txt", "c3 d4");
    for command in [
        "a.in",
        "gen --seed 1",
        "audit a.in",
        "validate a.in",
        "check a.in a.in",
        "show a.in",
        "replay a.txt",
    ] {
        folder
            .shell(&format!("twixt {command} > /dev/full"))
            .exits(2)
            .says("No space left on device");
    }
    folder.shell("twixt gen --seed 1 --answers /dev/full").exits(2).says("No space left on device");
}

#[test]
fn a_killed_run_leaves_no_answer_file() {
    let folder = Folder::new();
    folder.write("part", GOOD.repeat(500_000));
    folder.shell("mkfifo a.in; twixt --write-answers a.in & exec 3> a.in; cat part >&3; kill -9 $!; ! wait $!").exits(0);
    assert_eq!(folder.list(""), ["a.in", "part"]);
}

#[test]
fn a_redirected_file_is_read_from_where_it_stands() {
    let folder = Folder::new();
    folder.write("a.in", format!("99 99\n{}0 0\n", GOOD.repeat(9000)));
    folder.shell("{ read -r line; twixt; cat; } < a.in").exits(0).prints(&"yes\n".repeat(9000));
}

#[test]
fn a_fifo_is_read_only_when_it_is_named() {
    let folder = Folder::new();
    folder.write("t/a.in", SAMPLE).write("t/a.out", SAMPLE_ANSWERS);
    folder.shell("mkfifo t/b.in; ln -s b.in t/c.in").exits(0);
    for command in ["judge t", "validate t", "check t t"] {
        folder.twixt(command).exits(0).says("skipped a FIFO").says("t/b.in").says("t/c.in");
    }
    folder.shell("cat t/a.in > t/b.in & twixt t/b.in").exits(0).prints(SAMPLE_ANSWERS);
}

#[test]
fn a_writer_that_waits_for_a_fifos_reader_can_be_stopped() {
    // The second reader opens the FIFO, and then leaves it to fill.
    for reader in [":", "exec 3<> f"] {
        let folder = Folder::new();
        let script = format!(
            "mkfifo f; {reader}; twixt gen --seed 1 --size 4 --count 50000 --out a.in --answers f &
            until ls -A | grep -q twixt-; do sleep 0.01; done; kill $!; wait $!"
        );
        folder.shell(&script).exits(143);
        assert_eq!(folder.list(""), ["f"]);
    }
}
