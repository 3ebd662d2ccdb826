//! Guesses at what the user meant.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use super::console::Failure;
use crate::common::characters::{lines, printable};
use crate::common::diagnostic::Diagnostic;
use crate::common::threads::Threads;
use crate::engine::Engine;
use crate::engine::simd::SimdLevel;
use crate::problems::{PROBLEMS, Problem};
use crate::suite::input::tokens::Tokens;
use crate::suite::pipeline::Pipeline;
use crate::tools::problems::ProblemTools;

/// With no command the first argument is a path, so a mistyped command would be a missing file.
pub fn mistyped_command(
    arguments: &[OsString],
    cli: impl Fn() -> clap::Command,
) -> Option<Failure> {
    let word = arguments.get(1)?.to_str()?;
    if !word.bytes().all(|byte| byte.is_ascii_alphabetic())
        || word.is_empty()
        || Path::new(word).exists()
    {
        return None;
    }
    let cli = cli();
    let typed = word.to_lowercase();
    let names = cli.get_subcommands().map(clap::Command::get_name).chain(["help"]);
    let distance = |name: &&str| match strsim::damerau_levenshtein(&typed, name) {
        _ if typed.starts_with(name) || typed.len() > 2 && name.starts_with(&typed) => 0,
        distance => distance,
    };
    let nearest = names.min_by_key(distance).filter(|name| distance(name) <= 1 + name.len() / 5)?;
    let error = Diagnostic::error(format!("`{}` is neither a command nor a file", printable(word)));
    (nearest != word)
        .then(|| Box::new(error.with_help(Some(format!("did you mean `twixt {nearest}`?")))).into())
}

/// A problem's pipeline, whose errors say so when an input looks like another problem's.
pub fn with_hints<'a>(
    problem: &'static Problem,
    threads: &'a Threads,
    engine: Engine,
    simd: SimdLevel,
) -> Pipeline<'a> {
    let hint = Arc::new(|text: &[u8]| other_problem(problem, text));
    Pipeline { hint, ..problem.pipeline(threads, engine, simd) }
}

/// For a faulty input to `problem`: the other problem whose layout it starts with, if any.
pub fn other_problem(problem: &Problem, text: &[u8]) -> Option<String> {
    let other = problem_by_layout(text)?;
    let advice = format!("this looks like another problem's input; try `--problem {}`", other.name);
    (other.name != problem.name).then_some(advice)
}

/// The problem whose inputs start as `text` does.
pub fn problem_by_layout(text: &[u8]) -> Option<&'static Problem> {
    let found = layout(text);
    PROBLEMS.into_iter().find(|problem| typical_layout(problem.tools()) == found)
}

fn typical_layout(problem: &ProblemTools) -> (usize, Option<usize>) {
    layout(&problem.file.text(&(problem.tests.generate)(0, 0..1)))
}

/// How many numbers the first line has. If that is a lone count, how many the next one has too.
fn layout(text: &[u8]) -> (usize, Option<usize>) {
    let counts = lines(text).map(|(line, _)| Tokens::new(&text[line]).take(100).count());
    let mut counts = counts.filter(|&count| count > 0);
    let first = counts.next().unwrap_or(0);
    (first, counts.next().filter(|_| first == 1))
}
