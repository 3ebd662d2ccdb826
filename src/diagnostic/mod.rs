//! Errors and warnings about an input, laid out like a compiler's.

pub mod place;
#[cfg(feature = "tools")]
mod wording;

use std::sync::Arc;
use std::{fmt, io};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use self::place::Excerpt;
#[cfg(feature = "tools")]
pub use self::wording::{Fallible, counted, listed};
use crate::characters::printable;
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

/// The alternate form, `{:#}`, has terminal colours.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut groups = Vec::new();
        let mut group = Group::with_title(level.clone().primary_title(&self.message));
        let origin = Origin::path(&self.source);
        if let (Some(excerpt), Some((line, column))) = (&self.excerpt, self.line_and_column()) {
            let Excerpt { before, marked, after, .. } = excerpt;
            let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
            let mark = mark.label(self.label.map(|label| label.to_string()));
            let mut snippet = Snippet::source(format!("{before}{marked}{after}"));
            if before.chars().count() + 1 == column as usize {
                snippet = snippet.path(&self.source);
            } else {
                // The renderer would count the column in the excerpt, which lacks the line's start.
                groups.push(group.element(origin.line(line as usize).char_column(column as usize)));
                group = Group::with_level(level);
            }
            group = group.element(snippet.line_start(line as usize).annotation(mark));
        } else {
            let place = self.place();
            group = group.elements((!place.is_empty()).then(|| Origin::path(place)));
            group =
                group.elements(self.label.map(|label| Level::NOTE.message(format!("in {label}"))));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        groups.push(group);
        let renderer = if f.alternate() { Renderer::styled() } else { Renderer::plain() };
        // The excerpt has been cut to size already.
        f.write_str(&renderer.term_width(1000).render(&groups))
    }
}
