//! A submission of several files: a folder or an archive.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::language::{BuildRecipe, OwnCommands};
use super::{script, source_text};
use crate::diagnostic::listed;
use crate::files::archive;
use crate::files::folder::{has_extension, is_hidden};
use crate::files::source::shown;
use crate::sys::permissions::{has_run_bit, set_run_bits};

const MAX_FILES: usize = 10_000;
const MAX_BYTES: u64 = 256 << 20;

pub fn is_archive(path: &Path) -> bool {
    let is_packed_tar = path.file_stem().is_some_and(|stem| has_extension(stem.as_ref(), &["tar"]));
    path.is_file() && (has_extension(path, &["zip", "tar", "tgz"]) || is_packed_tar)
}

/// The files below a folder, shallowest first, without hidden ones or what Cargo has built.
pub fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_wanted = |entry: &DirEntry| {
        let is_built =
            entry.file_name() == "target" && entry.path().with_file_name("Cargo.toml").exists();
        entry.depth() == 0 || !is_hidden(entry.file_name().as_ref()) && !is_built
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        files.extend(Some(entry?.into_path()).filter(|path| path.is_file()));
        if files.len() > MAX_FILES {
            return Err(io::Error::other(format!("it has more than {MAX_FILES} files")));
        }
    }
    files.sort_by_key(|path| path.components().count());
    Ok(files)
}

/// A copy of a submission in the workspace, where its build can do no harm.
pub struct Project {
    root: PathBuf,
    files: Vec<PathBuf>,
    bytes: u64,
}

/// How a project becomes a program.
pub enum ProjectKind<'a> {
    /// The files to give the compiler, the entry point first.
    Sources(BuildRecipe<'a>, Vec<PathBuf>),
    /// A script or machine code.
    Ready(PathBuf),
}

impl Project {
    pub fn copy(submission: &Path, root: PathBuf) -> io::Result<Self> {
        let mut project = Self { root, files: Vec::new(), bytes: 0 };
        if submission.is_file() {
            project.unpack(submission, Path::new(""))?;
        } else {
            for path in files_in(submission)? {
                let name = path.strip_prefix(submission).map_err(io::Error::other)?;
                // A course site keeps a student's archive in a folder of its own.
                if is_archive(&path)
                    && name.components().count() == 1
                    && !path.with_extension("").is_dir()
                {
                    project.unpack(&path, name)?;
                } else {
                    project.add(name, File::open(&path)?)?;
                }
            }
        }
        project.files.sort_by_key(|path| path.components().count());
        Ok(project)
    }

    fn unpack(&mut self, path: &Path, folder: &Path) -> io::Result<()> {
        let members = archive::list(path, |name| !name.iter().any(|part| is_hidden(part.as_ref())));
        for (name, member) in members.ok_or(io::Error::other("it is not a zip or tar archive"))? {
            let member = member.map_err(|reason| {
                io::Error::other(format!("{}: {reason}", shown(&path.join(&name))))
            })?;
            self.add(&folder.join(name), member.open()?)?;
        }
        Ok(())
    }

    fn add(&mut self, name: &Path, contents: impl Read) -> io::Result<()> {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
        self.bytes +=
            io::copy(&mut contents.take(MAX_BYTES + 1 - self.bytes), &mut File::create(&path)?)?;
        self.files.push(path);
        if self.bytes > MAX_BYTES || self.files.len() > MAX_FILES {
            let limits = format!("it has more than {MAX_FILES} files or {} MiB", MAX_BYTES >> 20);
            return Err(io::Error::other(limits));
        }
        Ok(())
    }

    /// The folder of the shallowest file with one of these names.
    pub fn folder_with(&self, names: &[&str]) -> Option<&Path> {
        self.files.iter().find(|path| names.iter().any(|name| path.ends_with(name)))?.parent()
    }

    /// The one program that a build has left among `files`, if it left any.
    pub fn built_program(&self, mut files: Vec<PathBuf>) -> Result<Option<PathBuf>, String> {
        files.retain(|path| {
            has_run_bit(path)
                && script::is_machine_code(path)
                && !has_extension(path, &["so", "dylib"])
        });
        if files.is_empty() { Ok(None) } else { self.only_entry(files).map(Some) }
    }

    /// Finds the entry point, and with it the language.
    pub fn kind<'a>(&self, own: OwnCommands<'a>) -> Result<ProjectKind<'a>, String> {
        let read = |path: &PathBuf| {
            Some(SourceFile {
                path: path.clone(),
                recipe: own.recipe(path)?,
                text: source_text::read(path).ok()?,
            })
        };
        let sources = Vec::from_iter(self.files.iter().filter_map(read));
        if sources.is_empty() {
            let is_ready = |path: &&PathBuf| {
                script::is_machine_code(path) || script::interpreter(path).is_some()
            };
            let program = self.only_entry(self.files.iter().filter(is_ready).cloned().collect())?;
            set_run_bits(&program).map_err(|error| error.to_string())?;
            return Ok(ProjectKind::Ready(program));
        }
        let is_entry = |source: &&SourceFile<'_>| sources.len() == 1 || source.is_entry(&sources);
        let entries =
            Vec::from_iter(sources.iter().filter(is_entry).map(|source| source.path.clone()));
        let entry = self.only_entry(entries.clone())?;
        let recipe = own.recipe(&entry).expect("it is one of the sources");
        let is_part = |source: &&SourceFile<'_>| {
            let is_same_language = std::ptr::eq(source.recipe.language, recipe.language);
            is_same_language
                && recipe.language.takes_all_files
                && !entries.contains(&source.path)
                && !source.is_included(&sources)
        };
        let parts = sources.iter().filter(is_part).map(|source| source.path.clone());
        let files = [entry].into_iter().chain(parts).collect();
        Ok(ProjectKind::Sources(recipe, files))
    }

    /// Of several candidates, one that is named `main` is taken, as judges take it.
    fn only_entry(&self, candidates: Vec<PathBuf>) -> Result<PathBuf, String> {
        let is_main = |path: &&PathBuf| {
            path.file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
        };
        match (&candidates[..], &Vec::from_iter(candidates.iter().filter(is_main))[..]) {
            ([], _) => Err("none of its files is the entry point of a program".into()),
            ([only], _) | (_, &[only]) => Ok(only.clone()),
            _ => {
                let name = |path: &PathBuf| shown(path.strip_prefix(&self.root).unwrap_or(path));
                let names = Vec::from_iter(candidates.iter().map(name));
                Err(format!("its entry point is ambiguous: it could be {}", listed(&names, 10)))
            }
        }
    }
}

struct SourceFile<'a> {
    path: PathBuf,
    recipe: BuildRecipe<'a>,
    text: String,
}

impl SourceFile<'_> {
    fn is_entry(&self, all: &[Self]) -> bool {
        let marks = self.recipe.language.entry_marks;
        if marks.is_empty() {
            return !self.path.ends_with("__init__.py")
                && !self.is_named_after(&["import", "require"], all);
        }
        let tokens = source_text::tokens(&self.text);
        tokens
            .windows(2)
            .any(|pair| marks.iter().any(|mark| mark.strip_suffix(pair[1]) == Some(pair[0])))
    }

    /// A C file that another includes must not be compiled a second time.
    fn is_included(&self, all: &[Self]) -> bool {
        let name = format!("{}\"", self.path.file_name().unwrap_or_default().to_string_lossy());
        all.iter()
            .flat_map(|other| other.text.lines())
            .any(|line| line.contains("#include") && line.contains(&name))
    }

    /// Whether a line of another file has one of `keywords` and this file's name.
    fn is_named_after(&self, keywords: &[&str], all: &[Self]) -> bool {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let others = all.iter().filter(|other| other.path != self.path);
        others.flat_map(|other| other.text.lines()).any(|line| {
            let mut words = line
                .split(|character: char| !character.is_alphanumeric() && !"_-".contains(character));
            keywords.iter().any(|keyword| line.contains(keyword)) && words.any(|word| word == stem)
        })
    }
}
