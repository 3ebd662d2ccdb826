//! Columns, and names that fit in them.

use std::collections::HashSet;
use std::io::Write;

use tabwriter::TabWriter;

use crate::common::characters::printable;

const NAME_WIDTH: usize = 32;

/// Lines up text whose cells are separated by tabs.
pub fn columns(text: &str) -> String {
    let mut writer = TabWriter::new(Vec::new()).minwidth(0);
    writer.write_all(text.as_bytes()).expect("memory takes any write");
    String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).into_owned()
}

/// The same text as a table in Markdown, whose first line is the header.
pub fn markdown(text: &str) -> String {
    let escaped = |cell: &str| {
        let escape = |next: char| {
            "\\`*_[]<>|&~#@$:!".contains(next).then_some('\\').into_iter().chain([next])
        };
        String::from_iter(cell.chars().flat_map(escape))
    };
    let row =
        |line: &str| format!("| {} |\n", Vec::from_iter(line.split('\t').map(escaped)).join(" | "));
    let mut rows = Vec::from_iter(text.lines().map(row));
    if let Some(header) = text.lines().next() {
        rows.insert(1, "| --- ".repeat(header.split('\t').count()) + "|\n");
    }
    rows.concat()
}

pub fn mebibytes(bytes: u64) -> String {
    format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
}

/// Names that are safe to print. If some are long, the folder that all share is dropped, and then
/// as much of each long one's middle as leaves different names different.
pub fn short_names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names = Vec::from_iter(names.map(|name| Vec::from_iter(printable(name).chars())));
    let Some(first) = names.first() else { return Vec::new() };
    let is_shared_folder = |&end: &usize| {
        first[end - 1] == '/' && names.iter().all(|name| name.starts_with(&first[..end]))
    };
    let has_long_name = names.iter().any(|name| name.len() > NAME_WIDTH);
    let shared = (1..first.len()).rfind(is_shared_folder).filter(|_| has_long_name).unwrap_or(0);
    let distinct = HashSet::<&Vec<char>>::from_iter(&names).len();
    let shortened =
        |width| Vec::from_iter(names.iter().map(|name| without_middle(&name[shared..], width)));
    let is_distinct = |short: &Vec<String>| HashSet::<&String>::from_iter(short).len() == distinct;
    (NAME_WIDTH..).step_by(4).map(shortened).find(is_distinct).expect("whole names are distinct")
}

fn without_middle(name: &[char], width: usize) -> String {
    if name.len() <= width {
        return name.iter().collect();
    }
    let end = width / 3;
    name[..width - 3 - end].iter().chain(&['.'; 3]).chain(&name[name.len() - end..]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_stay_different_wherever_they_differ() {
        let filler = "_assignsubmission_file_".repeat(2);
        for [before, after] in [["", &filler], [&filler, ""], [&filler, &filler]] {
            let names = ["1", "2"].map(|number| format!("class/{before}{number}{after}"));
            let short = short_names(names.iter().map(String::as_str));
            assert!(
                short[0].contains('1') && short[1].contains('2') && short[0].len() < names[0].len()
            );
        }
    }
}
