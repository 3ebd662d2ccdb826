//! How a solver is started, once it has been built.

use std::ffi::OsString;
use std::path::PathBuf;

use super::template::Placeholders;
use crate::tools::running::executing::kept_errors::KeptErrors;

#[derive(Clone)]
pub enum StartCommand {
    Words(Vec<OsString>),
    /// A template is filled in for each test, because the limit on memory depends on the test.
    Template(String, Placeholders),
}

impl StartCommand {
    pub fn program(path: impl Into<PathBuf>) -> Self {
        Self::Words(vec![path.into().into()])
    }
}

/// What runs in a solver's process beside its own code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runtime {
    Plain,
    /// Java's virtual machine, which holds its heap to the limit by itself.
    Jvm,
    Sanitizer,
}

impl Runtime {
    /// The memory that it may use beyond the solver's own limit.
    pub fn own_bytes(self, memory_bytes: u64) -> u64 {
        match self {
            Self::Plain => 0,
            // This is for its code, its own tables and a stack.
            Self::Jvm => 256 << 20,
            // This is for its code and its quarantine of freed memory, and a shadow byte for every eight.
            Self::Sanitizer => (64 << 20) + memory_bytes / 8,
        }
    }
}

#[derive(Clone)]
pub struct Launch {
    pub start: StartCommand,
    /// The user's own words, which follow the command.
    pub arguments: Vec<OsString>,
    /// Whether each run gets a fresh scratch folder. A user's own command keeps the caller's.
    pub is_isolated: bool,
    pub runtime: Runtime,
    pub original_names: OriginalNames,
}

impl Launch {
    pub fn command(&self, memory_bytes: Option<u64>) -> Vec<OsString> {
        let start = match &self.start {
            StartCommand::Words(words) => words.clone(),
            StartCommand::Template(template, values) => values.fill_in(template, memory_bytes),
        };
        [start, self.arguments.clone()].concat()
    }
}

/// What compilers and runtimes call the copies of a student's files, with the student's own names.
#[derive(Clone, Default)]
pub struct OriginalNames(Vec<(String, String)>);

impl OriginalNames {
    pub fn add(&mut self, copy: impl ToString, original: impl ToString) {
        self.0.push((copy.to_string(), original.to_string()));
    }

    /// Puts the student's names in messages. The latest copy goes first, since it may be a copy
    /// of a copy.
    pub fn restore(&self, messages: &mut KeptErrors) {
        for (copy, original) in self.0.iter().rev() {
            messages.replace(copy, original);
        }
    }
}
