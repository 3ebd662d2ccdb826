//! What the pipeline gives back to its caller.

use std::ops::AddAssign;

use crate::common::diagnostic::Diagnostic;

/// How an input stands after a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    More,
    /// The input has gone quiet: what there is should be shown now.
    Paused,
    /// The input was read to its end.
    Finished,
    /// The input was given up at a fault.
    Failed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub cases: u64,
    pub yes: u64,
    pub invalid: u64,
    pub units: u64,
    /// Of text, after decoding.
    pub bytes: u64,
}

impl AddAssign for Totals {
    fn add_assign(&mut self, more: Self) {
        self.cases += more.cases;
        self.yes += more.yes;
        self.invalid += more.invalid;
        self.units += more.units;
        self.bytes += more.bytes;
    }
}

/// A step of progress through the inputs. Reports arrive in input order.
pub struct Report<T> {
    pub source: usize,
    /// What the caller's `render` made of these cases.
    pub output: T,
    pub totals: Totals,
    pub diagnostics: Vec<Diagnostic>,
    pub status: Status,
}

impl<T> Report<T> {
    /// The same report with another output, and the output that it had.
    pub(super) fn replace_output<U>(self, other: U) -> (Report<U>, T) {
        let Self { source, output, totals, diagnostics, status } = self;
        (Report { source, output: other, totals, diagnostics, status }, output)
    }
}
