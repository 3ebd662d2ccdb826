//! Finds each input's output, when there is a folder or an archive of them.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;

use crate::tools::files::folder::FolderRule;
use crate::tools::files::names::{answer_path, unpacked_name};
use crate::tools::files::source::Source;

/// The first that exists is taken.
const EXTENSIONS: [&str; 4] = ["out", "ans", "a", "txt"];

pub const OUTPUTS: FolderRule = FolderRule {
    extensions: &EXTENSIONS,
    other_names: |_| false,
    description: "`NAME.out`, `NAME.ans`, `NAME.a` or `NAME.txt`",
};

/// The files that one path of the command line stands for.
pub struct FileGroup<'a> {
    pub root: &'a Path,
    pub files: &'a [Source],
}

impl FileGroup<'_> {
    /// The files by their names, without any ending for compression.
    fn by_name(&self) -> HashMap<OsString, Vec<&Source>> {
        let mut names = HashMap::<_, Vec<_>>::new();
        for file in self.files {
            names.entry(plain_name(file)).or_default().push(file);
        }
        names
    }

    fn subfolder<'s>(&self, file: &'s Source) -> &'s Path {
        let within = file.path().strip_prefix(self.root).ok();
        within.and_then(Path::parent).unwrap_or("".as_ref())
    }
}

fn plain_name(file: &Source) -> OsString {
    unpacked_name(file.path()).file_name().unwrap_or_default().to_owned()
}

/// `a.in` has `a.out` and its like, and `input01.txt` has `output01.txt` first.
fn output_names(input: &Source) -> Vec<OsString> {
    let name = plain_name(input);
    let numbered = name.to_str().and_then(|name| name.strip_prefix("input"));
    let numbered = numbered.map(|rest| format!("output{rest}").into());
    let usual = EXTENSIONS.map(|extension| answer_path(name.as_ref(), extension).into_os_string());
    numbered.into_iter().chain(usual).filter(|other| *other != name).collect()
}

/// For each input, the output with its name in the same subfolder. Archives often add a folder of
/// their own, so a name that occurs once on each side is paired wherever it lies.
pub fn pair<'a>(inputs: &FileGroup<'_>, outputs: &'a FileGroup<'_>) -> Vec<Option<&'a Source>> {
    let input_names = inputs.by_name();
    let output_files = outputs.by_name();
    let output_of = |input: &Source| {
        let is_unique = input_names[&plain_name(input)].len() == 1;
        output_names(input).iter().find_map(|name| match output_files.get(name)?[..] {
            [only] if is_unique => Some(only),
            ref several => several
                .iter()
                .copied()
                .find(|output| outputs.subfolder(output) == inputs.subfolder(input)),
        })
    };
    inputs.files.iter().map(output_of).collect()
}
