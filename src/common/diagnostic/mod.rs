//! Errors and warnings about an input, laid out like a compiler's.

pub mod place;

use std::sync::Arc;
use std::{fmt, io};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use self::place::Excerpt;
use super::characters::printable;
use crate::game::IllegalGame;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
}

/// What the marked text is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// Such as "dataset 2", from the problem's noun and a number.
    Case(&'static str, u64),
    /// Such as "dataset 2, move 4".
    Move(&'static str, u64, usize),
    Note(&'static str),
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Case(noun, case) => write!(f, "{noun} {case}"),
            Self::Move(noun, case, number) => write!(f, "{noun} {case}, move {number}"),
            Self::Note(note) => f.write_str(note),
        }
    }
}

/// What an error is about, for programs.
#[derive(Clone, Debug)]
pub enum Cause {
    Io(Arc<io::Error>),
    Header,
    Move(IllegalGame),
    CutShort,
    Other,
}

/// Every string in it is safe to print.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub cause: Cause,
    /// The name of the input.
    pub source: String,
    pub excerpt: Option<Excerpt>,
    pub label: Option<Label>,
    pub help: Option<String>,
}

impl Diagnostic {
    /// Names the input that this is about.
    pub fn within(self, source: impl fmt::Display) -> Self {
        Self { source: source.to_string(), ..self }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            cause: Cause::Other,
            source: String::new(),
            excerpt: None,
            label: None,
            help: None,
        }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    pub fn unreadable(error: impl Into<Arc<io::Error>>) -> Self {
        let error = error.into();
        Self::error(format!("cannot read the input: {}", printable(error.to_string())))
            .because(Cause::Io(error))
    }

    pub fn because(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    pub fn at(self, excerpt: impl Into<Option<Excerpt>>) -> Self {
        Self { excerpt: excerpt.into(), ..self }
    }

    pub fn labelled(self, label: impl Into<Option<Label>>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub fn with_help(self, help: Option<impl Into<String>>) -> Self {
        Self { help: help.map(Into::into), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The line and column, counted from 1.
    pub fn line_and_column(&self) -> Option<(u64, u64)> {
        self.excerpt
            .as_ref()
            .map(|excerpt| (excerpt.position.line + 1, excerpt.position.column + 1))
    }

    /// `file:line:column`, as far as they are known.
    pub fn place(&self) -> String {
        match self.line_and_column() {
            Some((line, column)) => format!("{}:{line}:{column}", self.source),
            None => self.source.clone(),
        }
    }

    fn label_text(&self) -> String {
        self.label.map(|label| label.to_string()).unwrap_or_default()
    }

    /// The place and the cause on one line.
    pub fn brief(&self) -> String {
        let parts = [self.place(), self.label_text(), self.message.clone()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
    }
}

/// The alternate form, `{:#}`, has terminal colours. The layout is written here because a file may
/// have a million faults, and a general renderer takes several microseconds for each.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (level, colour) = match self.severity {
            Severity::Error => ("error", AnsiColor::BrightRed),
            Severity::Warning => ("warning", AnsiColor::Yellow),
        };
        let styles = [colour.on_default(), AnsiColor::BrightBlue.on_default(), Style::new()];
        let is_coloured = f.alternate();
        let [strong, frame, bold] =
            styles.map(|it| if is_coloured { it.bold() } else { Style::new() });
        let line = self.line_and_column().map(|(line, _)| line.to_string()).unwrap_or_default();
        let margin = " ".repeat(line.len());

        // A message of several lines has them all below its first word.
        let message = self.message.replace('\n', &format!("\n{:1$}", "", level.len() + 2));
        write!(f, "{strong}{level}{strong:#}{bold}: {message}{bold:#}")?;
        let place = self.place();
        if !place.is_empty() {
            write!(f, "\n{margin}{frame}-->{frame:#} {place}")?;
        }
        let gutter = format!("\n{margin} {frame}|{frame:#}");
        let mut note = None;
        if let Some(Excerpt { before, marked, after, .. }) = &self.excerpt {
            let indent = " ".repeat(before.width());
            let mark = "^".repeat(marked.width().max(1));
            write!(f, "{gutter}\n{frame}{line} |{frame:#} {before}{marked}{after}")?;
            write!(f, "{gutter} {indent}{strong}{mark}")?;
            self.label.map_or(Ok(()), |label| write!(f, " {label}"))?;
            write!(f, "{strong:#}")?;
        } else {
            note = self.label.map(|label| format!("in {label}"));
        }
        if note.is_some() || self.help.is_some() {
            f.write_str(&gutter)?;
        }
        for (kind, text) in [("note", &note), ("help", &self.help)] {
            if let Some(text) = text {
                write!(f, "\n{margin} {frame}={frame:#} {bold}{kind}{bold:#}: {text}")?;
            }
        }
        Ok(())
    }
}

/// The result of a step that stops at its first fault.
pub type Fallible<T = ()> = Result<T, Box<Diagnostic>>;

/// "1 file", "2 files".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b and 3 more", naming at most `most` items.
pub fn listed(items: &[impl std::fmt::Display], most: usize) -> String {
    let named = Vec::from_iter(items.iter().take(most).map(ToString::to_string)).join(", ");
    if items.len() > most { format!("{named} and {} more", items.len() - most) } else { named }
}
