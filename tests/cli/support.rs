use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

pub const TWIXT: &str = env!("CARGO_BIN_EXE_twixt");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const SAMPLE: &str = include_str!("../../examples/sample.in");
pub const SAMPLE_ANSWERS: &str = "no\nyes\nyes\n";
/// A game that is won.
pub const GOOD: &str = "4 5\n0 2 2 4 4 2 3 2 2 1\n";

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{:.2000}\n{:.2000}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.out == text,
            "printed {:.2000}\nexpected {text:.2000}\n{:.2000}",
            self.out,
            self.err
        );
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.out.contains(text) || self.err.contains(text),
            "no {text:?} in\n{:.3000}\n{:.2000}",
            self.out,
            self.err
        );
        self
    }

    /// One key of every JSON line, as text.
    pub fn column(&self, key: &str) -> Vec<String> {
        let cell = |value: &Value| value.as_str().map_or(value.to_string(), String::from);
        self.json().iter().map(|row| cell(&row[key])).collect()
    }

    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A scratch folder to run commands in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let names = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }

    /// `arguments` are split at spaces.
    pub fn twixt(&self, arguments: &str) -> Run {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        run_in(self.0.path(), TWIXT, arguments.split_whitespace(), input.as_ref())
    }

    /// Runs a script that stops at its first failure, with `twixt` on the path.
    pub fn shell(&self, script: &str) -> Run {
        stop_ignoring_interruptions();
        let script =
            format!("PATH='{}':$PATH\n{script}", Path::new(TWIXT).parent().unwrap().display());
        run_in(self.0.path(), "bash", ["-ec", &script], b"")
    }
}

/// A script that starts the tests with `&` makes them ignore these signals. Children would inherit that,
/// and a test that interrupts one would wait for ever. A signal with a handler starts afresh in a child.
fn stop_ignoring_interruptions() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        for &signal in signal_hook::consts::TERM_SIGNALS {
            let always = Arc::new(true.into());
            signal_hook::flag::register_conditional_default(signal, always).unwrap();
        }
    });
}

pub fn pipe(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    Folder::new().pipe(arguments, input)
}

pub fn run_in<'a>(
    folder: &Path,
    program: &str,
    arguments: impl IntoIterator<Item = &'a str>,
    input: &[u8],
) -> Run {
    let mut command = assert_cmd::Command::new(program);
    // The limit only turns a hang into a failure.
    command
        .current_dir(folder)
        .args(arguments)
        .env_remove("CLICOLOR_FORCE")
        .timeout(Duration::from_secs(300));
    let output = command.write_stdin(input).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap_or(-1), out, err }
}

pub fn data(folder: &str) -> PathBuf {
    Path::new(ROOT).join("tests/data").join(folder)
}

pub fn gzip(text: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn zstd(text: impl AsRef<[u8]>) -> Vec<u8> {
    zstd::encode_all(text.as_ref(), 1).unwrap()
}

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// The games of a plain suite, read without the library's reader.
pub fn games_of(suite: &str) -> Vec<twixt_judge::Game> {
    let mut numbers = suite.split_whitespace().map(|word| word.parse::<u16>().unwrap());
    let mut pair = || (numbers.next().unwrap(), numbers.next().unwrap());
    let next_game = || {
        let (size, count) = pair();
        let moves = Vec::from_iter((0..count).map(|_| pair()).map(|(x, y)| (x as u8, y as u8)));
        (size > 0).then(|| twixt_judge::Game::new(size as u8, moves))
    };
    std::iter::from_fn(next_game).collect()
}
