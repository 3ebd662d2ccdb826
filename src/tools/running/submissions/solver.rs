//! A solver, as a command line names it.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::expectation::Expectation;
use super::script;
use super::submitted_files::is_archive;
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::tools::files::names::shown;

#[derive(Clone)]
pub struct Solver {
    /// As the user gave it. It is not safe to print.
    pub name: String,
    /// Before building. It has at least one word.
    pub command: Vec<OsString>,
    /// Whether the first word is a folder or an archive that holds one program.
    pub is_project: bool,
    /// Whether it is a file or a folder that was named alone, and so runs in a scratch folder.
    pub is_submission: bool,
    /// Why it cannot be built, if that is known already.
    pub refusal: Option<String>,
    /// For a package's submission, what its folder asks of it.
    pub expectation: Option<Expectation>,
}

impl Solver {
    /// One solver: a file, a folder or an archive, a quoted command, or the words of a command.
    /// Without `is_confined`, an executable is the user's own command.
    pub fn of_words(words: &[OsString], is_confined: bool) -> Fallible<Self> {
        let name = words.join(OsStr::new(" ")).to_string_lossy().into_owned();
        let solver = |command| Self {
            name: name.clone(),
            command,
            is_project: false,
            is_submission: false,
            refusal: None,
            expectation: None,
        };
        let [argument] = words else { return Ok(solver(words.to_vec())) };
        let path = Path::new(argument);
        let is_program_too = || {
            script::is_on_path(argument)
                && path.components().count() == 1
                && !argument.to_string_lossy().ends_with('/')
        };
        if path.is_file() || path.exists() && !is_program_too() {
            let named = Self::of_path(path);
            return Ok(Self { is_submission: is_confined || named.is_project, ..named });
        }
        let Some(words) = shlex::split(&name).filter(|words| !words.is_empty()) else {
            return Err(Diagnostic::error("the command is empty, or has an unclosed quote")
                .within(shown(path))
                .into());
        };
        if name.contains(['|', ';', '&', '<', '>', '$', '`']) || words[0].contains('=') {
            return Ok(solver(vec!["sh".into(), "-c".into(), argument.into()]));
        }
        Ok(solver(words.into_iter().map(OsString::from).collect()))
    }

    pub fn of_path(path: &Path) -> Self {
        // A bare name would be looked for on the PATH.
        let is_bare = path.components().count() == 1;
        let program = if is_bare { Path::new(".").join(path) } else { path.into() };
        Self {
            name: path.to_string_lossy().into_owned(),
            command: vec![program.into()],
            is_project: path.is_dir() || is_archive(path),
            is_submission: true,
            refusal: None,
            expectation: None,
        }
    }
}
