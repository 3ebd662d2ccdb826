//! The inputs that a folder or an archive stands for.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::archive;
use super::names::{has_extension, is_hidden, is_metadata, shown, uncompressed_name};
use super::source::{Origin, Source};
use crate::common::diagnostic::Diagnostic;
use crate::tools::system::file_id::FileId;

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
            || has_extension(name.as_ref(), &["inp"])
    },
    description: "`NAME.in`, `NAME.inp`, `01` or `input01.txt`",
};

pub const RECORDS: FolderRule = FolderRule {
    extensions: &["tsgf", "sgf", "t1", "txt", "json"],
    other_names: |_| false,
    description: "`NAME.tsgf`, `NAME.sgf`, `NAME.T1`, `NAME.txt` or `NAME.json`",
};

impl FolderRule {
    fn is_first_choice(self, path: &Path) -> bool {
        has_extension(&uncompressed_name(path), self.extensions)
    }

    pub fn is_candidate(self, path: &Path) -> bool {
        let other_name = || uncompressed_name(path).file_name()?.to_str().map(self.other_names);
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

/// The sources that a command line names, and warnings about what was left out.
/// No path at all means standard input. An archive or a problem package is always searched
/// to any depth.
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
            let mut folders = name.parent().into_iter().flatten();
            let is_metadata = name.file_name().is_some_and(|file| is_metadata(file.as_ref()));
            !is_metadata
                && !folders.any(|folder| holds_no_tests(folder.as_ref()))
                && rule.is_candidate(name)
        };
        if metadata.is_some_and(|file| file.is_dir()) {
            let is_recursive = is_recursive || path.join("problem.yaml").is_file();
            let depth = if is_recursive { usize::MAX } else { 1 };
            let mut found = Vec::new();
            for (name, origin) in candidates(path, rule, 1..=depth) {
                match origin {
                    Some(origin) => found.push((name, origin)),
                    None => warnings.push(skipped_special_file(&name)),
                }
            }
            sources.extend(rule.choose(path, found));
            let is_file = |(_, origin): &(_, _)| matches!(origin, Some(Origin::File));
            let has_subfolders = || {
                let mut entries = path.read_dir().into_iter().flatten().flatten();
                entries.any(|entry| !entry.file_type().is_ok_and(|kind| kind.is_file()))
            };
            if !is_recursive
                && has_subfolders()
                && let Some((skipped, _)) = candidates(path, rule, 2..=usize::MAX).find(is_file)
            {
                let message =
                    format!("skipped the inputs in subfolders, such as {}", shown(&skipped));
                let help = Some("--recursive reads them too");
                warnings.push(Diagnostic::warning(message).within(&source).with_help(help));
            }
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

/// Opening a FIFO waits for a writer, so one is read only if the user has named it.
pub fn skipped_special_file(path: &Path) -> Diagnostic {
    Diagnostic::warning("skipped a FIFO, socket or device")
        .within(shown(path))
        .with_help(Some("it is read only if it is given by name"))
}

/// The files at some depths below `folder` whose names fit the rule, and the folders that cannot be
/// listed. A FIFO or a device has no origin. A folder that links lead to more than once is read only once.
fn candidates(
    folder: &Path,
    rule: FolderRule,
    depths: RangeInclusive<usize>,
) -> impl Iterator<Item = (PathBuf, Option<Origin>)> {
    let mut visited = HashSet::new();
    let is_wanted = move |entry: &DirEntry| {
        let name = entry.file_name();
        if !entry.file_type().is_dir() {
            return !is_metadata(name.as_ref());
        }

        (entry.depth() == 0 || !holds_no_tests(name.as_ref()))
            && FileId::of(entry.path()).is_none_or(|id| visited.insert(id))
    };
    // Only subfolders need an order here, which decides which of two links to one is read.
    let order = |entry: &DirEntry| entry.file_type().is_dir().then(|| entry.path().to_owned());
    let walk = WalkDir::new(folder).follow_links(true).max_depth(*depths.end()).sort_by_key(order);
    walk.into_iter().filter_entry(is_wanted).filter_map(move |entry| {
        let (path, depth) = match &entry {
            Ok(entry) if entry.file_type().is_dir() => return None,
            Ok(entry) => (entry.path(), entry.depth()),
            Err(error) if error.loop_ancestor().is_some() => return None,
            Err(error) => (error.path()?, error.depth()),
        };
        if let Err(error) = &entry
            && path.is_dir()
        {
            let reason = format!("the folder cannot be listed: {}", error.io_error()?);
            return Some((path.into(), Some(Origin::Refused(reason))));
        }
        // A link that leads nowhere is a candidate too, and is refused when it is read.
        let is_special = entry.as_ref().is_ok_and(|entry| !entry.file_type().is_file());
        let origin = (!is_special).then_some(Origin::File);
        (depths.contains(&depth) && rule.is_candidate(path)).then(|| (path.into(), origin))
    })
}

/// A Kattis package has folders of inputs that test its validators, and not its solutions.
fn holds_no_tests(folder: &Path) -> bool {
    let kinds = ["invalid_input", "invalid_answer", "invalid_output", "valid_output"];
    is_hidden(folder)
        || folder.to_str().is_some_and(|name| kinds.contains(&name.trim_end_matches('s')))
}
