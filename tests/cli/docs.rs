//! The walk-throughs, run as they are written.

#![cfg(unix)]

use std::fs;
use std::path::Path;

use crate::support::*;

/// Whether `shown` is the whole of `lines`, where a line `...` stands for any lines at all and
/// `...` at the end of a line for the rest of it.
fn matches(shown: &[&str], lines: &[&str]) -> bool {
    match (shown, lines) {
        ([], _) => lines.is_empty(),
        (["...", rest @ ..], _) => (0..=lines.len()).any(|skip| matches(rest, &lines[skip..])),
        ([first, rest @ ..], [line, more @ ..]) => {
            let is_start = |start: &str| line.starts_with(start);
            (first == line || first.strip_suffix("...").is_some_and(is_start))
                && matches(rest, more)
        }
        (_, []) => false,
    }
}

#[test]
fn a_shown_output_must_be_all_of_the_real_one() {
    assert!(matches(&["a", "...", "c ..."], &["a", "b", "b", "c d"]));
    assert!(!matches(&["a"], &["a", "b"]) && !matches(&["a"], &["ab"]) && !matches(&["a"], &[]));
}

/// Runs each `$ ` line of a page's `console` blocks, with any `> ` lines that carry it on. The
/// lines under it must be its output, from
/// both streams, and it must exit 0 unless its comment says `exit N`.
fn follow(page: &str) -> usize {
    let folder = Folder::new();
    let root = Path::new(ROOT);
    for name in ["examples/sample.in", "examples/solver.rs", "tests/data/toy_engine.rs"] {
        folder.write(name, fs::read(root.join(name)).unwrap());
    }
    fs::create_dir(folder.path("target")).unwrap();
    let text = fs::read_to_string(root.join(page)).unwrap();
    let blocks = text.split("```console").skip(1).map(|block| block.split("```").next().unwrap());
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    for step in &steps {
        let step = step.replace("\n> ", "\0");
        let mut lines = step.lines();
        let command = &lines.next().unwrap().replace('\0', "\n");
        let status = command.split_once("# exit ").map_or(0, |(_, status)| status.parse().unwrap());
        let output = folder.shell(&format!("exec 2>&1\n{command}")).exits(status).out;
        let real: Vec<_> = output.lines().map(str::trim_end).collect();
        assert!(matches(&lines.collect::<Vec<_>>(), &real), "{page}: {command} printed\n{output}");
    }
    steps.len()
}

#[test]
fn the_setters_page_works() {
    assert!(follow("docs/setters.md") >= 8);
}

#[test]
fn the_page_on_marking_works() {
    assert!(follow("docs/run.md") >= 3);
}

#[test]
fn the_contestants_page_works() {
    assert!(follow("docs/contestants.md") >= 5);
}

#[test]
fn the_examples_on_the_other_pages_work() {
    for page in
        ["README.md", "docs/input.md", "docs/records.md", "docs/engines.md", "docs/impartial.md"]
    {
        assert!(follow(page) >= 1);
    }
}
