//! The arguments that other people's judges pass to a validator or a checker.
//!
//! They follow no grammar that clap knows, so they are taken out before it sees the rest.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::tools::checking::answers::Strictness;

const OWN_FLAGS: [&str; 4] = ["--exact", "--recursive", "--help", "-h"];
const OWN_OPTIONS: [&str; 3] = ["--protocol", "--problem", "--threads"];
const TESTLIB_OPTIONS: [&str; 6] = [
    "--testset",
    "--group",
    "--testOverviewLogFileName",
    "--testMarkupFileName",
    "--testCase",
    "--testCaseFileName",
];

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Protocol {
    /// testlib and Polygon
    Testlib,
    /// Kattis problemtools and DOMjudge
    Kattis,
}

/// What the judge's own arguments ask for.
#[derive(Default)]
pub struct ProtocolArguments {
    pub protocol: Option<Protocol>,
    pub strictness: Strictness,
    pub is_report_xml: bool,
    pub overview_log: Option<PathBuf>,
    pub markup: Option<PathBuf>,
}

impl ProtocolArguments {
    /// Removes them from a whole command line.
    pub fn extract(arguments: &mut Vec<OsString>) -> Self {
        let is_checker = arguments.get(1).is_some_and(|command| command == "check");
        let is_validator = arguments.get(1).is_some_and(|command| command == "validate");
        let protocol = protocol_in(arguments).filter(|_| is_checker || is_validator);
        let mut found = Self { protocol, ..Self::default() };
        let Some(protocol) = found.protocol else { return found };

        let mut rest = arguments.split_off(2).into_iter().peekable();
        let mut paths = 0;
        let mut follows_foreign_flag = false;
        while let Some(argument) = rest.next() {
            let word = &*argument.to_string_lossy();
            let name = word.split('=').next().unwrap_or(word);
            let is_flag = word.starts_with('-') && word != "-";
            let may_be_value = std::mem::take(&mut follows_foreign_flag);
            if OWN_FLAGS.contains(&word) || OWN_OPTIONS.contains(&name) {
                let value = rest.next_if(|_| OWN_OPTIONS.contains(&word));
                arguments.extend([argument].into_iter().chain(value));
                continue;
            }
            let is_path = match (protocol, is_checker) {
                (Protocol::Testlib, _)
                    if TESTLIB_OPTIONS.contains(&word) && rest.peek().is_some() =>
                {
                    found.note_option(word, rest.next());
                    continue;
                }
                // Whatever else is wrong with the line is left for clap to refuse.
                (Protocol::Testlib, true) => !word.eq_ignore_ascii_case("-appes") || paths != 4,
                (Protocol::Testlib, false) => {
                    TESTLIB_OPTIONS.contains(&word) || !is_flag && !may_be_value
                }
                (Protocol::Kattis, true) => !is_flag && paths < 3,
                (Protocol::Kattis, false) => !is_flag && !may_be_value && looks_like_path(word),
            };
            if is_path {
                paths += 1;
                arguments.push(argument);
            } else {
                found.note_flag(word);
                follows_foreign_flag = is_flag && name == word;
            }
        }
        found
    }

    fn note_option(&mut self, name: &str, value: Option<OsString>) {
        match name {
            "--testOverviewLogFileName" => self.overview_log = value.map(PathBuf::from),
            "--testMarkupFileName" => self.markup = value.map(PathBuf::from),
            _ => {}
        }
    }

    fn note_flag(&mut self, word: &str) {
        match word.trim_start_matches('-') {
            "case_sensitive" => self.strictness.case = true,
            "space_change_sensitive" => self.strictness.spacing = true,
            other => self.is_report_xml |= other.eq_ignore_ascii_case("appes"),
        }
    }
}

fn protocol_in(arguments: &[OsString]) -> Option<Protocol> {
    let name = arguments.iter().enumerate().find_map(|(index, argument)| {
        match argument.to_str()?.strip_prefix("--protocol")? {
            "" => arguments.get(index + 1)?.to_str(),
            joined => joined.strip_prefix('='),
        }
    });
    Protocol::from_str(name?, false).ok()
}

/// A Kattis package's flags may be bare words, such as `small` or `max_n=10`.
fn looks_like_path(word: &str) -> bool {
    word == "-"
        || word.ends_with(".in")
        || word.contains('/') && !word.contains('=')
        || Path::new(word).exists()
}
