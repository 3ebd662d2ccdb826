//! The report on a failure, in the same words for solvers and for engines.

use super::args::StressArgs;
use crate::cli::console::{Exit, Failure, print_styled};
use crate::cli::solver_messages::failure_messages;
use crate::common::diagnostic::{Fallible, counted, listed};
use crate::tools::files::names::shown;
use crate::tools::running::executing::workspace::Workspace;
use crate::tools::running::marking::failure::FailureKind;
use crate::tools::stress::diagnosis::{Conclusion, Diagnosis};

/// How much of its standard error is shown for a program that fails.
pub const ERROR_LINES_SHOWN: usize = 8;
/// A longer file is only saved.
pub const FILE_LINES_SHOWN: usize = 12;

/// How the program failed, the `text` of the file if that is short, and what the trials showed.
/// `noun` is the word for one case.
pub fn describe<C>(
    diagnosis: &Diagnosis<C>,
    text: Option<String>,
    noun: &str,
    args: &StressArgs,
) -> String {
    let Diagnosis { failure, later_failure, .. } = diagnosis;
    let messages = failure_messages(failure, ERROR_LINES_SHOWN);
    let mut report = format!("{}: {}\n{messages}\n", failure.kind, failure.details);
    report.extend(
        text.filter(|text| text.lines().count() <= FILE_LINES_SHOWN).map(|text| text + "\n"),
    );
    report += &conclusion(diagnosis, noun, args);
    if let Some(later) = later_failure.as_ref().filter(|later| !later.kind.is_about_answers()) {
        report += &format!(
            "The whole file failed in another way too, which was not located. {}: {}\n",
            later.kind, later.details
        );
    }
    report
}

fn conclusion<C>(diagnosis: &Diagnosis<C>, noun: &str, args: &StressArgs) -> String {
    let (count, all) = (diagnosis.cases(), counted(diagnosis.cases(), noun));
    let flag =
        if args.solver.cpu_limit.is_some() { "--timeout and --cpu-limit" } else { "--timeout" };
    match &diagnosis.conclusion {
        Conclusion::Flaky => {
            "flaky: it failed on this file, but does not do so every time. Memory that was never \
            set is a usual cause, and so are threads and the clock. --sanitize may find it.\n"
                .into()
        }
        Conclusion::TooSlow { cases, seconds, limit } => format!(
            "It is too slow for a file of {all}, and no one {noun} is to blame: {cases} of them passed in \
            shorter files, which took {seconds:.1} s, and the limit for all is {limit:.1} s. Raise {flag}{}.\n",
            if args.count.is_some() { ", or lower --count" } else { "" }
        ),
        Conclusion::NotLocated { passes: 0 } => {
            format!("It fails on these {all}. Where is not known.\n")
        }
        Conclusion::NotLocated { passes } => {
            format!(
                "It fails on these {all}, and not on the first {passes}. Where between is not known.\n"
            )
        }
        Conclusion::Alone { case } if diagnosis.failure.kind == FailureKind::Timeout => format!(
            "It hangs on {noun} {case} alone, or is too slow for it. If it is slow, raise {flag}.\n"
        ),
        Conclusion::Alone { case } => format!("It fails on {noun} {case} alone.\n"),
        Conclusion::AfterOthers { passes_alone, needed, .. } => {
            let finding = match passes_alone {
                true => format!(
                    "It passes {noun} {count} alone, and fails on these {all} together. So it has state from one {noun} to the next."
                ),
                false => format!(
                    "It fails on these {all} together. The last was not seen to pass alone, nor to fail in this way."
                ),
            };
            let name =
                |[original, now]: &[u64; 2]| format!("{noun} {now} (from {noun} {original})");
            let needed = match needed.as_deref() {
                None => "Which of them matter is not known.".into(),
                Some([]) => {
                    format!("Only their number matters: each is the smallest legal {noun}.")
                }
                Some(needed) => format!(
                    "What matters is {}.{}",
                    listed(&Vec::from_iter(needed.iter().map(name)), FILE_LINES_SHOWN),
                    if count > needed.len() as u64 {
                        " The others only count, and are the smallest legal one."
                    } else {
                        ""
                    }
                ),
            };
            format!("{finding}\n{needed}\n")
        }
    }
}

/// Prints a report. Its end is about the saved file, and is left out if that could not be `saved`.
pub fn print_finding(
    mut report: String,
    saved: Fallible<String>,
    is_cut_short: bool,
    args: &StressArgs,
    workspace: &Workspace,
) -> Result<Exit, Failure> {
    if let Ok(how_to_read) = &saved {
        let name = shown(args.save_path());
        if is_cut_short {
            report += &format!(
                "Shrinking {}. To go on from here, use these in place of the options that chose the games:\n  \
                --tests {name} --save smaller.{} --shrink-time {}\n",
                if workspace.is_interrupted() { "was interrupted" } else { "ran out of time" },
                if args.engine_test.records { "txt" } else { "in" },
                args.shrink_time.as_secs().max(8).saturating_mul(8)
            );
        }
        report += &format!("saved: {name}{how_to_read}\n");
    }
    let printed = Exit::of(print_styled(&report));
    Ok(saved.map(|_| Exit::FINDING.max(printed))?)
}
