//! Turns a source file into a command, as a contest judge would.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::process::{RunError, Workspace};
use crate::sys::supervisor::{RunEnding, RunLimits};

const BUILD_LIMITS: RunLimits =
    RunLimits { time: Duration::from_secs(120), memory_bytes: None, output_bytes: 1 << 24 };

/// The extensions, the ways to build in the order that they are tried, and the way to start.
const LANGUAGES: [(&[&str], &[&str], &str); 5] = [
    (&["c"], &["gcc -O2 -o {program} {source} -lm"], "{program}"),
    (&["cpp", "cc", "cxx", "C"], &["g++ -O2 -std=gnu++20 -o {program} {source}"], "{program}"),
    (
        &["rs"],
        &[
            "rustc -O --edition 2021 --crate-name solver -o {program} {source}",
            "rustc -O --edition 2024 --crate-name solver -o {program} {source}",
        ],
        "{program}",
    ),
    (
        &["java"],
        &["javac -encoding UTF-8 -d {folder} {source}"],
        "java -Xss64m -cp {folder} {class}",
    ),
    (
        &["py"],
        &[
            r#"python3 -c 'import sys; compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec")' {source}"#,
        ],
        "python3 -B {source}",
    ),
];

/// The user's own commands, each with the extension that it is for.
#[derive(Clone, Copy)]
pub struct Languages<'a> {
    pub builds: &'a [(String, String)],
    pub starts: &'a [(String, String)],
}

/// The command that starts a solver, or the start of the messages that say why there is none.
pub type Built = Result<Vec<OsString>, Vec<u8>>;

impl<'a> Languages<'a> {
    /// The ways to build a file and the way to start it, if it is a source file.
    fn recipe(self, path: &Path) -> Option<(Vec<&'a str>, &'a str)> {
        let extension = path.extension()?.to_str().filter(|_| path.is_file())?;
        let own = |commands: &'a [(String, String)]| {
            commands.iter().rfind(|(key, _)| key == extension).map(|(_, command)| &**command)
        };
        let build = own(self.builds);
        let start = own(self.starts);
        let is_script =
            is_executable(path) && fs::read(path).is_ok_and(|text| text.starts_with(b"#!"));
        let known = LANGUAGES.iter().find(|language| language.0.contains(&extension) && !is_script);
        known.map(|language| language.2).or(build).or(start)?;
        // A default build, such as Python's check of the syntax, may not suit another way to start.
        let builds = known
            .filter(|language| start.is_none() || !language.2.contains("{source}"))
            .map_or(&[][..], |language| language.1);
        Some((
            build.map_or(builds.to_vec(), |build| vec![build]),
            start.or(known.map(|language| language.2)).unwrap_or("{program}"),
        ))
    }

    pub fn is_source(self, path: &Path) -> bool {
        self.recipe(path).is_some()
    }

    /// If `command` starts with a source file, builds that in a folder with this number.
    pub fn build(
        self,
        command: &[OsString],
        workspace: &Workspace,
        number: usize,
    ) -> Result<Built, RunError> {
        let Some((builds, start)) = self.recipe(command[0].as_ref()) else {
            return Ok(Ok(command.to_vec()));
        };
        let folder = workspace.path(&format!("build-{number}"));
        fs::create_dir(&folder).map_err(RunError::TemporaryFolder)?;
        let source = match compiler_input(command[0].as_ref(), &folder) {
            Ok(source) => source,
            Err(error) => return Ok(Err(error.to_string().into_bytes())),
        };
        let mut first_failure = None;
        for build in builds {
            let Some(messages) = compile(&fill_in(build, &source, &folder), workspace)? else {
                first_failure = None;
                break;
            };
            first_failure.get_or_insert(messages);
        }
        Ok(first_failure
            .map_or_else(|| Ok([&fill_in(start, &source, &folder), &command[1..]].concat()), Err))
    }
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// The compiler's messages, if it failed.
fn compile(command: &[OsString], workspace: &Workspace) -> Result<Option<Vec<u8>>, RunError> {
    Ok(match workspace.run(command, "/dev/null".as_ref(), BUILD_LIMITS) {
        Ok(run) if run.report.ending == RunEnding::Exited(0) => None,
        Ok(run) if run.report.ending == RunEnding::TimedOut => {
            Some(format!("the build took more than {:?}", BUILD_LIMITS.time).into())
        }
        Ok(run) if run.report.errors.start.is_empty() => {
            Some("the compiler failed, and gave no message".into())
        }
        Ok(run) => Some(run.report.errors.start),
        Err(missing @ RunError::CannotStart { .. }) => Some(missing.to_string().into()),
        Err(error) => return Err(error),
    })
}

/// The path to give the compiler. Java needs a file named after its public class, which a
/// submission seldom is, so it gets a copy.
fn compiler_input(source: &Path, folder: &Path) -> std::io::Result<PathBuf> {
    if source.extension() != Some("java".as_ref()) {
        // The dot keeps a name that starts with a dash from being taken for a flag.
        return Ok(Path::new(".").join(source));
    }
    let text = fs::read(source)?;
    let lossy = String::from_utf8_lossy(&text);
    let name_in = |line: &str| {
        let mut words =
            line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let modifiers = Vec::from_iter(words.by_ref().take_while(|&word| word != "class"));
        let is_public = modifiers.contains(&"public") && !modifiers.contains(&"static");
        words.next().filter(|_| is_public).map(String::from)
    };
    let mut statements = lossy
        .lines()
        .filter(|line| !line.trim_start().starts_with(['/', '*']))
        .flat_map(|line| line.split(';'));
    let copy = folder.join(statements.find_map(name_in).unwrap_or("Main".into()) + ".java");
    fs::write(&copy, &text).map(|()| copy)
}

/// Splits a template into words before it fills them in, so that no path needs quoting.
fn fill_in(template: &str, source: &Path, folder: &Path) -> Vec<OsString> {
    let value = |name: &str| match name {
        "source" => Some(source.into()),
        "folder" => Some(folder.into()),
        "program" => Some(folder.join("solver").into_os_string()),
        "class" => Some(main_class(folder, source.file_stem()).unwrap_or("Main".into()).into()),
        _ => None,
    };
    let fill = |word: String| {
        let mut parts = word.split('{');
        let mut filled = OsString::from(parts.next().unwrap_or_default());
        for part in parts {
            match part.split_once('}').and_then(|(name, rest)| Some((value(name)?, rest))) {
                Some((value, rest)) => filled.extend([&*value, rest.as_ref()]),
                None => filled.push(format!("{{{part}")),
            }
        }
        filled
    };
    shlex::split(template).unwrap_or_default().into_iter().map(fill).collect()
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
