//! The lines of a report that say how a build or a run ended.

use crate::common::characters::printable;
use crate::tools::running::executing::kept_errors::KeptErrors;
use crate::tools::running::marking::failure::SolverFailure;

const BUILD_LINES_SHOWN: usize = 8;
const LONGEST_LINE: usize = 400;

/// The start of a compiler's messages, led by the first error if that comes later.
pub fn build_messages(errors: &KeptErrors) -> String {
    let text = String::from_utf8_lossy(errors.start.trim_ascii());
    let lines = Vec::from_iter(text.lines().take(BUILD_LINES_SHOWN));
    with_cause(errors.first_cause.as_deref(), &lines)
}

/// The line that says why a solver failed, the `most` last lines that it wrote, and any advice.
pub fn failure_messages(failure: &SolverFailure, most: usize) -> String {
    let text = String::from_utf8_lossy(failure.errors.end.trim_ascii_end());
    let lines = Vec::from_iter(text.lines());
    let messages = with_cause(
        failure.errors.last_cause.as_deref(),
        &lines[lines.len().saturating_sub(most)..],
    );
    messages
        + &failure.advice.as_ref().map(|advice| format!("  help: {advice}\n")).unwrap_or_default()
}

fn with_cause(cause: Option<&str>, lines: &[&str]) -> String {
    let unshown = cause.filter(|&cause| !lines.iter().any(|line| line.contains(cause)));
    let lead = unshown.into_iter().flat_map(|cause| [cause, "..."]);
    let indented = |line: &str| {
        let start =
            String::from_iter(line.trim_end().replace('\t', "    ").chars().take(LONGEST_LINE));
        format!("  {}\n", printable(start))
    };
    lead.chain(lines.iter().copied()).map(indented).collect()
}
