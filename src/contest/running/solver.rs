//! The solvers that a command line names.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;

use super::build::{Languages, is_executable};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::files::source::shown;

pub struct Solver {
    /// As the user gave it. It is not safe to print.
    pub name: String,
    /// Before building. It has at least one word.
    pub command: Vec<OsString>,
}

impl Solver {
    /// An argument is a file, a folder of source files and executables, or a command.
    pub fn find(
        argument: &OsStr,
        languages: Languages<'_>,
        is_recursive: bool,
    ) -> Fallible<Vec<Self>> {
        let path = Path::new(argument);
        let name = argument.to_string_lossy().into_owned();
        let refuse = |message: String| Box::new(Diagnostic::error(message).within(shown(path)));
        if path.is_dir() {
            let mut solvers = Vec::new();
            Self::search(path, languages, is_recursive, &mut solvers)
                .map_err(|error| refuse(format!("cannot list the folder: {error}")))?;
            return if solvers.is_empty() {
                Err(refuse("the folder has no source file or executable".into()))
            } else {
                Ok(solvers)
            };
        } else if path.exists() {
            return Ok(vec![Self::of_file(path)]);
        }
        let words = shlex::split(&name).filter(|words| !words.is_empty());
        let words =
            words.ok_or_else(|| refuse("the command is empty, or has an unclosed quote".into()))?;
        let needs_shell =
            name.contains(['|', ';', '&', '<', '>', '$', '`']) || words[0].contains('=');
        let command = if needs_shell {
            vec!["sh".into(), "-c".into(), argument.into()]
        } else {
            words.into_iter().map(OsString::from).collect()
        };
        Ok(vec![Self { name, command }])
    }

    fn of_file(path: &Path) -> Self {
        // A bare name would be looked for on the PATH.
        let is_bare = path.components().count() == 1;
        let program = if is_bare { Path::new(".").join(path) } else { path.into() };
        Self { name: path.to_string_lossy().into_owned(), command: vec![program.into()] }
    }

    fn search(
        folder: &Path,
        languages: Languages<'_>,
        is_recursive: bool,
        found: &mut Vec<Self>,
    ) -> io::Result<()> {
        let mut entries = folder.read_dir()?.collect::<Result<Vec<_>, _>>()?;
        entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        entries.sort_by_key(|entry| entry.file_name());
        for entry in entries {
            let path = entry.path();
            if is_recursive && entry.file_type()?.is_dir() {
                Self::search(&path, languages, is_recursive, found)?;
            } else if languages.is_source(&path) || is_executable(&path) {
                found.push(Self::of_file(&path));
            }
        }
        Ok(())
    }
}
