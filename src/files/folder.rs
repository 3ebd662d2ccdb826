//! The inputs that a folder or an archive stands for.

use std::collections::HashSet;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::archive;
use super::source::{Origin, Source, shown};
use crate::diagnostic::Diagnostic;
use crate::sys::file_id::FileId;

/// Which files of a folder are inputs.
#[derive(Clone, Copy)]
pub struct FolderRule {
    pub extensions: &'static [&'static str],
    /// The names to look for where no file has one of the extensions.
    pub other_names: fn(&str) -> bool,
    /// Both, for people to read.
    pub description: &'static str,
}

pub const SUITES: FolderRule = FolderRule {
    extensions: &["in"],
    other_names: |name| {
        name.bytes().all(|byte| byte.is_ascii_digit())
            || name.starts_with("input") && name.ends_with(".txt")
    },
    description: "`NAME.in`, `01` or `input01.txt`",
};

pub const RECORDS: FolderRule = FolderRule {
    extensions: &["tsgf", "sgf", "t1", "txt", "json"],
    other_names: |_| false,
    description: "`NAME.tsgf`, `NAME.sgf`, `NAME.T1`, `NAME.txt` or `NAME.json`",
};

impl FolderRule {
    fn is_first_choice(self, path: &Path) -> bool {
        has_extension(&unpacked_name(path), self.extensions)
    }

    fn is_candidate(self, path: &Path) -> bool {
        let other_name = || unpacked_name(path).file_name()?.to_str().map(self.other_names);
        self.is_first_choice(path) || other_name() == Some(true)
    }

    /// Sorts the candidates found in `folder`, and keeps the better kind.
    fn choose(self, folder: &Path, mut found: Vec<(PathBuf, Origin)>) -> Vec<Source> {
        let is_refused = |origin: &Origin| matches!(origin, Origin::Refused(_));
        if found.iter().any(|(path, _)| self.is_first_choice(path)) {
            found.retain(|(path, origin)| self.is_first_choice(path) || is_refused(origin));
        }
        // Damage to the folder itself comes after the inputs that could be saved.
        found.sort_by(|(a, _), (b, _)| {
            let key = |path| (path == folder.as_os_str(), path);
            key(a.as_os_str()).cmp(&key(b.as_os_str()))
        });
        if found.is_empty() {
            let reason = format!("it is a folder with no file named like {}", self.description);
            found.push((folder.into(), Origin::Refused(reason)));
        }
        found.into_iter().map(|(path, origin)| Source::new(path, origin)).collect()
    }
}

/// The sources that a command line names, and warnings about subfolders that were left out.
/// No path at all means standard input. An archive is always searched to any depth.
pub fn expand(
    paths: &[PathBuf],
    rule: FolderRule,
    is_recursive: bool,
) -> (Vec<Source>, Vec<Diagnostic>) {
    let mut sources = Vec::new();
    let mut warnings = Vec::new();
    if paths.is_empty() {
        sources.push(Source::named("-".as_ref()));
    }
    for path in paths {
        let source = Source::named(path);
        let metadata = source.metadata().filter(|_| !source.is_stdin());
        let may_be_archive =
            metadata.is_some_and(|file| file.is_file()) && !rule.is_first_choice(path);
        let is_wanted = |name: &Path| {
            !name.iter().any(|part| is_metadata(part.as_ref())) && rule.is_candidate(name)
        };
        if metadata.is_some_and(|file| file.is_dir()) {
            let mut search = Search { rule, found: Vec::new(), visited: HashSet::new() };
            let subfolders = search.list(path);
            if is_recursive {
                let _ = search.descend(subfolders, false);
            } else if let Some(skipped) = first_input_below(rule, subfolders, search.visited) {
                let message =
                    format!("skipped the inputs in subfolders, such as {}", shown(&skipped));
                warnings.push(
                    Diagnostic::warning(message)
                        .within(&source)
                        .with_help(Some("--recursive reads them too")),
                );
            }
            sources.extend(rule.choose(path, search.found));
        } else if let Some(members) =
            may_be_archive.then(|| archive::list(path, is_wanted)).flatten()
        {
            let entry = |(name, member): (PathBuf, Result<_, _>)| {
                let whole =
                    if name.as_os_str().is_empty() { path.clone() } else { path.join(name) };
                (whole, member.map_or_else(Origin::Refused, Origin::Member))
            };
            sources.extend(rule.choose(path, members.into_iter().map(entry).collect()));
        } else {
            sources.push(source);
        }
    }
    (sources, warnings)
}

fn first_input_below(
    rule: FolderRule,
    folders: Vec<PathBuf>,
    visited: HashSet<FileId>,
) -> Option<PathBuf> {
    Search { rule, found: Vec::new(), visited }.descend(folders, true).break_value()
}

struct Search {
    rule: FolderRule,
    found: Vec<(PathBuf, Origin)>,
    /// Links can lead in a circle.
    visited: HashSet<FileId>,
}

impl Search {
    /// Notes the candidates directly in `folder`, and returns its subfolders.
    fn list(&mut self, folder: &Path) -> Vec<PathBuf> {
        let mut subfolders = Vec::new();
        if FileId::of(folder).is_some_and(|id| !self.visited.insert(id)) {
            return subfolders;
        }
        let listed = fs::read_dir(folder).and_then(|entries| {
            for entry in entries {
                let entry = entry?;
                let name = entry.file_name();
                let path = entry.path();
                let kind = entry.file_type()?;
                let is_folder = kind.is_dir() || kind.is_symlink() && path.is_dir();
                if is_metadata(name.as_ref())
                    || is_folder && name.as_encoded_bytes().starts_with(b".")
                {
                    continue;
                } else if is_folder {
                    subfolders.push(path);
                } else if self.rule.is_candidate(name.as_ref()) {
                    self.found.push((path, Origin::File));
                }
            }
            Ok(())
        });
        if let Err(error) = listed {
            let reason = format!("the folder cannot be listed: {error}");
            self.found.push((folder.into(), Origin::Refused(reason)));
        }
        subfolders.sort();
        subfolders
    }

    fn descend(&mut self, folders: Vec<PathBuf>, stops_at_first: bool) -> ControlFlow<PathBuf> {
        for folder in folders {
            let subfolders = self.list(&folder);
            if stops_at_first {
                let files =
                    self.found.drain(..).filter(|(_, origin)| matches!(origin, Origin::File));
                files
                    .map(|(path, _)| path)
                    .min()
                    .map_or(ControlFlow::Continue(()), ControlFlow::Break)?;
            }
            self.descend(subfolders, stops_at_first)?;
        }
        ControlFlow::Continue(())
    }
}

/// What a Mac adds to folders and archives.
fn is_metadata(name: &Path) -> bool {
    name == "__MACOSX" || name.as_os_str().as_encoded_bytes().starts_with(b"._")
}

/// `path` without a last `.gz` or `.zst`.
pub fn unpacked_name(path: &Path) -> PathBuf {
    if has_extension(path, &["gz", "zst", "zstd"]) {
        path.with_extension("")
    } else {
        path.to_owned()
    }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}
