//! The inputs that a folder or an archive stands for.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::archive;
use super::names::{has_extension, is_hidden, is_metadata, output_name, shown, uncompressed_name};
use super::source::{Origin, Source};
use crate::common::diagnostic::{Diagnostic, counted, listed};
use crate::tools::system::file_id::FileId;

/// Archives, and kinds of compression that are not read. `b.in.bz2` is named as a test, and so must
/// not be passed over.
const UNREAD_EXTENSIONS: [&str; 10] =
    ["bz2", "xz", "lz", "lz4", "lzma", "br", "z", "zip", "7z", "rar"];
/// A file with a test's name and one of these extensions holds its answers or describes it.
const COMPANION_EXTENSIONS: [&str; 6] = ["ans", "out", "a", "txt", "desc", "yaml"];

/// Which files of a folder are inputs.
#[derive(Clone, Copy)]
pub struct FolderRule {
    pub is_input: fn(&Path) -> bool,
    /// The other judges' names, which count only where no file has the extension `in`.
    pub is_fallback: fn(&Path) -> bool,
    /// Both, for people to read.
    pub description: &'static str,
}

pub const SUITES: FolderRule = FolderRule {
    is_input: |path| match uncompressed_name(path) {
        name if name.extension().is_none() => name != path,
        name => has_extension(&name, &["in"]),
    },
    is_fallback: |path| {
        let name = uncompressed_name(path);
        let name = name.file_name().and_then(OsStr::to_str).unwrap_or("?");
        name.bytes().all(|byte| byte.is_ascii_digit())
            || name.starts_with("input") && name.ends_with(".txt")
            || has_extension(name.as_ref(), &["inp"])
    },
    description: "`NAME.in`, `NAME.inp`, `01` or `input01.txt`",
};

pub const RECORDS: FolderRule = FolderRule {
    is_input: |path| has_extension(&uncompressed_name(path), &["tsgf", "sgf", "t1", "txt", "json"]),
    is_fallback: |_| false,
    description: "`NAME.tsgf`, `NAME.sgf`, `NAME.T1`, `NAME.txt` or `NAME.json`",
};

pub const EVERY_FILE: FolderRule =
    FolderRule { is_input: |_| true, is_fallback: |_| false, description: "anything" };

impl FolderRule {
    pub fn is_candidate(self, path: &Path) -> bool {
        (self.is_input)(path) || (self.is_fallback)(path)
    }

    /// Sorts the files of `folder` into its inputs, in order, and warnings about the others.
    fn choose(self, folder: &Path, files: Listing, warnings: &mut Vec<Diagnostic>) -> Vec<Source> {
        let has_usual_names =
            files.iter().any(|(path, _)| has_extension(&uncompressed_name(path), &["in"]));
        let is_input =
            |path: &Path| (self.is_input)(path) || !has_usual_names && (self.is_fallback)(path);
        let (mut inputs, mut others) = (Vec::new(), Vec::new());
        for (path, origin) in files {
            let is_unread =
                || has_extension(&path, &UNREAD_EXTENSIONS) && is_input(&path.with_extension(""));
            match origin {
                Some(origin @ Origin::Refused(_)) => inputs.push(Source::new(path, origin)),
                Some(origin) if is_input(&path) => inputs.push(Source::new(path, origin)),
                None if is_input(&path) => warnings.push(skipped_special_file(&path)),
                _ if is_unread() => {
                    let reason = "it is named as an input, but only gzip and zstd are read here";
                    inputs.push(Source::new(path, Origin::Refused(reason.into())));
                }
                _ => others.push(path),
            }
        }
        warnings.extend(passed_over(folder, others, &inputs));
        // Damage to the folder itself comes after the inputs that could be saved.
        inputs.sort_by(|a, b| {
            let key = |path| (path == folder.as_os_str(), path);
            key(a.path().as_os_str()).cmp(&key(b.path().as_os_str()))
        });
        if inputs.is_empty() {
            let reason = format!("it is a folder with no file named like {}", self.description);
            inputs.push(Source::new(folder.into(), Origin::Refused(reason)));
        }
        inputs
    }
}

/// Files with their paths. One that is not to be opened, such as a FIFO, has no origin.
type Listing = Vec<(PathBuf, Option<Origin>)>;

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
        let may_be_archive = metadata.is_some_and(|file| file.is_file())
            && !has_extension(&uncompressed_name(path), &["in"]);
        if metadata.is_some_and(|file| file.is_dir()) {
            let is_recursive = is_recursive || path.join("problem.yaml").is_file();
            let depth = if is_recursive { usize::MAX } else { 1 };
            sources.extend(rule.choose(path, files(path, 1..=depth).collect(), &mut warnings));
            warnings.extend((!is_recursive).then(|| skipped_subfolders(path, rule)).flatten());
        } else if let Some(members) = may_be_archive.then(|| members(path, rule)).flatten() {
            sources.extend(rule.choose(path, members, &mut warnings));
        } else {
            sources.push(source);
        }
    }
    (sources, warnings)
}

/// One warning for those of a folder's `others` that do not belong to any of its `inputs`. Hidden
/// files do not count, and nor does what a problem package has outside its `data`.
pub fn passed_over(
    folder: &Path,
    mut others: Vec<PathBuf>,
    inputs: &[Source],
) -> Option<Diagnostic> {
    if others.is_empty() {
        return None;
    }
    let stem = |path: &Path| uncompressed_name(path).with_extension("");
    let names = inputs.iter().map(Source::path);
    let stems = HashSet::<PathBuf>::from_iter(
        names.flat_map(|input| [stem(input), stem(&output_name(input, "txt"))]),
    );
    let package = others.iter().find(|path| path.ends_with("problem.yaml"));
    let data = package.map(|settings| settings.with_file_name("data"));
    others.retain(|path| {
        let is_companion = has_extension(&uncompressed_name(path), &COMPANION_EXTENSIONS)
            && stems.contains(&stem(path));
        !is_companion
            && !is_hidden(path.file_name().unwrap_or_default().as_ref())
            && data.as_ref().is_none_or(|data| path.starts_with(data))
    });
    others.sort();
    let names = Vec::from_iter(others.iter().map(|path| shown(path)));
    let message = format!(
        "passed over {} that no input accounts for: {}",
        counted(names.len(), "file"),
        listed(&names, 5)
    );
    (!names.is_empty()).then(|| Diagnostic::warning(message).within(shown(folder)))
}

/// Opening a FIFO waits for a writer, so one is read only if the user has named it.
pub fn skipped_special_file(path: &Path) -> Diagnostic {
    Diagnostic::warning("skipped a FIFO, socket or device")
        .within(shown(path))
        .with_help(Some("it is read only if it is given by name"))
}

fn skipped_subfolders(folder: &Path, rule: FolderRule) -> Option<Diagnostic> {
    let mut entries = folder.read_dir().ok()?.flatten();
    entries.find(|entry| !entry.file_type().is_ok_and(|kind| kind.is_file()))?;
    let (skipped, _) = files(folder, 2..=usize::MAX)
        .find(|(path, origin)| matches!(origin, Some(Origin::File)) && rule.is_candidate(path))?;
    let message = format!("skipped the inputs in subfolders, such as {}", shown(&skipped));
    let help = Some("--recursive reads them too");
    Some(Diagnostic::warning(message).within(shown(folder)).with_help(help))
}

/// An archive's files, or `None` if it is no archive. Only those that may be inputs can be opened.
pub fn members(archive: &Path, rule: FolderRule) -> Option<Listing> {
    let mut listing = Vec::new();
    let is_wanted = |name: &Path| {
        let mut folders = name.parent().into_iter().flatten();
        let is_shown = !name.file_name().is_some_and(|file| is_metadata(file.as_ref()))
            && !folders.any(|folder| holds_no_tests(folder.as_ref()));
        if is_shown && !rule.is_candidate(name) {
            listing.push((archive.join(name), None));
        }
        is_shown && rule.is_candidate(name)
    };
    for (name, member) in archive::list(archive, is_wanted)? {
        let path = if name.as_os_str().is_empty() { archive.into() } else { archive.join(name) };
        listing.push((path, Some(member.map_or_else(Origin::Refused, Origin::Member))));
    }
    Some(listing)
}

/// The files at some depths below `folder`, and the folders that cannot be listed. A folder that
/// links lead to more than once is read only once.
fn files(
    folder: &Path,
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
        // A link that leads nowhere is listed too, and is refused when it is read.
        let is_special = entry.as_ref().is_ok_and(|entry| !entry.file_type().is_file());
        let origin = (!is_special).then_some(Origin::File);
        depths.contains(&depth).then(|| (path.into(), origin))
    })
}

/// A Kattis package has folders of inputs that test its validators, and not its solutions.
fn holds_no_tests(folder: &Path) -> bool {
    let kinds = ["invalid_input", "invalid_answer", "invalid_output", "valid_output"];
    is_hidden(folder)
        || folder.to_str().is_some_and(|name| kinds.contains(&name.trim_end_matches('s')))
}
