//! Finds each input's outputs, when there is a folder or an archive of them.
//!
//! 1. An output lies at its input's relative path or, if the input's name is unique, at the top.
//! 2. A top folder that holds the whole of an archive does not count.
//! 3. If any input has an output with some extension, every input must have one.
//!
//! So with the inputs `a.in` and `g/b.in`, the outputs `a.out`, `b.out` and `g/b.ans` are all
//! marked, `a.ans` is missing, and `c.out` is named as passed over.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::tools::files::archive;
use crate::tools::files::folder::{self, FolderRule, passed_over, skipped_special_file};
use crate::tools::files::names::{
    answer_path, has_extension, output_name, shown, uncompressed_name,
};
use crate::tools::files::source::{Origin, Source};
use crate::tools::system::file_id::FileId;

const EXTENSIONS: [&str; 4] = ["out", "ans", "a", "txt"];

const OUTPUTS: FolderRule = FolderRule {
    is_input: |path| has_extension(&uncompressed_name(path), &EXTENSIONS),
    is_fallback: |_| false,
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
        let (mut outputs, top) = if output_root.is_dir() {
            (files_beside(&names, output_root, &mut warnings)?, output_root.to_owned())
        } else if let Some(top) = archive::top_folder(output_root) {
            (members(output_root)?, top)
        } else {
            return Ok(None);
        };
        outputs.sort_by(|a, b| a.path().cmp(b.path()));
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, output) in outputs.iter().enumerate() {
            by_name.entry(lookup_name(output.path())).or_default().push(index);
        }
        let mut inputs_named = HashMap::<_, usize>::new();
        for name in &names {
            *inputs_named.entry(at_top(&answer_path(name, "out"))).or_default() += 1;
        }
        let outputs_of = |input: &Path, extension| {
            let name = output_name(input, extension);
            // No file is its own output.
            if name == lookup_name(input) {
                return Vec::new();
            }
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
                    let missing = output_name(name, extension);
                    pairs.push(Pair { input, output: Err(top.join(missing)) });
                }
                pairs.extend(found.into_iter().map(|output| Pair { input, output: Ok(output) }));
            }
        }
        if FileId::of(input_root) != FileId::of(output_root) {
            let paired = HashSet::<usize>::from_iter(
                pairs.iter().filter_map(|pair| pair.output.clone().ok()),
            );
            let unpaired = (0..outputs.len()).filter(|index| !paired.contains(index));
            let mut others = Vec::from_iter(unpaired.map(|index| outputs[index].path().to_owned()));
            // OUTPUT may be a copy of the tests, with the outputs beside them.
            let copies = Vec::from_iter(names.iter().map(|name| Source::named(&top.join(name))));
            let is_copy = HashSet::<&Path>::from_iter(copies.iter().map(Source::path));
            others.retain(|path| !is_copy.contains(&*uncompressed_name(path)));
            warnings.extend(passed_over(output_root, others, &copies));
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

/// The name under which an output is looked for: `1.OUT.gz` is found as `1.out`.
fn lookup_name(path: &Path) -> PathBuf {
    let name = uncompressed_name(path);
    name.with_extension(name.extension().unwrap_or_default().to_ascii_lowercase())
}

/// The files at the top of `root`, and in the subfolders that the inputs' names have.
fn files_beside(
    names: &[PathBuf],
    root: &Path,
    warnings: &mut Vec<Diagnostic>,
) -> Fallible<Vec<Source>> {
    let subfolders = names.iter().filter_map(|name| name.parent()).chain(["".as_ref()]);
    let mut files = Vec::new();
    for folder in BTreeSet::from_iter(subfolders.map(|subfolder| root.join(subfolder))) {
        let list = |entries| -> io::Result<Vec<std::fs::DirEntry>> { Result::from_iter(entries) };
        let entries = match folder.read_dir().and_then(list) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                continue;
            }
            entries => {
                entries.map_err(|error| Diagnostic::unreadable(error).within(shown(&folder)))?
            }
        };
        for path in entries.iter().map(|entry| entry.path()) {
            match path.metadata() {
                Ok(found) if found.is_dir() => {}
                Ok(found) if !found.is_file() && OUTPUTS.is_candidate(&path) => {
                    warnings.push(skipped_special_file(&path))
                }
                _ => files.push(Source::named(&path)),
            }
        }
    }
    Ok(files)
}

/// The files of an archive. A damaged one may have lost some, and is refused.
fn members(archive: &Path) -> Fallible<Vec<Source>> {
    let source = |(path, origin)| match origin {
        Some(Origin::Refused(reason)) if path == archive => {
            Err(Diagnostic::unreadable(io::Error::other(reason)).within(shown(archive)).into())
        }
        // A member without an origin is no output, and is never opened.
        origin => Ok(Source::new(path, origin.unwrap_or(Origin::File))),
    };
    folder::members(archive, OUTPUTS).into_iter().flatten().map(source).collect()
}
