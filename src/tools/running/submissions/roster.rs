//! The solvers for `run`: single ones, and the entries of class folders and class archives.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::project::{HEADER_EXTENSIONS, Project};
use super::script;
use super::solver::Solver;
use super::submitted_files::{Copier, SizeBudget, Unpacked, files_in, is_archive};
use crate::common::characters::printable;
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::tools::files::names::{has_extension, is_hidden, shown};
use crate::tools::running::building::language::OwnCommands;
use crate::tools::running::executing::workspace::Workspace;
use crate::tools::system::permissions::is_executable;

/// An entry of a class that is not marked.
pub struct Skipped {
    /// It is not safe to print.
    pub name: String,
    pub reason: String,
}

pub struct Roster<'a> {
    pub workspace: &'a Workspace,
    pub own_commands: OwnCommands<'a>,
    /// Whether a subfolder is part of the class. Otherwise it is one submission.
    pub is_recursive: bool,
    pub is_confined: bool,
    pub solvers: Vec<Solver>,
    pub skipped: Vec<Skipped>,
}

impl Roster<'_> {
    /// Adds one solver, or all those of a class.
    pub fn add(&mut self, argument: &OsString) -> Fallible {
        let path = Path::new(argument);
        let solvers_before = self.solvers.len();
        if path.is_dir() && !path.join("Cargo.toml").is_file() {
            self.add_class(path, path);
        } else if !is_archive(path) || !self.add_class_archive(path) {
            self.solvers.push(Solver::of_words(std::slice::from_ref(argument), self.is_confined)?);
        }
        if self.solvers.len() == solvers_before {
            let error = Diagnostic::error("the folder has no source file or executable");
            return Err(error.within(shown(path)).into());
        }
        Ok(())
    }

    /// Adds the entries of `folder`, which the user knows as `name`.
    pub fn add_class(&mut self, folder: &Path, name: &Path) {
        let depth = if self.is_recursive { usize::MAX } else { 1 };
        let mut walk =
            WalkDir::new(folder).min_depth(1).max_depth(depth).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let (path, reason) = match entry {
                Ok(entry) if is_hidden(entry.file_name().as_ref()) => {
                    if self.is_recursive && entry.file_type().is_dir() {
                        walk.skip_current_dir();
                    }
                    (entry.into_path(), Some("it is hidden".into()))
                }
                Ok(entry) if self.is_recursive && entry.file_type().is_dir() => continue,
                Ok(entry) => {
                    (entry.path().to_owned(), why_no_solver(entry.path(), self.own_commands))
                }
                Err(error) => {
                    (error.path().unwrap_or(folder).to_owned(), Some(io_reason(error.into())))
                }
            };
            let name = name.join(path.strip_prefix(folder).unwrap_or(&path));
            match reason {
                Some(reason) => self.skip(&name, reason),
                None => {
                    let name = name.to_string_lossy().into_owned();
                    self.solvers.push(Solver { name, ..Solver::of_path(&path) });
                }
            }
        }
    }

    pub fn skip(&mut self, name: &Path, reason: String) {
        self.skipped.push(Skipped { name: name.to_string_lossy().into_owned(), reason });
    }

    /// Adds nothing and returns false unless the archive holds several submissions. One that cannot
    /// be unpacked is a single solver too, and gets the cause as its verdict.
    fn add_class_archive(&mut self, archive: &Path) -> bool {
        let root = self.workspace.path(&format!("class-{}", self.solvers.len()));
        let unpack = |mut copier: Copier<'_>| copier.archive(archive, Path::new(""));
        let Ok(Unpacked { left_out, unreadable }) =
            Copier::new(&root, SizeBudget::CLASS).and_then(unpack)
        else {
            return false;
        };
        let inner = past_wrappers(&root);
        let folder = root.join(&inner);
        let project = Project::read(folder.clone(), self.own_commands);
        if !self.is_recursive && !project.is_ok_and(|project| project.is_several_submissions()) {
            return false;
        }
        let entry_of = |member: &Path| {
            let above = if member.starts_with(&inner) { inner.iter().count() } else { 0 };
            PathBuf::from_iter(member.iter().take(above + 1))
        };
        // Part of a submission must never be marked as if it were the whole.
        let mut named = BTreeSet::new();
        for (member, reason) in &unreadable {
            let entry = entry_of(member);
            let _ = std::fs::remove_dir_all(root.join(&entry));
            let _ = std::fs::remove_file(root.join(&entry));
            if named.insert(entry.clone()) {
                let refusal = Some(format!("{}: {reason}", shown(member)));
                self.solvers.push(Solver { refusal, ..Solver::of_path(&archive.join(entry)) });
            }
        }
        for entry in left_out.iter().map(|member| entry_of(member)) {
            if !root.join(&entry).exists() && named.insert(entry.clone()) {
                self.skip(&archive.join(entry), "it is hidden, or a tool made it".into());
            }
        }
        self.add_class(&folder, &archive.join(inner));
        true
    }
}

/// The path from `root` through the folders that hold nothing but one folder.
pub fn past_wrappers(root: &Path) -> PathBuf {
    let mut inner = PathBuf::new();
    loop {
        let entries = Vec::from_iter(root.join(&inner).read_dir().into_iter().flatten().flatten());
        match &entries[..] {
            [only] if only.path().is_dir() => inner.push(only.file_name()),
            _ => return inner,
        }
    }
}

fn io_reason(error: std::io::Error) -> String {
    format!("it cannot be read: {}", printable(error.to_string()))
}

fn why_no_solver(path: &Path, own: OwnCommands<'_>) -> Option<String> {
    let is_program = |path: &Path| {
        own.recipe(path).is_some()
            || is_archive(path)
            || script::interpreter(path).is_some()
            || is_executable(path) && script::is_machine_code(path)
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
        Ok(_) if script::is_machine_code(path) => "it is machine code without an executable bit",
        Ok(_) if has_extension(path, &HEADER_EXTENSIONS) => "it is a header",
        Ok(_) if has_extension(path, &["7z", "rar"]) => "only zip and tar archives can be unpacked",
        Ok(_) => "it has no known language's extension, and no `#!` line",
    };
    Some(reason.into())
}
