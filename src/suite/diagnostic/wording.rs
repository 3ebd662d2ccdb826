//! What the tools use to word their reports, and to say which input a fault is in.

use std::fmt;

use super::Diagnostic;

/// The result of a step that stops at its first fault.
pub type Fallible<T = ()> = Result<T, Box<Diagnostic>>;

/// "1 file", "2 files".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b and 3 more", naming at most `most` items.
pub fn listed(items: &[impl fmt::Display], most: usize) -> String {
    let named = Vec::from_iter(items.iter().take(most).map(ToString::to_string)).join(", ");
    if items.len() > most { format!("{named} and {} more", items.len() - most) } else { named }
}

impl Diagnostic {
    pub fn within(self, source: impl fmt::Display) -> Self {
        Self { source: source.to_string(), ..self }
    }
}
