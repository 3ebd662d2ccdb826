//! Standard output, standard error and the exit status.

use std::fmt::{Display, Write as _};
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice};

use crate::common::diagnostic::Diagnostic;
use crate::tools::system::streams::duplicate;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exit(pub u8);

impl Exit {
    pub const SUCCESS: Self = Self(0);
    pub const FINDING: Self = Self(1);
    pub const FAULT: Self = Self(2);

    /// Reports a failure to print, for a command whose own finding must survive a closed pipe.
    pub fn of(printed: Result<(), impl Into<Failure>>) -> Self {
        printed.map_or_else(|failure| failure.into().report(), |()| Self::SUCCESS)
    }
}

/// What stops a command early.
pub enum Failure {
    /// Whoever reads the output has had enough, which is no fault.
    ClosedPipe,
    Fault(Box<Diagnostic>),
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Fault(Diagnostic::error(message).into())
    }

    pub fn report(self) -> Exit {
        match self {
            Self::ClosedPipe => Exit::SUCCESS,
            Self::Fault(diagnostic) => {
                report(&diagnostic);
                Exit::FAULT
            }
        }
    }
}

impl From<Box<Diagnostic>> for Failure {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        Self::Fault(diagnostic)
    }
}

/// For errors on standard output. Those on named files are diagnostics already.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::new(format!("cannot write the output: {error}")),
        }
    }
}

/// Standard output without the standard library's search for line ends. It must be flushed.
pub struct Output(BufWriter<File>);

impl Output {
    pub fn new() -> io::Result<Self> {
        Ok(Self(BufWriter::with_capacity(1 << 16, duplicate(io::stdout())?)))
    }

    /// Reports after everything printed so far, so that the two streams read in order.
    pub fn report<'a>(
        &mut self,
        diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    ) -> io::Result<()> {
        let text = rendered(diagnostics);
        if text.is_empty() {
            return Ok(());
        }
        let flushed = self.flush();
        write_to_stderr(&text);
        flushed
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Writes a line to standard error.
pub fn note(message: impl Display) {
    write_to_stderr(&format!("{message}\n"));
}

pub fn report(diagnostic: &Diagnostic) {
    write_to_stderr(&rendered([diagnostic]));
}

fn stderr_has_colour() -> bool {
    static CHOICE: LazyLock<ColorChoice> = LazyLock::new(|| AutoStream::choice(&io::stderr()));
    *CHOICE != ColorChoice::Never
}

fn rendered<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    let mut text = String::new();
    for diagnostic in diagnostics {
        let _ = match stderr_has_colour() {
            true => writeln!(text, "{diagnostic:#}"),
            false => writeln!(text, "{diagnostic}"),
        };
    }
    text
}

/// There is nowhere to report a failure to write.
fn write_to_stderr(text: &str) {
    let _ = match stderr_has_colour() {
        true => anstream::stderr().write_all(text.as_bytes()),
        false => io::stderr().write_all(text.as_bytes()),
    };
}

/// Writes to standard output exactly.
pub fn print(bytes: &[u8]) -> io::Result<()> {
    duplicate(io::stdout())?.write_all(bytes)
}

/// Writes to standard output, in colour if that is a terminal.
pub fn print_styled(text: &str) -> io::Result<()> {
    let mut stdout = anstream::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

/// Appends one line of JSON.
pub fn json_line(text: &mut Vec<u8>, row: &impl serde::Serialize) {
    serde_json::to_writer(&mut *text, row)
        .expect("rows have string keys, and memory takes any write");
    text.push(b'\n');
}

/// What to say when a solver passes some cases that were taken out of a suite, or is about to get them.
pub const WHOLE_SUITE_CONFIRMS: &str =
    "A bug may need the datasets that came before, so only the whole suite confirms a fix.";
