//! Nothing of the user's is overwritten or killed, and no failure exits 0.

use std::os::unix::fs::PermissionsExt;

use twixt_judge::internals::tools::files::archive;

use crate::support::*;

#[test]
fn no_output_overwrites_an_input_or_another_output() {
    let folder = Folder::new();
    folder.write("a.in", SAMPLE).write("a.txt", SAMPLE).write("o", SAMPLE_ANSWERS);
    folder.shell("ln a.in hard; ln -s a.in soft; cp a.in b.in; ln -s a.in b.ans").exits(0);
    for command in [
        "show a.in --svg a.in",
        "show soft --svg hard",
        "show --svg a.in < a.in",
        "gen --seed 1 --answers f > f",
        "--write-answers a.in ./a.txt",
        "--write-answers a.in b.in",
        "stress --save ./soft -- cat a.in",
        "a.in >> hard",
        "validate . >> a.in",
        "check a.in o >> a.in",
    ] {
        folder.shell(&format!("twixt {command}")).exits(2);
        assert_eq!(folder.read("a.in"), SAMPLE, "{command}");
    }
    folder
        .twixt("check --protocol testlib a.in o o soft")
        .exits(3)
        .says("would overwrite the input a.in");
    assert!(!folder.path("a.ans").exists());
}

#[test]
fn a_replaced_file_keeps_its_mode() {
    let folder = Folder::new();
    folder.shell("touch a.ans; chmod 600 a.ans; twixt gen --seed 1 --answers a.ans").exits(0);
    assert_eq!(folder.path("a.ans").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(folder.read("a.ans").lines().count(), 20);
}

#[test]
fn a_closed_pipe_hides_no_failure() {
    let folder = Folder::new();
    folder.write("games.txt", "c3 c3\n".to_owned() + &"c3 d4\n".repeat(50_000));
    let piped =
        |command: &str| folder.shell(&format!("set -o pipefail; twixt {command} | head -1"));
    piped("gen --seed 1 --count 9000 --answers x.ans").exits(2).says("x.ans was not written");
    piped("replay games.txt").exits(2);
}

#[test]
fn stress_kills_only_what_it_started() {
    let folder = Folder::new();
    let stress = "twixt stress --problem three-battles --seed 1 -- true";
    folder.shell(&format!(
        "! {stress} > >(cat > log; touch done); until [ -e done ]; do sleep 0.01; done"
    ));
    assert!(folder.read("log").contains("no output"));
    folder
        .shell(&format!("(sleep 600 >&- 2>&- & echo $! > pid; exec {stress}) || kill $(cat pid)"))
        .exits(0);
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let solver =
        "touch started; until [ -e sent ]; do sleep 0.01; done; twixt --problem three-battles";
    let script = format!(
        "nohup twixt stress --problem three-battles --rounds 1 --timeout 99 -- sh -c '{solver}' &
        until [ -e started ]; do sleep 0.01; done; kill -HUP $!; sleep 0.1; touch sent; wait $!"
    );
    Folder::new().shell(&script).exits(0).says("passed");
}

#[test]
#[cfg(target_os = "linux")]
fn many_threads_work_under_a_cap_on_address_space() {
    let folder = Folder::new();
    folder.write("a.in", GOOD.repeat(1_500_000) + "0 0\n");
    for kibibytes in [524_288, 131_072] {
        let script =
            format!("set -o pipefail; ulimit -v {kibibytes}; twixt --threads 8 a.in | wc -l");
        folder.shell(&script).exits(0).prints("1500000\n");
    }
}

#[test]
fn a_link_to_a_file_not_yet_made_is_written_through() {
    let folder = Folder::new();
    folder
        .write("s.in", SAMPLE)
        .shell("mkdir d; ln -s new d/link; ln -s d/link out; ln -s loop loop")
        .exits(0);
    folder.twixt("show s.in --save out --svg d/new").exits(2).says("would overwrite");
    folder.twixt("gen --seed 1 --count 1 --answers out").exits(0);
    assert!(folder.path("out").is_symlink() && folder.read("d/new").ends_with('\n'));
    folder.twixt("gen --seed 1 --answers loop").exits(2).says("a loop of symbolic links");
}

#[test]
fn a_file_that_changes_while_it_is_judged_is_an_error_after_right_verdicts() {
    let lost = GOOD.replace("2 1\n", "2 3\n");
    for (change, cause) in [
        ("truncate -s 0 a.in", "shrank"),
        ("truncate -s -5 a.in", "shrank"),
        ("dd if=lost.in of=a.in conv=notrunc status=none", "changed"),
    ] {
        for threads in [1, 2] {
            let folder = Folder::new();
            folder.write("a.in", GOOD.repeat(800_000)).write("lost.in", lost.repeat(800_000));
            // Until its output is read on, the judge cannot get far past its first block.
            let script = format!(
                "set -o pipefail
                twixt --threads {threads} a.in | {{ read first; {change}; sort -u; }}"
            );
            let run = folder.shell(&script).exits(2).prints("yes\n");
            run.says(&format!("the file {cause} while it was read"));
        }
    }
}

#[test]
fn no_name_in_an_archive_leads_out_of_the_folder_that_it_is_unpacked_in() {
    let folder = Folder::new();
    folder.write("a.in", GOOD).write("outside/kept", "mine");
    let outside = folder.path("outside").display().to_string();
    let climbing = "../".repeat(12) + &outside[1..];
    let script = "#!/bin/sh\necho yes\n";
    for way_out in [&outside, &climbing, "link"] {
        let mut tar = tar::Builder::new(Vec::new());
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        let options = zip::write::SimpleFileOptions::default().unix_permissions(0o755);
        if way_out == "link" {
            let mut header = tar::Header::new_gnu();
            header.set_entry_type(tar::EntryType::Symlink);
            header.set_size(0);
            tar.append_link(&mut header, "link", &outside).unwrap();
            zip.add_symlink("link", &outside, options).unwrap();
        }
        for name in [format!("{way_out}/kept"), format!("{way_out}/new")] {
            // The library refuses such names in a header, but not in a PAX record before one.
            tar.append_pax_extensions([("path", name.as_bytes())]).unwrap();
            let mut header = tar::Header::new_ustar();
            header.set_size(script.len() as u64);
            header.set_mode(0o755);
            tar.append_data(&mut header, "stand-in", script.as_bytes()).unwrap();
            zip.start_file(name, options).unwrap();
            std::io::Write::write_all(&mut zip, script.as_bytes()).unwrap();
        }
        folder.write("s.tar", tar.into_inner().unwrap());
        folder.write("s.zip", zip.finish().unwrap().into_inner());
        for archive in ["s.tar", "s.zip"] {
            let members = archive::list(&folder.path(archive), |_| true).unwrap();
            assert!(members.iter().any(|(name, _)| name.ends_with("new")));
            let mut parts = members.iter().flat_map(|(name, _)| name.components());
            assert!(parts.all(|part| matches!(part, std::path::Component::Normal(_))));
            folder.twixt(&format!("run --tests a.in {archive}"));
            assert_eq!(folder.list("outside"), ["kept"]);
            assert_eq!(folder.read("outside/kept"), "mine");
        }
    }
}
