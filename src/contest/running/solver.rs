//! The solvers that a command line names.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use walkdir::WalkDir;

use super::language::OwnCommands;
use super::project::{files_in, is_archive};
use super::script;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::files::folder::{has_extension, is_hidden};
use crate::files::source::shown;
use crate::sys::permissions::has_run_bit;

pub struct Solver {
    /// As the user gave it. It is not safe to print.
    pub name: String,
    /// Before building. It has at least one word.
    pub command: Vec<OsString>,
    /// Whether the first word is a folder or an archive that holds one program.
    pub is_project: bool,
    /// Whether it was found in a class folder, and so is someone else's.
    pub is_from_folder: bool,
}

/// An entry of a class folder that is not marked.
pub struct Skipped {
    /// It is not safe to print.
    pub name: String,
    pub reason: String,
}

impl Solver {
    /// One solver: a file, a folder or an archive, a quoted command, or the words of a command.
    pub fn of_words(words: &[OsString]) -> Fallible<Self> {
        let name = words.join(OsStr::new(" ")).to_string_lossy().into_owned();
        let solver = |command| Self {
            name: name.clone(),
            command,
            is_project: false,
            is_from_folder: false,
        };
        let [argument] = words else { return Ok(solver(words.to_vec())) };
        let path = Path::new(argument);
        let is_program_too = || {
            script::is_on_path(argument)
                && path.components().count() == 1
                && !argument.to_string_lossy().ends_with('/')
        };
        if path.is_file() || path.exists() && !is_program_too() {
            return Ok(Self::of_path(path));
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

    fn of_path(path: &Path) -> Self {
        // A bare name would be looked for on the PATH.
        let is_bare = path.components().count() == 1;
        let program = if is_bare { Path::new(".").join(path) } else { path.into() };
        Self {
            name: path.to_string_lossy().into_owned(),
            command: vec![program.into()],
            is_project: path.is_dir() || is_archive(path),
            is_from_folder: false,
        }
    }
}

/// The solvers for `run`, and whatever in their folders is not one.
#[derive(Default)]
pub struct Roster {
    pub solvers: Vec<Solver>,
    pub skipped: Vec<Skipped>,
}

impl Roster {
    /// Adds one solver, or all those of a class folder. A subfolder is one submission, unless
    /// `is_recursive` makes it part of the class.
    pub fn add(
        &mut self,
        argument: &OsString,
        own: OwnCommands<'_>,
        is_recursive: bool,
    ) -> Fallible {
        let folder = Path::new(argument);
        if !folder.is_dir() || folder.join("Cargo.toml").is_file() {
            self.solvers.push(Solver::of_words(std::slice::from_ref(argument))?);
            return Ok(());
        }
        let solvers_before = self.solvers.len();
        let depth = if is_recursive { usize::MAX } else { 1 };
        let mut walk =
            WalkDir::new(folder).min_depth(1).max_depth(depth).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let (path, reason) = match entry {
                Ok(entry) if is_hidden(entry.file_name().as_ref()) => {
                    if is_recursive && entry.file_type().is_dir() {
                        walk.skip_current_dir();
                    }
                    (entry.into_path(), Some("it is hidden".into()))
                }
                Ok(entry) if is_recursive && entry.file_type().is_dir() => continue,
                Ok(entry) => (entry.path().to_owned(), why_no_solver(entry.path(), own)),
                Err(error) => {
                    (error.path().unwrap_or(folder).to_owned(), Some(io_reason(error.into())))
                }
            };
            match reason {
                Some(reason) => {
                    self.skipped.push(Skipped { name: path.to_string_lossy().into_owned(), reason })
                }
                None => {
                    self.solvers.push(Solver { is_from_folder: true, ..Solver::of_path(&path) })
                }
            }
        }
        if self.solvers.len() == solvers_before {
            return Err(Diagnostic::error("the folder has no source file or executable")
                .within(shown(folder))
                .into());
        }
        Ok(())
    }
}

fn io_reason(error: std::io::Error) -> String {
    format!("it cannot be read: {}", crate::characters::printable(error.to_string()))
}

fn why_no_solver(path: &Path, own: OwnCommands<'_>) -> Option<String> {
    let is_program = |path: &Path| {
        own.recipe(path).is_some()
            || is_archive(path)
            || script::interpreter(path).is_some()
            || has_run_bit(path) && script::is_machine_code(path)
    };
    let reason = match path.metadata() {
        Err(error) => return Some(io_reason(error)),
        Ok(found) if found.is_dir() => match files_in(path) {
            Ok(files) if !files.iter().any(|file| is_program(file)) => {
                "it has no source file or executable"
            }
            // A folder that cannot be read gets that as its verdict.
            _ => return None,
        },
        Ok(found) if !found.is_file() => "it is not an ordinary file",
        Ok(_) if is_program(path) => return None,
        Ok(_) if script::is_machine_code(path) => "it is machine code without a run bit",
        Ok(_) if has_extension(path, &["h", "hh", "hpp"]) => "it is a header",
        Ok(_) if has_extension(path, &["7z", "rar"]) => "only zip and tar archives can be unpacked",
        Ok(_) => "it has no known language's extension, and no `#!` line",
    };
    Some(reason.into())
}
