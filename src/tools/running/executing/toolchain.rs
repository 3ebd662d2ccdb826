//! Finds the real program behind a version manager's shim.
//!
//! A shim, such as those of pyenv, mise and asdf, chooses a version by the user's home folder and
//! working folder. A build or a solver has neither, so each toolchain is asked once, beforehand.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::common::lock::lock;

const PYTHON: &str = r#""$0" -c 'import sys; print(sys.executable)'"#;
const JAVA: &str = r"java -XshowSettings:properties -version 2>&1 | sed -n 's|^ *java.home = \(.*\)|\1/bin/java|p'";

/// Each row has a shell script that prints the path of a program, and the programs that need that one.
/// It is the first of them, whose name the script has as `$0`.
const QUESTIONS: [(&str, &[&str]); 8] = [
    (PYTHON, &["python3"]),
    (PYTHON, &["python"]),
    (PYTHON, &["python2"]),
    (PYTHON, &["pypy3"]),
    ("node -p process.execPath", &["node"]),
    (r#"echo "$(rustc --print sysroot)/bin/rustc""#, &["rustc", "cargo"]),
    (r#"echo "$(go env GOROOT)/bin/go""#, &["go"]),
    (JAVA, &["java", "javac", "kotlinc"]),
];

/// Runs a command in the user's own environment, and returns what it printed.
pub type Ask<'a> = &'a dyn Fn(&[OsString]) -> Option<String>;

#[derive(Default)]
pub struct Toolchains {
    /// For each program that has been asked about, its real path if it is a shim.
    real_paths: Mutex<HashMap<&'static str, Option<PathBuf>>>,
}

impl Toolchains {
    /// Puts the real program in place of a shim at the start of `command`, or just after `env`.
    /// Returns a `PATH` on which that program finds the rest of its toolchain.
    pub fn bypass_shim(&self, command: &mut [OsString], ask: Ask<'_>) -> Option<OsString> {
        let word = command.get_mut(usize::from(Path::new(&command[0]).ends_with("env")))?;
        let (script, names) =
            QUESTIONS.into_iter().find(|(_, names)| names.iter().any(|name| word == name))?;
        let find = || {
            let real =
                PathBuf::from(ask(&["sh", "-c", script, names[0]].map(OsString::from))?.trim_end());
            let on_path = which::which(names[0]).ok()?;
            let is_shim =
                real.is_absolute() && real.canonicalize().ok()? != on_path.canonicalize().ok()?;
            is_shim.then_some(real)
        };
        let real = lock(&self.real_paths).entry(names[0]).or_insert_with(find).clone()?;
        let folder = real.parent()?;
        let program = if word == OsStr::new(names[0]) { real.clone() } else { folder.join(&*word) };
        if program.is_file() {
            *word = program.into();
        }
        let path = std::env::var_os("PATH")?;
        std::env::join_paths([folder.to_owned()].into_iter().chain(std::env::split_paths(&path)))
            .ok()
    }
}
