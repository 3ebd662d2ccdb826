//! What [`Judge::suite`](crate::Judge::suite) says about a faulty suite.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::{error, fmt, io};

use crate::common::diagnostic::{Cause, Diagnostic};
use crate::game::IllegalGame;

/// The first fault in a suite. It displays as a compiler's message does, with an excerpt.
#[derive(Clone, Debug)]
pub struct SuiteError(Box<Diagnostic>);

/// The kinds of [`SuiteError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SuiteErrorKind {
    /// The reader failed, or its bytes could not be decompressed or decoded.
    Io,
    /// The text has something that is not a number.
    Syntax,
    /// A dataset's N or M is out of range.
    Header,
    /// A move breaks a rule.
    IllegalMove,
    /// The text is empty, ends inside a dataset, or has over 20 datasets and no final `0 0`.
    CutShort,
}

impl SuiteError {
    pub(crate) fn new(diagnostic: Diagnostic) -> Self {
        Self(Box::new(diagnostic))
    }

    /// What sort of fault it is.
    pub fn kind(&self) -> SuiteErrorKind {
        match self.0.cause {
            Cause::Io(_) => SuiteErrorKind::Io,
            Cause::Other => SuiteErrorKind::Syntax,
            Cause::Header => SuiteErrorKind::Header,
            Cause::Move(_) => SuiteErrorKind::IllegalMove,
            Cause::CutShort => SuiteErrorKind::CutShort,
        }
    }

    /// The move and the rule that it breaks, as an [`IllegalGame::Move`]. A coordinate past 255 is
    /// given as 255.
    pub fn illegal_move(&self) -> Option<IllegalGame> {
        if let Cause::Move(fault) = self.0.cause { Some(fault) } else { None }
    }

    /// The reader's own error, or the reason that its bytes could not be decoded.
    pub fn io_error(&self) -> Option<&io::Error> {
        if let Cause::Io(error) = &self.0.cause { Some(error) } else { None }
    }

    /// The line and column of the fault, from 1, if it has a place in the text.
    pub fn line_and_column(&self) -> Option<(u64, u64)> {
        self.0.line_and_column()
    }

    /// The cause alone, for people to read.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for SuiteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

impl error::Error for SuiteError {
    fn source(&self) -> Option<&(dyn error::Error + 'static)> {
        self.io_error().map(|error| error as _)
    }
}

// Holding an I/O error would take these away, and programs may rely on them. It is never changed.
impl UnwindSafe for SuiteError {}
impl RefUnwindSafe for SuiteError {}
