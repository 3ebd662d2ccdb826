//! Tells a student's own files from those that tools generated or vendored, and copies them.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::tools::files::archive;
use crate::tools::files::names::{has_extension, is_hidden};
use crate::tools::system::permissions::{is_executable, make_executable};

/// Who made a folder.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FolderOrigin {
    Student,
    /// The program may need what is in it, so it is copied. It is never searched for an entry point.
    PackageManager,
    /// It is left out altogether.
    Tool,
}

/// The one rule for what is left out. `exists` says whether the submission has a path.
fn origin(folder: &Path, exists: &dyn Fn(&Path) -> bool) -> FolderOrigin {
    let name = folder.file_name().unwrap_or_default();
    let holds = |names: &[&str]| names.iter().any(|name| exists(&folder.join(name)));
    let is_beside = |names: &[&str]| names.iter().any(|name| exists(&folder.with_file_name(name)));
    let is_generated = match name.to_str().unwrap_or_default() {
        "node_modules" => return FolderOrigin::PackageManager,
        "vendor" if is_beside(&["go.mod", "Cargo.toml"]) => return FolderOrigin::PackageManager,
        "__pycache__" | "site-packages" | "CMakeFiles" => true,
        "bin" | "Scripts" | "lib" | "lib64" | "Lib" | "include" | "Include" | "share" => {
            is_beside(&["pyvenv.cfg", "conda-meta"])
        }
        "target" => is_beside(&["Cargo.toml", "pom.xml"]),
        "build" => is_beside(&["build.gradle", "build.gradle.kts"]),
        _ => false,
    };
    let is_cmakes = holds(&["CMakeCache.txt"]) && !holds(&["CMakeLists.txt"]);
    let is_marked = holds(&["CACHEDIR.TAG", "project.assets.json"]);
    if is_generated || is_cmakes || is_marked || is_hidden(name.as_ref()) {
        FolderOrigin::Tool
    } else {
        FolderOrigin::Student
    }
}

pub fn is_archive(path: &Path) -> bool {
    let is_compressed_tar =
        path.file_stem().is_some_and(|stem| has_extension(stem.as_ref(), &["tar"]));
    path.is_file() && (has_extension(path, &["zip", "kpp", "tar", "tgz"]) || is_compressed_tar)
}

/// The student's own files below a folder, shallowest first.
pub fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    walk(folder, FolderOrigin::Student)
}

fn walk(folder: &Path, last_wanted: FolderOrigin) -> io::Result<Vec<PathBuf>> {
    let is_wanted = |entry: &DirEntry| match entry.depth() {
        0 => true,
        _ if entry.file_type().is_dir() => origin(entry.path(), &Path::exists) <= last_wanted,
        _ => !is_hidden(entry.file_name().as_ref()),
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        files.extend(Some(entry?.into_path()).filter(|path| path.is_file()));
        if files.len() > SizeBudget::CLASS.files {
            return Err(SizeBudget::CLASS.error());
        }
    }
    files.sort_by_key(|path| path.components().count());
    Ok(files)
}

/// How much may be copied.
#[derive(Clone, Copy)]
pub struct SizeBudget {
    files: usize,
    bytes: u64,
}

impl SizeBudget {
    pub const SUBMISSION: Self = Self { files: 10_000, bytes: 256 << 20 };
    pub const CLASS: Self = Self { files: 200_000, bytes: 2 << 30 };

    fn error(self) -> io::Error {
        let Self { files, bytes } = self;
        io::Error::other(format!("it has more than {files} files or {} MiB", bytes >> 20))
    }
}

/// Copies folders and archives below one root.
pub struct Copier<'a> {
    root: &'a Path,
    room: SizeBudget,
    used: SizeBudget,
}

impl<'a> Copier<'a> {
    pub fn new(root: &'a Path, room: SizeBudget) -> io::Result<Self> {
        fs::create_dir_all(root)?;
        Ok(Self { root, room, used: SizeBudget { files: 0, bytes: 0 } })
    }

    /// Copies one submission, which is a folder or an archive.
    pub fn submission(&mut self, submission: &Path) -> io::Result<()> {
        if submission.is_file() {
            return self.whole_archive(submission, Path::new(""));
        }
        for path in walk(submission, FolderOrigin::PackageManager)? {
            let name = path.strip_prefix(submission).map_err(io::Error::other)?;
            // A course site keeps a student's archive in a folder of its own.
            if is_archive(&path) && name.iter().count() == 1 && !path.with_extension("").is_dir() {
                self.whole_archive(&path, name)?;
            } else {
                self.add(name, File::open(&path)?, is_executable(&path), &|name| {
                    submission.join(name).exists()
                })?;
            }
        }
        Ok(())
    }

    fn whole_archive(&mut self, path: &Path, folder: &Path) -> io::Result<()> {
        match self.archive(path, folder)?.unreadable.first() {
            Some((name, reason)) => {
                Err(io::Error::other(format!("{}: {reason}", folder.join(name).display())))
            }
            None => Ok(()),
        }
    }

    /// Unpacks an archive into `folder`, below the root.
    pub fn archive(&mut self, path: &Path, folder: &Path) -> io::Result<Unpacked> {
        let members = archive::list(path, |_| true);
        let members = members.ok_or(io::Error::other("it is not a zip or tar archive"))?;
        let paths = members.iter().flat_map(|(name, _)| name.ancestors());
        let paths = HashSet::<&Path>::from_iter(paths);
        let exists = |name: &Path| paths.contains(name);
        let mut unpacked = Unpacked::default();
        for (name, member) in &members {
            let origin = maker_of_file(name, &exists);
            match member {
                Err(reason) if name.as_os_str().is_empty() => {
                    return Err(io::Error::other(reason.clone()));
                }
                _ if origin == FolderOrigin::Tool => unpacked.left_out.push(name.clone()),
                Ok(member) => {
                    let exists = |name: &Path| name.strip_prefix(folder).is_ok_and(exists);
                    let contents = member.open()?;
                    match self.add(&folder.join(name), contents, member.is_executable, &exists) {
                        Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                            unpacked.unreadable.push((name.clone(), error.to_string()));
                        }
                        added => added?,
                    }
                }
                Err(reason) => unpacked.unreadable.push((name.clone(), reason.clone())),
            }
        }
        Ok(unpacked)
    }

    fn add(
        &mut self,
        name: &Path,
        contents: impl Read,
        is_executable: bool,
        exists: &dyn Fn(&Path) -> bool,
    ) -> io::Result<()> {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap_or(self.root))?;
        let mut bounded = contents.take(self.room.bytes + 1 - self.used.bytes);
        self.used.bytes += io::copy(&mut bounded, &mut File::create(&path)?)?;
        self.used.files += usize::from(maker_of_file(name, exists) == FolderOrigin::Student);
        if self.used.bytes > self.room.bytes || self.used.files > self.room.files {
            return Err(self.room.error());
        }
        if is_executable { make_executable(&path) } else { Ok(()) }
    }
}

/// The members of an archive that were not written.
#[derive(Default)]
pub struct Unpacked {
    pub left_out: Vec<PathBuf>,
    /// Each has the reason beside it.
    pub unreadable: Vec<(PathBuf, String)>,
}

fn maker_of_file(name: &Path, exists: &dyn Fn(&Path) -> bool) -> FolderOrigin {
    if name.file_name().is_some_and(|name| is_hidden(name.as_ref())) {
        return FolderOrigin::Tool;
    }
    let folders = name.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
    folders.map(|folder| origin(folder, exists)).max().unwrap_or(FolderOrigin::Student)
}
