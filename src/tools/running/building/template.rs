//! Fills in a command such as `g++ -o {program} {source}`.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

/// The most that Java accepts for a thread's stack.
const MAX_STACK_KIB: u64 = 1 << 20;
/// The stack that contest judges give Java. With a far larger one, endless recursion in Java or
/// JavaScript would reach the limit on time or memory before the runtime reported it.
const RUNTIME_STACK_KIB: u64 = 64 << 10;

/// What the names in braces stand for.
#[derive(Clone)]
pub struct Placeholders {
    /// The entry point first.
    pub sources: Vec<PathBuf>,
    /// Where the entry point was before it was copied, and so where its headers are.
    pub source_folder: PathBuf,
    /// Where the compiler writes.
    pub folder: PathBuf,
    pub temporary_folder: PathBuf,
}

impl Placeholders {
    /// Splits a template into words before it fills them in, so that no path needs quoting.
    pub fn fill_in(&self, template: &str, memory_bytes: Option<u64>) -> Vec<OsString> {
        let mut command = Vec::new();
        for word in shlex::split(template).unwrap_or_default() {
            if word == "{source}" {
                command.extend(self.sources.iter().map(OsString::from));
            } else if memory_bytes.is_some() || !word.contains("{memory}") {
                command.push(self.fill_word(&word, memory_bytes));
            }
        }
        command
    }

    fn fill_word(&self, word: &str, memory_bytes: Option<u64>) -> OsString {
        let mut parts = word.split('{');
        let mut filled = OsString::from(parts.next().unwrap_or_default());
        for part in parts {
            let known = |(name, rest)| Some((self.value(name, memory_bytes)?, rest));
            match part.split_once('}').and_then(known) {
                Some((value, rest)) => filled.extend([&*value, OsStr::new(rest)]),
                None => filled.push(format!("{{{part}")),
            }
        }
        filled
    }

    fn value(&self, name: &str, memory_bytes: Option<u64>) -> Option<OsString> {
        let entry = &self.sources[0];
        let memory_kib = memory_bytes.unwrap_or(u64::MAX) >> 10;
        Some(match name {
            "source" => entry.into(),
            "source_folder" => self.source_folder.clone().into(),
            "folder" => self.folder.clone().into(),
            "temporary_folder" => self.temporary_folder.clone().into(),
            "program" => self.folder.join("solver").into(),
            "class" => main_class(&self.folder, entry.file_stem()).unwrap_or("Main".into()).into(),
            "memory" => (memory_bytes? >> 20).to_string().into(),
            "stack" => MAX_STACK_KIB.min(memory_kib).to_string().into(),
            "runtime_stack" => RUNTIME_STACK_KIB.min(memory_kib / 4).to_string().into(),
            _ => return None,
        })
    }
}

/// The compiled class that has a `main`, with its package. `preferred` wins if there are several.
fn main_class(folder: &Path, preferred: Option<&OsStr>) -> Option<String> {
    let mut paths = Vec::from_iter(fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()));
    paths.sort_by_key(|path| (path.file_stem() != preferred, path.clone()));
    paths.iter().find_map(|path| {
        let name = path.file_stem()?.to_str()?;
        if path.is_dir() {
            return Some(format!("{name}.{}", main_class(path, preferred)?));
        }
        // A class file holds each name after its length.
        let class = fs::read(path).ok().filter(|_| path.extension() == Some("class".as_ref()))?;
        memchr::memmem::find(&class, b"\0\x04main").map(|_| name.to_owned())
    })
}
