//! What the name of a file says, and which names belong together.

use std::path::{Path, PathBuf};

use crate::common::characters::printable;

/// The extensions of answer files: Kattis's, most other judges', and Polygon's.
const ANSWER_EXTENSIONS: [&str; 3] = ["ans", "out", "a"];
const COMPRESSED_EXTENSIONS: [&str; 3] = ["gz", "zst", "zstd"];

/// A path that is safe to print.
pub fn shown(path: &Path) -> String {
    printable(&*path.to_string_lossy())
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// `path` without a last `.gz` or `.zst`.
pub fn uncompressed_name(path: &Path) -> PathBuf {
    if has_extension(path, &COMPRESSED_EXTENSIONS) {
        path.with_extension("")
    } else {
        path.to_owned()
    }
}

fn extended(path: &Path, extension: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{extension}"));
    name.into()
}

/// `NAME.in`, `NAME.txt` and their compressed forms lose those endings; other names keep theirs.
pub fn answer_path(input: &Path, extension: &str) -> PathBuf {
    match uncompressed_name(input) {
        name if has_extension(&name, &["in", "txt"]) => name.with_extension(extension),
        name => extended(&name, extension),
    }
}

/// As [`answer_path`], except that `input01.txt` has `output01.txt`.
pub fn output_name(input: &Path, extension: &str) -> PathBuf {
    let name = answer_path(input, extension);
    let number = name.file_name().and_then(|name| name.to_str()?.strip_prefix("input"));
    match number.filter(|_| name == uncompressed_name(input)) {
        Some(number) => name.with_file_name(format!("output{number}")),
        None => name,
    }
}

/// A file's name as plain text, and with each kind of compression.
pub fn forms_of(path: &Path) -> Vec<PathBuf> {
    let plain = uncompressed_name(path);
    let compressed = COMPRESSED_EXTENSIONS.map(|extension| extended(&plain, extension));
    [plain].into_iter().chain(compressed).collect()
}

/// Every name that would be taken for the answers to `input`.
pub fn answer_paths(input: &Path) -> Vec<PathBuf> {
    ANSWER_EXTENSIONS
        .iter()
        .flat_map(|extension| forms_of(&answer_path(input, extension)))
        .collect()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where symbolic links lead, even if no file is there yet. It gives up where Linux does.
pub fn past_links(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default()
}

/// Whether a file or a folder of this name is one that people do not see.
pub fn is_hidden(name: &Path) -> bool {
    is_metadata(name) || name.as_os_str().as_encoded_bytes().starts_with(b".")
}

/// What a Mac adds to folders and archives.
pub fn is_metadata(name: &Path) -> bool {
    name.as_os_str() == "__MACOSX" || name.as_os_str().as_encoded_bytes().starts_with(b"._")
}
