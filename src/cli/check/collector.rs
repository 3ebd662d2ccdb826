//! Where the findings of `check` go: its lines, its JSON rows and its saved suite.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use crate::cli::console::{Exit, Failure, Output, WHOLE_SUITE_CONFIRMS, json_line, note, report};
use crate::cli::options::OutputFormat;
use crate::common::diagnostic::Fallible;
use crate::tools::checking::check::{CheckResult, Disagreement};
use crate::tools::checking::saved_suite::SavedSuite;
use crate::tools::files::Destinations;
use crate::tools::files::source::Source;
use crate::tools::problems::{ProblemTools, Words};

#[derive(Serialize)]
struct WrongRow<'a> {
    file: String,
    dataset: u64,
    expected: &'a str,
    found: Option<&'a str>,
    output: Option<String>,
}

/// A failure to print or to save does not stop the marking, whose exit status still matters.
pub struct Collector {
    words: Words,
    format: OutputFormat,
    output: io::Result<Output>,
    suite: Fallible<Option<SavedSuite<'static>>>,
    destinations: Destinations,
}

impl Collector {
    pub fn new(
        problem: &'static ProblemTools,
        format: OutputFormat,
        save: Option<&Path>,
        mut destinations: Destinations,
    ) -> Fallible<Self> {
        let file = save.map(|path| destinations.create(path)).transpose()?;
        Ok(Self {
            words: problem.words,
            format,
            output: Output::new(),
            suite: Ok(file.map(|file| SavedSuite::new(problem, file))),
            destinations,
        })
    }

    pub fn add(
        &mut self,
        input: &Source,
        output: Option<&Source>,
        Disagreement { number, expected, found, case }: Disagreement,
    ) {
        if let (Ok(Some(suite)), Some(case)) = (&mut self.suite, case)
            && let Err(fault) = suite.add(&case, expected)
        {
            self.suite = Err(fault);
        }
        if self.format == OutputFormat::Jsonl {
            let row = WrongRow {
                file: input.name(),
                output: output.map(Source::name),
                dataset: number,
                expected: self.words.of(expected),
                found: found.map(|found| self.words.of(found)),
            };
            let mut line = Vec::new();
            json_line(&mut line, &row);
            self.print(|output| output.write_all(&line));
        }
    }

    /// Faults, and everything that would be out of place among JSON rows, go to standard error.
    pub fn say(&mut self, mark: CheckResult, details: &str) {
        let heading = mark.heading();
        if self.format == OutputFormat::Jsonl || mark == CheckResult::JuryFault {
            self.print(Output::flush);
            note(format_args!("{heading} {details}"));
        } else {
            self.print(|output| writeln!(output, "{heading} {details}"));
        }
    }

    fn print(&mut self, write: impl FnOnce(&mut Output) -> io::Result<()>) {
        if let Ok(Err(error)) = self.output.as_mut().map(write) {
            self.output = Err(error);
        }
    }

    /// After a fault nothing is saved, since the suite might lack some of the wrong cases.
    pub fn finish(mut self, worst: CheckResult) -> Exit {
        self.print(Output::flush);
        let saved = match self.suite {
            Ok(Some(suite)) if worst != CheckResult::JuryFault => {
                if !suite.is_empty() {
                    note(WHOLE_SUITE_CONFIRMS);
                }
                suite.write(&mut self.destinations, report)
            }
            other => other.map(drop),
        };
        Exit::of(self.output.map(drop)).max(Exit::of(saved.map_err(Failure::from)))
    }
}
