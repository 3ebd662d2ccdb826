//! Checking one output for another tool, which has its own exit statuses and report.

use super::args::{CheckArgs, Files, open_output};
use crate::cli::console::{Exit, Failure, note};
use crate::cli::options::protocol::{Protocol, ProtocolArguments};
use crate::common::diagnostic::Fallible;
use crate::tools::checking::answers::Strictness;
use crate::tools::checking::check::{Check, CheckResult};
use crate::tools::files::source::Source;
use crate::tools::files::{Destinations, FileSet};

/// Checks one file, and reports as another tool expects. Bad usage comes here too.
pub(super) fn check_for_judge(
    args: &CheckArgs,
    check: &Check<'_>,
    files: Result<Files, String>,
    strictness: Strictness,
    judge: &ProtocolArguments,
) -> Result<Exit, Failure> {
    let (mut mark, details) = match &files {
        Ok(files) => {
            Destinations::protect_from_stdout(files.inputs())?;
            mark_files(files, args.protocol, check, strictness)
        }
        Err(usage) => (CheckResult::JuryFault, usage.clone()),
    };
    let mut message = format!("{} {details}", mark.heading());
    let report = match args.protocol {
        Some(Protocol::Testlib) if judge.is_report_xml => xml_report(mark, &details),
        Some(Protocol::Testlib) => details,
        _ => format!("{message}\n"),
    };
    if let Ok(Err(fault)) = files.map(|files| files.write_report(&report)) {
        mark = CheckResult::JuryFault;
        message = format!("FAIL {}", fault.brief());
    }
    note(message);
    Ok(mark.exit(args.protocol))
}

fn mark_files(
    files: &Files,
    protocol: Option<Protocol>,
    check: &Check<'_>,
    strictness: Strictness,
) -> (CheckResult, String) {
    // A Kattis package must have an answer file, but may leave it empty.
    let is_left_empty =
        |answer: &Source| protocol == Some(Protocol::Kattis) && answer.size() == Some(0);
    let answer = files.answer.as_ref().filter(|answer| !is_left_empty(answer));
    open_output(&files.output, protocol, check.problem.words, strictness)
        .map_or_else(|fault| fault, |output| check.run(&files.input, output, answer, &mut drop))
}

impl Files {
    fn write_report(&self, text: &str) -> Fallible {
        let Some(path) = &self.report else { return Ok(()) };
        FileSet::write_one(Destinations::new(self.inputs()).create(path)?.with(text.as_bytes())?)
    }
}

/// The report as testlib's `-appes` has it. Everything past ASCII is escaped, so it is true to its
/// declared encoding.
fn xml_report(mark: CheckResult, details: &str) -> String {
    let outcome = ["accepted", "wrong-answer", "presentation-error", "fail"][mark as usize];
    let escape = |character: char| match character {
        '&' | '<' | '>' | '"' | '\u{7F}'.. => format!("&#{};", u32::from(character)),
        _ => character.to_string(),
    };
    let text: String = details.chars().map(escape).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"{outcome}\">{text}</result>\n"
    )
}
