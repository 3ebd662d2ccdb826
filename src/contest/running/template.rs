//! Fills in a command such as `g++ -o {program} {source}`.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

/// The most that Java accepts for a thread's stack.
const MAX_STACK_KIB: u64 = 1 << 20;

/// What the names in braces stand for.
pub struct Placeholders<'a> {
    /// The entry point first.
    pub sources: &'a [PathBuf],
    pub folder: &'a Path,
    pub memory_bytes: Option<u64>,
}

impl Placeholders<'_> {
    /// Splits a template into words before it fills them in, so that no path needs quoting.
    pub fn fill_in(&self, template: &str) -> Vec<OsString> {
        let mut command = Vec::new();
        for word in shlex::split(template).unwrap_or_default() {
            if word == "{source}" {
                command.extend(self.sources.iter().map(OsString::from));
            } else if self.memory_bytes.is_some() || !word.contains("{memory}") {
                command.push(self.fill_word(&word));
            }
        }
        command
    }

    fn fill_word(&self, word: &str) -> OsString {
        let mut parts = word.split('{');
        let mut filled = OsString::from(parts.next().unwrap_or_default());
        for part in parts {
            match part.split_once('}').and_then(|(name, rest)| Some((self.value(name)?, rest))) {
                Some((value, rest)) => filled.extend([&*value, rest.as_ref()]),
                None => filled.push(format!("{{{part}")),
            }
        }
        filled
    }

    fn value(&self, name: &str) -> Option<OsString> {
        let entry = &self.sources[0];
        Some(match name {
            "source" => entry.into(),
            "folder" => self.folder.into(),
            "program" => self.folder.join("solver").into(),
            "class" => main_class(self.folder, entry.file_stem()).unwrap_or("Main".into()).into(),
            "memory" => (self.memory_bytes? >> 20).to_string().into(),
            "stack" => self
                .memory_bytes
                .map_or(MAX_STACK_KIB, |bytes| MAX_STACK_KIB.min(bytes >> 10))
                .to_string()
                .into(),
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
