//! Files that can be started as they are: machine code, and scripts with a `#!` line.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use crate::tools::files::names::shown;

/// How a file starts. Only an ordinary file is opened, since a pipe could wait for ever.
pub fn first_bytes(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    }
    start
}

/// Whether a file is in ELF or Mach-O.
pub fn is_machine_code(path: &Path) -> bool {
    matches!(first_bytes(path)[..], [0x7F, b'E', b'L', b'F', ..] | [0xCF, 0xFA, 0xED, 0xFE, ..])
}

/// The interpreter that a `#!` line names, and its one argument if it has one. The system would
/// take the CR of a CR LF for part of the name, which is why the line is read here.
pub fn interpreter(path: &Path) -> Option<Vec<OsString>> {
    let start = first_bytes(path);
    let line = start.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?.trim_ascii();
    // A Rust file may start with `#![attribute]`.
    if line.is_empty() || line.starts_with(b"[") {
        return None;
    }
    let words = line.splitn(2, u8::is_ascii_whitespace);
    Some(words.map(|word| OsString::from_vec(word.trim_ascii().to_vec())).collect())
}

/// Whether a program of this name can be started.
pub fn is_on_path(name: &OsString) -> bool {
    which::which(name).is_ok()
}

/// Says so if an interpreter, or the one that it asks `env` for, is not installed.
pub fn check_installed(interpreter: &[OsString]) -> Result<(), String> {
    let is_plain_name = |name: &OsString| {
        !name.to_string_lossy().contains([' ', '=']) && !name.to_string_lossy().starts_with('-')
    };
    let missing = match interpreter {
        [program, ..] if !is_on_path(program) => program,
        [env, name]
            if Path::new(env).ends_with("env") && is_plain_name(name) && !is_on_path(name) =>
        {
            name
        }
        _ => return Ok(()),
    };
    Err(format!("its `#!` line asks for `{}`, which is not installed", shown(missing.as_ref())))
}

/// Writes `launcher.py` to `folder`, and returns its path. It is set to run `script`, and to look
/// for modules in `modules`.
pub fn python_launcher(
    script: &Path,
    modules: &Path,
    has_own_folder: bool,
    folder: &Path,
) -> io::Result<PathBuf> {
    let mut target = OsString::from(has_own_folder.to_string());
    target.extend(["\0".as_ref(), modules.as_os_str(), "\0".as_ref(), script.as_os_str()]);
    fs::write(folder.join("launcher-target"), target.into_vec())?;
    let launcher = folder.join("launcher.py");
    fs::write(&launcher, include_str!("launcher.py")).map(|()| launcher)
}
