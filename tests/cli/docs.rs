//! The walk-throughs, run as they are written.

#![cfg(unix)]

use std::fs;
use std::path::Path;

use crate::support::*;

/// Runs each `$ ` line of a page's `console` blocks. The lines under it must appear in its output,
/// and it must exit 0 unless its comment says `exit N`.
fn follow(page: &str) -> usize {
    let (folder, root) = (Folder::new(), Path::new(ROOT));
    for name in ["examples/sample.in", "examples/solver.rs"] {
        folder.write(name, fs::read(root.join(name)).unwrap());
    }
    let text = fs::read_to_string(root.join(page)).unwrap();
    let blocks = text.split("```console").skip(1).map(|block| block.split("```").next().unwrap());
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    for step in &steps {
        let mut lines = step.lines();
        let command = lines.next().unwrap();
        let status = command.split_once("# exit ").map_or(0, |(_, status)| status.parse().unwrap());
        lines.filter(|&line| line != "...").fold(folder.shell(command).exits(status), Run::says);
    }
    steps.len()
}

#[test]
fn the_setters_page_works() {
    assert!(follow("docs/setters.md") >= 8);
}

#[test]
fn the_contestants_page_works() {
    assert!(follow("docs/contestants.md") >= 5);
}

#[test]
fn the_examples_on_the_other_pages_work() {
    for page in ["docs/input.md", "docs/records.md", "docs/impartial.md"] {
        assert!(follow(page) >= 1);
    }
}
