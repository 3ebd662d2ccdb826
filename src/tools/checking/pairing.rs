//! Finds each input's outputs, when there is a folder or an archive of them.
//!
//! 1. An output lies at its input's relative path or, if the input's name is unique, at the top.
//! 2. A top folder that holds the whole of an archive does not count.
//! 3. If any input has an output with some extension, every input must have one.
//!
//! So with the inputs `a.in` and `g/b.in`, the outputs `a.out`, `b.out` and `g/b.ans` are all
//! marked, `a.ans` is missing, and `old/a.out` is ignored.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::tools::files::archive;
use crate::tools::files::folder::{self, FolderRule, skipped_special_file};
use crate::tools::files::names::{answer_path, shown, uncompressed_name};
use crate::tools::files::source::Source;

const EXTENSIONS: [&str; 4] = ["out", "ans", "a", "txt"];

const OUTPUTS: FolderRule = FolderRule {
    extensions: &EXTENSIONS,
    other_names: |_| false,
    description: "`NAME.out`, `NAME.ans`, `NAME.a` or `NAME.txt`",
};

/// An input, and an output that is to be marked against it.
pub struct Pair {
    /// An index into the inputs.
    pub input: usize,
    /// An index into [`Pairing::outputs`], or the path at which an output is missing.
    pub output: Result<usize, PathBuf>,
}

pub struct Pairing {
    pub outputs: Vec<Source>,
    /// In the order of the inputs, each of which has at least one.
    pub pairs: Vec<Pair>,
    /// What the pairs cover, such as `out/*.out`. There is one for each extension in use.
    pub patterns: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

impl Pairing {
    /// `inputs` are the files that `input_root` stands for. The result is `None` if `output_root`
    /// is neither a folder nor an archive.
    pub fn new(input_root: &Path, inputs: &[Source], output_root: &Path) -> Fallible<Option<Self>> {
        let names = relative_names(input_root, inputs);
        let mut warnings = Vec::new();
        let (outputs, top) = if output_root.is_dir() {
            (files_beside(&names, output_root, &mut warnings)?, output_root.to_owned())
        } else if let Some(top) = archive::top_folder(output_root) {
            (members(output_root)?, top)
        } else {
            return Ok(None);
        };
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, output) in outputs.iter().enumerate() {
            by_name.entry(lookup_name(output.path())).or_default().push(index);
        }
        let mut inputs_named = HashMap::<_, usize>::new();
        for name in &names {
            *inputs_named.entry(at_top(&answer_path(name, "out"))).or_default() += 1;
        }
        let outputs_of = |input: &Path, extension| {
            let Some(name) = output_name(input, extension) else { return Vec::new() };
            // An archive's only top folder may also be the subfolder that all the inputs are in.
            let mut places = BTreeSet::from([top.join(&name), output_root.join(&name)]);
            if inputs_named[&at_top(&answer_path(input, "out"))] == 1 {
                places.insert(top.join(at_top(&name)));
            }
            Vec::from_iter(places.iter().filter_map(|place| by_name.get(place)).flatten().copied())
        };

        let is_in_use =
            |extension: &_| names.iter().any(|name| !outputs_of(name, *extension).is_empty());
        let mut extensions = Vec::from_iter(EXTENSIONS.into_iter().filter(is_in_use));
        if extensions.is_empty() {
            extensions.push(EXTENSIONS[0]);
        }
        let mut pairs = Vec::new();
        for (input, name) in names.iter().enumerate() {
            for &extension in &extensions {
                let found = outputs_of(name, extension);
                if found.is_empty() {
                    let missing = output_name(name, extension).unwrap_or_else(|| name.clone());
                    pairs.push(Pair { input, output: Err(top.join(missing)) });
                }
                pairs.extend(found.into_iter().map(|output| Pair { input, output: Ok(output) }));
            }
        }
        let is_flat = names.iter().all(|name| at_top(name) == *name);
        let stars = if is_flat { "*" } else { "**/*" };
        let pattern = |extension| shown(&top.join(format!("{stars}.{extension}")));
        Ok(Some(Self {
            outputs,
            pairs,
            patterns: extensions.iter().map(pattern).collect(),
            warnings,
        }))
    }
}

/// The inputs' paths from their root, without any ending for compression.
fn relative_names(root: &Path, inputs: &[Source]) -> Vec<PathBuf> {
    let top = archive::top_folder(root).unwrap_or_else(|| root.to_owned());
    let name = |input: &Source| match input.path().strip_prefix(&top) {
        Ok(name) if name.file_name().is_some() => uncompressed_name(name),
        _ => uncompressed_name(&at_top(input.path())),
    };
    inputs.iter().map(name).collect()
}

fn at_top(path: &Path) -> PathBuf {
    path.file_name().unwrap_or_default().into()
}

/// `a.in` has `a.out`, and `input01.txt` has `output01.txt`. No file is its own output.
fn output_name(input: &Path, extension: &str) -> Option<PathBuf> {
    let name = answer_path(input, extension);
    if name != lookup_name(input) {
        return Some(name);
    }
    let number = name.file_name()?.to_str()?.strip_prefix("input")?;
    Some(name.with_file_name(format!("output{number}")))
}

/// The name under which an output is looked for: `1.OUT.gz` is found as `1.out`.
fn lookup_name(path: &Path) -> PathBuf {
    let name = uncompressed_name(path);
    name.with_extension(name.extension().unwrap_or_default().to_ascii_lowercase())
}

/// The possible outputs at the top of `root`, and in the subfolders that the inputs' names have.
fn files_beside(
    names: &[PathBuf],
    root: &Path,
    warnings: &mut Vec<Diagnostic>,
) -> Fallible<Vec<Source>> {
    let subfolders = names.iter().filter_map(|name| name.parent()).chain(["".as_ref()]);
    let mut files = Vec::new();
    for folder in BTreeSet::from_iter(subfolders.map(|subfolder| root.join(subfolder))) {
        let list = |entries| -> io::Result<Vec<std::fs::DirEntry>> { Result::from_iter(entries) };
        let mut entries = match folder.read_dir().and_then(list) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                continue;
            }
            entries => {
                entries.map_err(|error| Diagnostic::unreadable(error).within(shown(&folder)))?
            }
        };
        entries.sort_by_cached_key(|entry| entry.file_name());
        for path in
            entries.iter().map(|entry| entry.path()).filter(|path| OUTPUTS.is_candidate(path))
        {
            match path.metadata() {
                Ok(found) if found.is_dir() => {}
                Ok(found) if !found.is_file() => warnings.push(skipped_special_file(&path)),
                _ => files.push(Source::named(&path)),
            }
        }
    }
    Ok(files)
}

/// The possible outputs in an archive. A damaged one may have lost some, and is refused.
fn members(archive: &Path) -> Fallible<Vec<Source>> {
    let (members, _) = folder::expand(&[archive.to_owned()], OUTPUTS, true);
    match members.iter().find(|member| member.path() == archive).map(Source::bytes) {
        Some(Err(error)) => Err(Diagnostic::unreadable(error).within(shown(archive)).into()),
        _ => Ok(members),
    }
}
