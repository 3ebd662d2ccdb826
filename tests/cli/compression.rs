//! Compressed suites, as `gen` writes them and as they are read.

use crate::support::*;

const GENERATE: &str = "twixt gen --seed 1 --shape planted --count 12000";

fn size(folder: &Folder, name: &str) -> f64 {
    folder.path(name).metadata().unwrap().len() as f64
}

#[test]
fn gzip_is_about_as_small_as_that_of_gzip_itself() {
    let folder = Folder::new();
    folder.shell(&format!("{GENERATE} --out a.in.gz; gzip -dc a.in.gz | gzip -1 > b.gz")).exits(0);
    assert!(size(&folder, "a.in.gz") < 1.05 * size(&folder, "b.gz"));
}
