//! Checking with no protocol, where the inputs and the outputs may be folders or archives.

use std::io::ErrorKind;
use std::path::Path;

use super::args::{CheckArgs, Files, open_output};
use super::collector::Collector;
use crate::cli::console::{self, Exit, Failure};
use crate::common::diagnostic::counted;
use crate::tools::checking::answers::{AnswerChecker, Strictness};
use crate::tools::checking::check::{Check, CheckResult, Disagreement};
use crate::tools::checking::pairing::Pairing;
use crate::tools::files::Destinations;
use crate::tools::files::folder::SUITES;
use crate::tools::files::names::shown;
use crate::tools::files::source::Source;

pub(super) fn check_for_user(
    args: &CheckArgs,
    check: &Check<'_>,
    files: Files,
    strictness: Strictness,
) -> Result<Exit, Failure> {
    let root = files.input.path();
    let inputs = args.folders.sources(&args.paths[..1], SUITES)?;
    let has_several = root.is_dir() || inputs.iter().any(|input| input.path() != root);
    let pairing = Pairing::new(root, &inputs, files.output.path())?;
    if files.answer.is_some() && (has_several || pairing.is_some()) {
        return Err(Failure::new(
            "ANSWER is for a single input, and not for a folder or an archive",
        ));
    } else if has_several && pairing.is_none() {
        let message =
            format!("{} has several inputs, so OUTPUT must be a folder or an archive", files.input);
        return Err(Failure::new(message));
    }
    let paired = pairing.iter().flat_map(|pairing| {
        pairing.pairs.iter().filter_map(|pair| pairing.outputs.get(*pair.output.as_ref().ok()?))
    });
    let others = files.inputs().chain(paired);
    let read = Vec::from_iter(inputs.iter().chain(others));
    Destinations::protect_from_stdout(read.iter().copied())?;
    let destinations = Destinations::new(read);
    let mut collector =
        Collector::new(args.problem.tools(), args.format, args.save.as_deref(), destinations)?;

    let mark = match &pairing {
        Some(pairing) => mark_set(check, &inputs, pairing, strictness, &mut collector),
        None => {
            let Files { input, output, answer, .. } = &files;
            let mut collect = |wrong| collector.add(input, Some(output), wrong);
            let (mark, details) =
                mark_pair(check, (input, Ok(output)), answer.as_ref(), strictness, &mut collect);
            collector.say(mark, &details);
            mark
        }
    };
    Ok(mark.exit(None).max(collector.finish(mark)))
}

/// Gives a line to each output that is not right, and a last line to the whole set.
fn mark_set(
    check: &Check<'_>,
    inputs: &[Source],
    pairing: &Pairing,
    strictness: Strictness,
    collector: &mut Collector,
) -> CheckResult {
    pairing.warnings.iter().for_each(console::report);
    let mut marks = vec![CheckResult::Right; inputs.len()];
    for pair in &pairing.pairs {
        let input = &inputs[pair.input];
        let output = match &pair.output {
            Ok(index) => Ok(&pairing.outputs[*index]),
            Err(missing) => Err(missing.as_path()),
        };
        let mut collect = |wrong| collector.add(input, output.ok(), wrong);
        let (mark, details) = mark_pair(check, (input, output), None, strictness, &mut collect);
        marks[pair.input] = marks[pair.input].max(mark);
        match output {
            _ if mark == CheckResult::Right => {}
            Ok(output) => collector.say(mark, &format!("{output}, for {input}: {details}")),
            Err(_) => collector.say(mark, &format!("{input}: {details}")),
        }
    }
    let marked = format!("{}: {}", counted(inputs.len(), "file"), pairing.patterns.join(" and "));
    let worst = marks.iter().copied().max().unwrap_or(CheckResult::JuryFault);
    match marks.iter().filter(|&&mark| mark != CheckResult::Right).count() {
        0 => collector.say(worst, &marked),
        failed => collector.say(worst, &format!("in {failed} of {marked}")),
    }
    worst
}

/// An output that is missing is given as the path at which it should be.
fn mark_pair(
    check: &Check<'_>,
    (input, output): (&Source, Result<&Source, &Path>),
    answer: Option<&Source>,
    strictness: Strictness,
    collect: &mut (dyn FnMut(Disagreement) + Send),
) -> (CheckResult, String) {
    let words = check.problem.words;
    let output = match output {
        Ok(output) => output,
        Err(missing) => {
            let nothing = AnswerChecker::new(words, Err(ErrorKind::NotFound.into()));
            return match check.run(input, nothing, answer, collect) {
                (CheckResult::Malformed, _) => {
                    (CheckResult::Malformed, format!("it has no output {}", shown(missing)))
                }
                fault => fault,
            };
        }
    };
    open_output(output, None, words, strictness)
        .map_or_else(|fault| fault, |output| check.run(input, output, answer, collect))
}
