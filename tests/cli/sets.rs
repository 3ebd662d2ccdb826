//! A set of tests appears whole or not at all, loses nothing, and never lies beside wrong answers.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::support::*;

/// Every file and folder below `out`, hidden ones too.
fn snapshot(folder: &Folder) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = walkdir::WalkDir::new(folder.path("out")).into_iter().flatten();
    entries.map(|entry| (entry.path().into(), std::fs::read(entry.path()).ok())).collect()
}

#[track_caller]
fn assert_answers_are_right(folder: &Folder) {
    let script = "shopt -s nullglob; for answers in out/t/*.{ans,out}*; do
        for input in ${answers%%.*}.in*; do gzip -dcf $answers | twixt check $input -; done; done";
    folder.shell(script).exits(0);
}

#[test]
fn another_seed_changes_nothing_unless_forced_and_then_every_answer() {
    let folder = Folder::new();
    let generate = |options: &str| {
        folder.twixt(&format!("gen --problem three-battles --test-set --out out/t {options}"))
    };
    generate("--seed 1").exits(0);
    folder
        .shell(
            "twixt judge --problem three-battles --write-answers out/t; cp out/t/{01*.in,own.in}",
        )
        .exits(0);
    let before = snapshot(&folder);
    generate("--seed 1").exits(0);
    generate("--seed 2").exits(2).says("would change a file").says("--force");
    assert!(snapshot(&folder) == before);
    generate("--seed 2 --force").exits(0).says("left from another run: out/t/own.in\n");
    let check =
        "for a in out/t/*.{ans,out}; do twixt check --problem three-battles ${a%.*}.in $a; done";
    assert_eq!(folder.shell(check).exits(0).out.lines().count(), 50);
}

#[test]
fn whatever_replaces_a_test_rewrites_all_that_is_paired_with_it() {
    for command in [
        "gen --seed 1 --out out/t --force",
        "show a.in --save out/t/mixed-1-000001.in",
        "stress --tests a.in --save out/t/mixed-1-000001.in -- echo yes || true",
    ] {
        let folder = Folder::new();
        let name = |extension| format!("out/t/mixed-1-000001.{extension}");
        folder.write("a.in", SAMPLE).write(&name("in"), GOOD).write(&name("in.gz"), gzip(GOOD));
        folder.write(&name("ans"), "yes\n").write(&name("out.gz"), gzip("yes\n"));
        let run = folder.shell(&format!("twixt {command}")).exits(0);
        for extension in ["in.gz", "ans", "out.gz"] {
            assert!(run.err.contains(&format!("rewrote {} too", name(extension))), "{command}");
        }
        assert_ne!(folder.read(&name("in")), GOOD);
        assert_answers_are_right(&folder);
    }
}

#[test]
fn a_zip_takes_shards_in_any_order_and_loses_no_member() {
    let folder = Folder::new();
    let generate = |options: &str| folder.twixt(&format!("gen --seed 1 --out out/t.zip {options}"));
    for options in ["--count 20 --skip 40", "--count 40", "--count 40", "--skip 0 --force"] {
        generate(options).exits(0);
    }
    let before = snapshot(&folder);
    folder.twixt("out/t.zip").prints(&folder.shell("twixt gen --seed 1 --count 60 | twixt").out);
    generate("--count 59").exits(2).says("would change").says("t.zip/mixed-1-000003.in");
    generate("--test-set --package legacy").exits(2).says("never mixed");
    assert!(snapshot(&folder) == before);
    let run = generate("--count 19 --skip 40 --answer-extension ans --force").exits(0);
    run.says("rewrote out/t.zip/mixed-1-000003.out too").says("mixed-1-000001.in");
    folder
        .shell("python3 -m zipfile -e out/t.zip d; cmp d/*3.ans d/*3.out; ls d | wc -l")
        .prints("7\n");

    let whole = std::fs::read(folder.path("out/t.zip")).unwrap();
    let mut flipped = whole.clone();
    flipped[200] ^= 1;
    for damaged in [&b"notes"[..], &whole[..whole.len() / 2], &flipped] {
        folder.write("out/t.zip", damaged);
        generate("--skip 80 --force").exits(2).says("nothing can be added");
        assert!(std::fs::read(folder.path("out/t.zip")).unwrap() == damaged);
    }
}

#[test]
fn eight_processes_write_shards_to_one_zip() {
    let folder = Folder::new();
    let answers = folder.shell("twixt gen --seed 1 --size 5 --count 160 | twixt").out;
    for trial in 0..30 {
        let mut shards = Vec::from_iter((0..8).map(|shard| (20 * shard).to_string()));
        twixt_judge::internals::engine::rng::StableRng::new(47, trial).shuffle(&mut shards);
        let script = format!(
            "for skip in {}; do twixt gen --seed 1 --size 5 --skip $skip --out {trial}.zip & jobs+=($!); done
            for job in ${{jobs[@]}}; do wait $job; done; twixt {trial}.zip",
            shards.join(" ")
        );
        folder.shell(&script).exits(0).prints(&answers);
    }
}

#[test]
fn an_interrupted_or_oversized_set_leaves_nothing() {
    let generate = "twixt gen --seed 1 --count 100000000 --out out/t";
    let stop = |signal| {
        format!(
            "set -m; {generate} & until [ $(ls -A out/t | wc -l) -gt 30 ]; do sleep 0.01; done
            kill -{signal} $!; wait $!"
        )
    };
    for (script, status) in
        [(stop("INT"), 130), (stop("TERM"), 143), (format!("ulimit -f 8; {generate}"), 2)]
    {
        let folder = Folder::new();
        folder.shell(&script).exits(status);
        assert!(folder.list("").is_empty(), "{script}");
    }
}

/// A library that makes one of a program's changes to the disk fail, or stops or kills the program there.
#[cfg(target_os = "linux")]
const FAULTS: &str = r#"
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
static int fails(void) {
    static int calls;
    if (__sync_add_and_fetch(&calls, 1) != atoi(getenv("FAULT_AT"))) return 0;
    if (getenv("FAULT_STOPS")) return raise(SIGSTOP);
    if (getenv("FAULT_KILLS")) raise(SIGKILL);
    errno = ENOSPC;
    return 1;
}
#define REAL(name) ((long (*)()) dlsym(RTLD_NEXT, name))
ssize_t write(int fd, const void *p, size_t n) { return fd > 2 && fails() ? -1 : REAL("write")(fd, p, n); }
int rename(const char *a, const char *b) { return fails() ? -1 : REAL("rename")(a, b); }
int mkdir(const char *a, unsigned mode) { return fails() ? -1 : REAL("mkdir")(a, mode); }
"#;

#[cfg(target_os = "linux")]
fn folder_with_faults() -> Folder {
    let folder = Folder::new();
    folder
        .write("faults.c", FAULTS)
        .shell("cc -std=gnu11 -shared -fPIC -o faults.so faults.c -ldl")
        .exits(0);
    folder
}

#[test]
#[cfg(target_os = "linux")]
fn each_write_fails_in_turn_and_the_destination_is_as_it_was() {
    let package = "--problem three-battles --test-set --package legacy --out out/t";
    for (earlier, options, least_writes) in [
        (None, "--count 45 --out out/new/t", 12),
        (Some("--count 45 --out out/t"), "--count 65 --out out/t", 10),
        (Some("--count 45 --out out/t.zip"), "--count 65 --out out/t.zip", 2),
        (None, package, 160),
        (Some(package), package, 100),
    ] {
        let folder = folder_with_faults();
        if let Some(earlier) = earlier {
            folder.twixt(&format!("gen --seed 1 {earlier}")).exits(0);
        }
        let before = snapshot(&folder);
        let seed = if earlier == Some(package) { 2 } else { 1 };
        let fails_at = |&call: &u32| {
            let faults = format!("FAULT_AT={call} LD_PRELOAD=./faults.so");
            let run = folder.shell(&format!("{faults} twixt gen --seed {seed} --force {options}"));
            if run.status == 0 {
                return false;
            }
            run.exits(2).says("No space left");
            assert!(snapshot(&folder) == before, "{options}, call {call}");
            true
        };
        let writes = (1..).take_while(fails_at).count();
        assert!(writes >= least_writes && snapshot(&folder) != before, "{options}: {writes}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_kill_at_any_moment_leaves_no_wrong_answer() {
    let folder = folder_with_faults();
    let is_killed_at = |&call: &u32| {
        folder.shell("rm -rf out; twixt gen --seed 1 --count 25 --out out/t; twixt --write-answers out/t").exits(0);
        let faults = format!("FAULT_AT={call} FAULT_KILLS=1 LD_PRELOAD=./faults.so");
        let run =
            folder.shell(&format!("{faults} twixt gen --seed 1 --count 50 --force --out out/t"));
        assert_answers_are_right(&folder);
        run.status != 0
    };
    assert!((1..).take_while(is_killed_at).count() >= 12);
}

/// Stops `first` at one of its changes to the disk, and starts `second`. Once that has ended or is
/// waiting, it runs `meanwhile` and lets `first` go on. It prints both exit statuses, and exits
/// with 9 if `first` never made that many changes.
#[cfg(target_os = "linux")]
fn interleave(folder: &Folder, call: u32, [first, second]: [&str; 2], meanwhile: &str) -> Run {
    folder.shell(&format!(
        "state() {{ cut -d' ' -f3 /proc/$1/stat 2> /dev/null || echo Z; }}
        FAULT_AT={call} FAULT_STOPS=1 LD_PRELOAD=./faults.so twixt {first} & first=$!
        until [[ $(state $first) = [TZ] ]]; do sleep 0.005; done
        [ $(state $first) = T ] || exit 9
        : > log; twixt {second} 2> log & second=$!
        until [ $(state $second) = Z ] || grep -q waiting log; do sleep 0.005; done
        {meanwhile}
        kill -CONT $first; set +e; wait $first; echo $?; wait $second; echo $?"
    ))
}

#[test]
#[cfg(target_os = "linux")]
fn a_second_writer_at_any_moment_loses_nothing() {
    let zip = ["20", "40"].map(|skip| format!("gen --seed 1 --skip {skip} --out out/t/t.zip"));
    let suite = [1, 2]
        .map(|seed| format!("gen --seed {seed} --out out/t/a.in --answers out/t/a.ans --force"));
    let set = [30, 35].map(|count| format!("gen --seed 1 --count {count} --out out/t --force"));
    let answers = ["--write-answers=out out/t/a.in".to_owned(), suite[1].clone()];
    let folder = folder_with_faults();
    for (commands, least_calls) in [(&zip, 2), (&suite, 6), (&set, 6), (&answers, 2)] {
        let is_reached = |&call: &u32| {
            let earlier = "twixt gen --seed 3 --out out/t/a.in --answers out/t/a.ans";
            folder.shell(&format!("rm -rf out; mkdir -p out/t; {earlier}")).exits(0);
            let run = interleave(&folder, call, commands.each_ref().map(String::as_str), "");
            if run.status == 9 {
                return false;
            }
            run.exits(0).prints("0\n0\n");
            assert_answers_are_right(&folder);
            assert!(folder.list("out/t").iter().all(|name| !name.starts_with('.')));
            if commands == &zip {
                assert_eq!(folder.twixt("out/t/t.zip").out.lines().count(), 40);
            }
            true
        };
        assert!((1..).take_while(is_reached).count() >= least_calls, "{commands:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_waiting_writer_can_be_stopped_and_otherwise_sees_the_first_ones_files() {
    let commands = ["gen --seed 1 --out t.zip", "gen --seed 1 --count 19 --out t.zip"];
    let stop = "kill $second; until [ $(state $second) = Z ]; do sleep 0.005; done";
    for (meanwhile, statuses) in [(stop, "0\n143\n"), ("", "0\n2\n")] {
        let folder = folder_with_faults();
        interleave(&folder, 1, commands, meanwhile).prints(statuses);
        assert_eq!(folder.list(""), ["faults.c", "faults.so", "log", "t.zip"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn answers_are_not_written_beside_an_input_that_has_been_replaced() {
    let folder = Folder::new();
    folder.write("t/a.in", SAMPLE).write("other", GOOD);
    let script = "exec 3< t; flock 3; twixt --write-answers t 2> log 3<&- &
        until grep -qs waiting log; do sleep 0.005; done; mv other t/a.in; flock -u 3; wait $!";
    folder.shell(script).exits(2);
    assert!(folder.read("log").contains("input changed") && folder.list("t") == ["a.in"]);
}

#[test]
fn a_cut_input_destroys_no_answers() {
    let folder = Folder::new();
    folder.write("a.ans", SAMPLE_ANSWERS).write("b.in", SAMPLE);
    for (cut, cause) in [("", "is empty"), (GOOD, "were kept")] {
        folder
            .write("a.in", cut)
            .twixt("--write-answers --keep-going a.in b.in")
            .exits(2)
            .says(cause);
        assert_eq!([folder.read("a.ans"), folder.read("b.ans")], [SAMPLE_ANSWERS; 2]);
    }
    folder.write("a.in", SAMPLE.replace("\n0 0\n", "\n")).twixt("--write-answers a.in").exits(0);
    folder.write("c.in", GOOD).twixt("--write-answers c.in").exits(0);
    assert_eq!(folder.read("c.ans"), "yes\n");
}

#[test]
fn a_tar_that_is_cut_at_any_block_does_not_pass() {
    let folder = Folder::new();
    let mut tar = tar::Builder::new(Vec::new());
    for name in ["a.in", "b.in", &format!("{}.in", "c".repeat(120))] {
        let mut header = tar::Header::new_gnu();
        header.set_size(SAMPLE.len() as u64);
        tar.append_data(&mut header, name, SAMPLE.as_bytes()).unwrap();
    }
    let whole = tar.into_inner().unwrap();
    folder.write("t.tar", &whole).twixt("validate t.tar").exits(0);
    for end in (0..=whole.len() - 1024).step_by(512) {
        folder.write("t.tar", &whole[..end]).write("t.tar.gz", gzip(&whole[..end]));
        for command in ["validate t.tar", "judge t.tar", "judge t.tar.gz"] {
            folder.twixt(command).exits(2);
        }
    }
    folder.write("t.tar", &whole[..1024]).twixt("t.tar").says("cut short").prints(SAMPLE_ANSWERS);
}

#[test]
fn a_title_that_holds_a_dataset_is_refused() {
    for title in ["Game 1: 4 5 0 2 2 4 4 2 3 2 2 1", "Notes\nfirst=4 1 (2, 2).", "1. Game: 4 1 2 2"]
    {
        pipe("", format!("{title}\n{SAMPLE}")).exits(2).prints("").says("holds a whole dataset");
    }
    pipe("--problem three-battles", "Case 7 11 15 2 6 3 5\n1\n7 11 15 2 6 3 5\n").exits(2);
    for title in ["Made 10/01/05 09:30", "Sizes 4 5 6 7", "Tests # 4 1 2 2"] {
        pipe("", format!("{title}\n{SAMPLE}")).exits(0).prints(SAMPLE_ANSWERS);
    }
}

#[test]
fn an_error_of_the_systems_is_not_blamed_on_the_file() {
    let folder = Folder::new();
    folder
        .shell("twixt gen --seed 1 --out t.zip; twixt gen --seed 1 --out t; tar czf t.tgz t")
        .exits(0);
    let mut refusals = 0;
    for files in 4..10 {
        for input in ["t.zip", "t.tgz", "t"] {
            let run = folder.shell(&format!("ulimit -n {files}; twixt {input}"));
            if run.status != 0 {
                refusals += 1;
                assert!(!run.exits(2).says("Too many open files").err.contains("damaged"));
            }
        }
    }
    assert!(refusals > 0);
}
