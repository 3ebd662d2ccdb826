//! The shape of `src`, as docs/architecture.md describes it.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The folders in the page's table, from the top.
fn documented_folders() -> Vec<String> {
    let page = fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| `src/`")).skip(2);
    let rows = table.take_while(|line| line.starts_with('|'));
    rows.map(|row| row.split('`').nth(1).unwrap().trim_end_matches('/').to_owned()).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path())
}

fn source_files(folder: &Path) -> Vec<PathBuf> {
    let expand = |path: PathBuf| if path.is_dir() { source_files(&path) } else { vec![path] };
    entries(folder)
        .flat_map(expand)
        .filter(|path| path.extension() == Some("rs".as_ref()))
        .collect()
}

/// The modules that `crate::` leads to in a file, apart from its comments and its tests.
fn imported_modules(text: &str) -> Vec<&str> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = lines.flat_map(|line| line.split("crate::").skip(1));
    paths.map(|path| path.split(|next: char| !next.is_alphanumeric()).next().unwrap()).collect()
}

#[test]
fn the_table_has_every_folder_and_no_other() {
    let folders = entries(&Path::new(ROOT).join("src")).filter(|path| path.is_dir());
    let mut found =
        Vec::from_iter(folders.map(|path| path.file_name().unwrap().to_str().unwrap().to_owned()));
    let mut documented = documented_folders();
    found.sort();
    documented.sort();
    assert_eq!(found, documented);
}

/// A path through the crate's root, such as `crate::Board`, would hide the folder, and fails too.
#[test]
fn a_folder_imports_only_from_those_above_it() {
    assert_eq!(imported_modules("use crate::a::b;\n// crate::c\ncrate::D::new()"), ["a", "D"]);
    let folders = documented_folders();
    for (place, folder) in folders.iter().enumerate() {
        let path = Path::new(ROOT).join("src").join(folder);
        let mut files = source_files(&path);
        files.extend(Some(path.with_extension("rs")).filter(|beside| beside.exists()));
        for file in files.iter().filter(|file| !file.ends_with("tests.rs")) {
            let text = fs::read_to_string(file).unwrap();
            assert!(!text.contains("super::super::super"), "{}", file.display());
            for module in imported_modules(&text) {
                let is_allowed = folders[..=place].iter().any(|above| above == module);
                assert!(is_allowed, "{} imports `crate::{module}`", file.display());
            }
        }
    }
}
