//! Checking with no protocol, where the inputs and the outputs may be folders or archives.

use std::io::ErrorKind;

use super::args::{CheckArgs, Files, cannot_read};
use super::collector::Collector;
use crate::cli::console::{Exit, Failure};
use crate::suite::diagnostic::{Diagnostic, counted};
use crate::suite::input::decode::unpack;
use crate::tools::checking::answers::{AnswerChecker, Strictness};
use crate::tools::checking::check::{Check, CheckResult, Disagreement};
use crate::tools::checking::pairing::{FileGroup, OUTPUTS, pair};
use crate::tools::files::Destinations;
use crate::tools::files::folder::{self, SUITES};
use crate::tools::files::names::shown;
use crate::tools::files::source::Source;

pub(super) fn check_for_user(
    args: &CheckArgs,
    check: &Check<'_>,
    files: Files,
    strictness: Strictness,
) -> Result<Exit, Failure> {
    let inputs = args.folders.sources(&args.paths[..1], SUITES)?;
    let (outputs, _) = folder::expand(&args.paths[1..2], OUTPUTS, true);
    let others = outputs.iter().chain(&files.answer);
    Destinations::protect_from_stdout(others.clone())?;
    let inputs = FileGroup { root: files.input.path(), files: &inputs };
    let outputs = FileGroup { root: files.output.path(), files: &outputs };
    let is_set = is_folder_or_archive(&inputs) || is_folder_or_archive(&outputs);
    let paired =
        if is_set { pair_sets(&inputs, &outputs, &files)? } else { vec![outputs.files.first()] };

    let destinations = Destinations::new(inputs.files.iter().chain(others));
    let mut collector =
        Collector::new(args.problem.tools(), args.format, args.save.as_deref(), destinations)?;
    let mut worst = CheckResult::Right;
    let mut failed_files = 0;
    for (input, output) in inputs.files.iter().zip(paired) {
        let mut collect = |disagreement| collector.add(input, disagreement);
        let (mark, details) =
            mark_pair(check, (input, output), files.answer.as_ref(), strictness, &mut collect);
        worst = worst.max(mark);
        failed_files += usize::from(mark != CheckResult::Right);
        if !is_set {
            collector.say(mark, &details);
        } else if mark != CheckResult::Right {
            collector.say(mark, &format!("{input}: {details}"));
        }
    }
    if is_set {
        let all = counted(inputs.files.len(), "file");
        collector.say(
            worst,
            &if failed_files == 0 { all } else { format!("in {failed_files} of {all}") },
        );
    }
    Ok(worst.exit(None).max(collector.finish(worst)))
}

fn is_folder_or_archive(group: &FileGroup<'_>) -> bool {
    group.root.is_dir() || group.files.iter().any(|file| file.path() != group.root)
}

fn pair_sets<'a>(
    inputs: &FileGroup<'_>,
    outputs: &'a FileGroup<'_>,
    files: &Files,
) -> Result<Vec<Option<&'a Source>>, Failure> {
    if files.answer.is_some() {
        return Err(Failure::new(
            "ANSWER is for a single input, and not for a folder or an archive",
        ));
    } else if !is_folder_or_archive(outputs) {
        let message =
            format!("{} has several inputs, so OUTPUT must be a folder or an archive", files.input);
        return Err(Failure::new(message));
    }
    // An archive that stands for itself among its members is damaged, and may have lost outputs.
    let damage =
        outputs.files.iter().find(|file| file.path() == outputs.root && !outputs.root.is_dir());
    if let Some(Err(error)) = damage.map(Source::bytes) {
        return Err(Box::new(Diagnostic::unreadable(error).within(shown(outputs.root))).into());
    }
    Ok(pair(inputs, outputs))
}

fn mark_pair(
    check: &Check<'_>,
    (input, output): (&Source, Option<&Source>),
    answer: Option<&Source>,
    strictness: Strictness,
    collect: &mut (dyn FnMut(Disagreement) + Send),
) -> (CheckResult, String) {
    let words = check.problem.words;
    let Some(output) = output else {
        let nothing = AnswerChecker::new(words, Err(ErrorKind::NotFound.into()));
        return match check.run(input, nothing, answer, collect) {
            (CheckResult::Malformed, _) => (CheckResult::Malformed, "it has no output".into()),
            fault => fault,
        };
    };
    let checker = match output.bytes().map(unpack) {
        Err(error) => return cannot_read(output, &error),
        Ok(Err(error)) => AnswerChecker::new(words, Err(error)),
        Ok(Ok((_, bytes))) => AnswerChecker::of_output(words, strictness, bytes),
    };
    check.run(input, checker, answer, collect)
}
