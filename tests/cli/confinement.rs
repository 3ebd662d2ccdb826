//! What a careless solver can do to the machine: nothing.

use crate::support::*;

fn folder_with_script(name: &str, body: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.in", SAMPLE).write(name, format!("#!/bin/sh\n{body}\necho no yes yes\n"));
    folder.shell(&format!("chmod +x {name}")).exits(0);
    folder
}

#[test]
fn a_named_file_runs_in_a_scratch_folder_and_a_command_does_not() {
    for (arguments, leaves_notes) in [
        ("run --tests a.in s.sh", false),
        ("stress --tests a.in ./s.sh", false),
        ("run --tests a.in --unconfined s.sh", true),
        ("run --tests a.in './s.sh argument'", true),
        ("stress --tests a.in -- sh s.sh", true),
        ("stress --records --rounds 1 --shrink-time 0.1 ./s.sh || true", true),
    ] {
        let folder = folder_with_script("s.sh", "echo mine > notes.txt");
        folder.shell(&format!("twixt {arguments}")).exits(0);
        assert_eq!(folder.path("notes.txt").exists(), leaves_notes, "{arguments}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_solver_and_its_build_write_only_to_their_own_folders() {
    let own = "set -e; touch $HOME/a $TMPDIR/b; echo > /dev/null; set +e";
    let harm = "echo spoilt > $OUTER/kept; rm $OUTER/kept; mkdir $OUTER/new; true";
    let folder = folder_with_script("s.sh", &format!("{own}\n{harm}"));
    folder.write("kept", "mine").write("x.x", "");
    let solvers = "--build \"x=sh $PWD/s.sh\" --start 'x=echo no yes yes' s.sh x.x";
    let run = folder.shell(&format!("OUTER=$PWD twixt run --tests a.in {solvers}")).exits(0);
    use twixt_judge::internals::tools::running::executing::confinement::{Work, is_available};
    if is_available(Work::Build) {
        assert_eq!(folder.list(""), ["a.in", "kept", "s.sh", "x.x"]);
        assert_eq!(folder.read("kept"), "mine");
        folder.write("s.sh", "#!/bin/sh\necho > $OUTER/kept");
        folder.shell("OUTER=$PWD twixt run --tests a.in s.sh").exits(1).says("--unconfined");
    } else {
        assert_eq!(run.err.matches("Landlock").count(), 1);
    }
}

#[test]
fn the_scratch_folder_has_a_limit() {
    for body in [
        "head -c 3000000 /dev/zero > log",
        "for n in 1 2 3 4; do head -c 600000 /dev/zero > $TMPDIR/$n; done; sleep 60",
        "for n in 1 2 3 4; do head -c 600000 /dev/zero > ../$n; done",
        "seq 600 | xargs touch",
    ] {
        let folder = folder_with_script("s.sh", body);
        let run =
            folder.shell("twixt run --tests a.in --timeout 50 --disk 2 --format jsonl s.sh twixt");
        assert_eq!(run.column("verdict"), ["output flood", "accepted"], "{body}");
        run.says("more than 2 MiB of files (--disk)");
    }
    let folder = folder_with_script("s.sh", "head -c 270000000 /dev/zero > log");
    folder.twixt("run --tests a.in s.sh").exits(1).says("256 MiB of files (--disk)");
    folder.twixt("run --tests a.in --unconfined s.sh").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_build_has_limits_and_none_of_the_callers_flags() {
    let folder = folder_with_script("s.x", "");
    let build = |options: &str| {
        folder.shell(&format!(
            "chmod -x s.x; CFLAGS=-w twixt run --tests a.in --start 'x=twixt' {options} s.x"
        ))
    };
    build("--build-timeout 0.2 --build 'x=sleep 60'").exits(1).says("200ms (--build-timeout)");
    build("--build-memory 20 --build 'x=dd if=/dev/zero bs=80M count=1 of=/dev/null'")
        .exits(1)
        .says("build failed\n  the build used more than 20 MiB (--build-memory)");
    build("--build 'x=sh -c \"! printenv CFLAGS\"'").exits(0);
}

#[test]
fn a_shim_that_needs_the_real_home_is_asked_once_and_then_bypassed() {
    for (program, name, source) in [
        ("python3", "s.py", "print('no yes yes')"),
        ("python3", "s", "#!/usr/bin/env python3\nprint('no yes yes')"),
        ("rustc", "s.rs", r#"fn main() { println!("no yes yes") }"#),
    ] {
        let folder = Folder::new();
        let shim = "#!/bin/sh\nreal=$(cat ~/version) && echo >> ~/asked && exec $real \"$@\"";
        folder.write("a.in", SAMPLE).write(name, source).write(&format!("shims/{program}"), shim);
        let script = format!(
            "chmod +x shims/*; command -v {program} > version; export RUSTUP_HOME=${{RUSTUP_HOME:-~/.rustup}}
            HOME=$PWD PATH=$PWD/shims:$PATH twixt run --tests a.in --tests a.in ./{name}"
        );
        folder.shell(&script).exits(0);
        assert_eq!(folder.read("asked"), "\n");
    }
}

const CARGO_PROJECT: [(&str, &str); 3] = [
    ("p/Cargo.toml", "[package]\nname = \"x\"\nedition = \"2021\""),
    ("p/src/lib.rs", "pub fn answer() { let unused = 1; println!(\"no yes yes\") }"),
    ("p/src/main.rs", "fn main() { x::answer() }"),
];

fn folder_with_cargo_project() -> Folder {
    let folder = folder_with_script("s.sh", "");
    CARGO_PROJECT.iter().for_each(|(name, text)| _ = folder.write(name, text));
    folder
}

#[test]
fn cargos_own_flags_do_not_reach_a_build() {
    let folder = folder_with_cargo_project();
    folder.write(
        "cargo/config.toml",
        "build.rustflags = ['-Dwarnings']\nbuild.rustc-wrapper = 'false'",
    );
    folder
        .shell("CARGO_HOME=$PWD/cargo CARGO_BUILD_RUSTFLAGS=-Dwarnings twixt run --tests a.in p")
        .exits(0);
}

#[test]
#[ignore = "needs ccache; CI runs it"]
fn ccache_builds_a_confined_solver() {
    let folder = folder_with_script("s.sh", "");
    folder
        .write("p/Makefile", "s: s.c\n\tccache gcc -c s.c\n\tgcc -o s s.o")
        .write("p/s.c", "#include <stdio.h>\nint main() { puts(\"no yes yes\"); }");
    folder
        .shell("mkdir runtime; XDG_RUNTIME_DIR=$PWD/runtime twixt stress --tests a.in p")
        .exits(0);
    assert!(folder.list("runtime").is_empty());
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn landlocks_first_version_confines_solvers_and_leaves_builds_alone() {
    // This library makes the kernel's answer about its version of Landlock 1, if it has any.
    let library = "#define _GNU_SOURCE
        #include <dlfcn.h>
        long syscall(long n, long a, long b, long c, long d, long e, long f) {
            long result = ((long (*)(long, ...))dlsym(RTLD_NEXT, \"syscall\"))(n, a, b, c, d, e, f);
            return n == 444 && (int)c == 1 && result > 1 ? 1 : result;
        }";
    let folder = folder_with_cargo_project();
    folder.write("old.c", library).write("s.sh", "#!/bin/sh\ntouch $OUTER/new; echo no yes yes");
    let script = "cc -shared -fPIC -o old.so old.c -ldl; OUTER=$PWD LD_PRELOAD=$PWD/old.so twixt run --tests a.in p s.sh";
    let run = folder.shell(script).exits(0).says("Landlock");
    assert_eq!(run.err.contains("too old for builds"), !folder.path("new").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_memory_above_the_machines_own_leaves_room_for_threads() {
    let folder = Folder::new();
    folder.write("a.in", SAMPLE).write(
        "s.py",
        "import threading\nthreading.Thread(target=print, args=['no yes yes']).start()",
    );
    folder.twixt("run --tests a.in --memory 4000000000 s.py").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_that_a_solver_locks_is_removed_all_the_same() {
    let folder = folder_with_script(
        "s.sh",
        "mkdir -p a/b; touch a/b/c; ln -s $OUTER/kept a/link; chmod 0 a/b a ..",
    );
    // Permissions do not bind root, so root runs this as nobody.
    let script = "mkdir -m 777 tmp; mkdir -m 555 kept; chmod 755 .; cp $(command -v twixt) own
        [ $(id -u) != 0 ] || as='setpriv --reuid=65534 --regid=65534 --clear-groups'
        OUTER=$PWD TMPDIR=$PWD/tmp $as ./own run --tests a.in s.sh > /dev/null; stat -c %a kept";
    folder.shell(script).exits(0).prints("555\n");
    assert!(folder.list("tmp").is_empty());
}
