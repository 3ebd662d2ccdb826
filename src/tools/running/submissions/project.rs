//! A submission of several files, and the rules that find its entry point.
//!
//! 1. What tools made is left out, and so are the project's own tests, unless nothing else is left.
//! 2. A candidate is a file that can start a program, and that no other file imports.
//! 3. A build file is used if every candidate lies in its folder or below.
//! 4. Among several candidates, `main` is taken if all the others lie in its folder or below.
//!
//! Anything else is refused, and the candidates are named.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::source_file::SourceFile;
use super::submitted_files::{Copier, SizeBudget, files_in, is_archive};
use super::{script, source_text};
use crate::common::diagnostic::listed;
use crate::tools::files::names::{has_extension, shown};
use crate::tools::running::building::language::{BuildRecipe, OwnCommands};
use crate::tools::system::permissions::{is_executable, make_executable};

pub const HEADER_EXTENSIONS: [&str; 3] = ["h", "hh", "hpp"];

#[derive(Clone, Copy)]
pub enum BuildTool {
    Cargo,
    Make,
}

const BUILD_FILES: [(&str, BuildTool); 4] = [
    ("Cargo.toml", BuildTool::Cargo),
    ("Makefile", BuildTool::Make),
    ("makefile", BuildTool::Make),
    ("GNUmakefile", BuildTool::Make),
];

/// A folder with one of these files is one project, however many programs it has.
const PROJECT_FILES: [&str; 6] =
    ["Cargo.toml", "go.mod", "pom.xml", "build.gradle", "CMakeLists.txt", "package.json"];

pub struct Project<'a> {
    root: PathBuf,
    /// The student's own files, shallowest first.
    files: Vec<PathBuf>,
    sources: Vec<SourceFile<'a>>,
    /// The files that may be the entry point.
    candidates: Vec<PathBuf>,
}

/// How a project becomes a program.
pub enum ProjectKind<'a> {
    /// The files to give the compiler, the entry point first.
    Sources(BuildRecipe<'a>, Vec<PathBuf>),
    /// `module` is the folder of `go.mod`.
    GoModule { entry: PathBuf, module: PathBuf },
    /// A script or machine code.
    Ready(PathBuf),
}

impl<'a> Project<'a> {
    /// Copies a folder or an archive to `root`, where its build can do no harm.
    pub fn copy(submission: &Path, root: PathBuf, own: OwnCommands<'a>) -> io::Result<Self> {
        Copier::new(&root, SizeBudget::SUBMISSION)?.submission(submission)?;
        for path in files_in(&root)? {
            let is_source = own.recipe(&path).is_some() || has_extension(&path, &HEADER_EXTENSIONS);
            if is_source && source_text::is_utf16(&path) {
                fs::write(&path, source_text::read(&path)?)?;
            }
        }
        Self::read(root, own)
    }

    pub fn read(root: PathBuf, own: OwnCommands<'a>) -> io::Result<Self> {
        let files = files_in(&root)?;
        let read = |path: &PathBuf| SourceFile::read(&root, path.strip_prefix(&root).ok()?, own);
        let mut sources = Vec::from_iter(files.iter().filter_map(read));
        // A module's declaration would hide its classes from the class path, and is not needed.
        sources.retain(|source| !source.name.ends_with("module-info.java"));
        if sources.iter().any(|source| source.can_start && !source.is_test()) {
            sources.retain(|source| !source.is_test());
        }
        let is_candidate = |source: &&SourceFile<'_>| {
            let is_imported = || sources.iter().any(|other| other.imports(source));
            sources.len() == 1 || source.can_start && !is_imported()
        };
        let candidates = match sources.is_empty() {
            true => files.iter().filter(|path| is_ready(path)).cloned().collect(),
            false => sources.iter().filter(is_candidate).map(|it| root.join(&it.name)).collect(),
        };
        Ok(Self { root, files, sources, candidates })
    }

    pub fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }

    /// The student's files again, with whatever a build has added.
    pub fn files_now(&self) -> io::Result<Vec<PathBuf>> {
        files_in(&self.root)
    }

    fn has_every_candidate_below(&self, file: &Path) -> bool {
        file.parent().is_some_and(|folder| self.candidates.iter().all(|it| it.starts_with(folder)))
    }

    pub fn build_file(&self) -> Option<(BuildTool, &Path)> {
        BUILD_FILES.into_iter().find_map(|(name, tool)| {
            let file = self.files.iter().find(|path| path.ends_with(name))?;
            // The Makefile that CMake writes works only on the machine that it was written on.
            let is_own = !file.with_file_name("CMakeCache.txt").exists();
            // A Cargo project may have scripts in other languages anywhere.
            let is_at_root = file.parent() == Some(&self.root);
            (is_own && (is_at_root || self.has_every_candidate_below(file)))
                .then_some((tool, &**file))
        })
    }

    /// The one program that a build has left among `files`, if it left any.
    pub fn built_program(&self, mut files: Vec<PathBuf>) -> Result<Option<PathBuf>, String> {
        files.retain(|path| {
            is_executable(path)
                && script::is_machine_code(path)
                && !has_extension(path, &["so", "dylib"])
        });
        if files.is_empty() { Ok(None) } else { self.only_entry(&files).map(Some) }
    }

    /// Finds the entry point, and with it the language.
    pub fn kind(&self) -> Result<ProjectKind<'a>, String> {
        let entry = self.only_entry(&self.candidates)?;
        let Some(source) = self.sources.iter().find(|it| it.name == self.relative(&entry)) else {
            make_executable(&entry).map_err(|error| error.to_string())?;
            return Ok(ProjectKind::Ready(entry));
        };
        let language = source.recipe.language;
        if has_extension(&entry, &["go"])
            && let Some(module) =
                source.name.ancestors().find(|it| self.root.join(it).join("go.mod").is_file())
        {
            return Ok(ProjectKind::GoModule { module: self.root.join(module), entry });
        }
        // A C file that another includes must not be compiled a second time.
        let is_part = |part: &&SourceFile<'_>| {
            std::ptr::eq(part.recipe.language, language)
                && language.takes_all_files
                && !part.can_start
                && part.name != source.name
                && !self.sources.iter().any(|other| other.imports(part))
        };
        let parts = self.sources.iter().filter(is_part).map(|part| self.root.join(&part.name));
        Ok(ProjectKind::Sources(source.recipe.clone(), [entry].into_iter().chain(parts).collect()))
    }

    fn only_entry(&self, candidates: &[PathBuf]) -> Result<PathBuf, String> {
        let is_main = |path: &&PathBuf| {
            path.file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
        };
        let is_above_the_others = |main: &Path| {
            main.parent().is_some_and(|folder| candidates.iter().all(|it| it.starts_with(folder)))
        };
        match (candidates, &Vec::from_iter(candidates.iter().filter(is_main))[..]) {
            ([], _) => Err("none of its files is the entry point of a program".into()),
            ([only], _) => Ok(only.clone()),
            (_, &[main]) if is_above_the_others(main) => Ok(main.clone()),
            _ => {
                let names = Vec::from_iter(candidates.iter().map(|it| shown(self.relative(it))));
                Err(format!("its entry point is ambiguous: it could be {}", listed(&names, 10)))
            }
        }
    }

    /// Whether the entries at the root are the work of several people. They are if two of them
    /// could each be marked alone, and no build file ties them together.
    pub fn is_several_submissions(&self) -> bool {
        let names = PROJECT_FILES.into_iter().chain(BUILD_FILES.map(|(name, _)| name));
        if names.into_iter().any(|name| self.root.join(name).is_file()) {
            return false;
        }
        let top = |path: &Path| self.relative(path).iter().next().map(PathBuf::from);
        let is_alone = |path: &&PathBuf| {
            let beside = |source: &SourceFile<'_>| top(&source.name) == top(path);
            is_archive(path)
                || self.candidates.contains(path)
                || is_ready(path)
                    && !self.sources.iter().any(|it| beside(it) || it.folder() == Path::new(""))
        };
        let mut submissions =
            BTreeSet::from_iter(self.files.iter().filter(is_alone).map(|it| top(it)));
        // A folder without an entry point is a broken submission, unless other files make use of it.
        let in_folders = self.sources.iter().filter(|source| source.folder() != Path::new(""));
        for folder in BTreeSet::from_iter(in_folders.map(|source| top(&source.name))) {
            let (inside, outside): (Vec<_>, Vec<_>) =
                self.sources.iter().partition(|source| top(&source.name) == folder);
            if !submissions.contains(&folder)
                && !outside.iter().any(|user| inside.iter().any(|used| user.mentions(used)))
            {
                submissions.insert(folder);
            }
        }
        submissions.len() > 1
    }
}

/// Whether a file can be started as it is.
fn is_ready(path: &Path) -> bool {
    script::is_machine_code(path) && !has_extension(path, &["o", "so", "dylib"])
        || script::interpreter(path).is_some()
}
