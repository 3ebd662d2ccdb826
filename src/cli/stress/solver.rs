//! `stress` for a solver of a contest problem.

use std::fs::File;
use std::num::NonZero;
use std::time::Duration;

use super::args::StressArgs;
use super::progress::StressProgress;
use super::start_and_end::{Finding, SaveFile, prepare};
use crate::cli::console::{self, Exit, Failure, WHOLE_SUITE_CONFIRMS, note, print_styled};
use crate::cli::options::shapes::ContestGames;
use crate::cli::solver_messages::{ERROR_LINES_SHOWN, failure_messages, why_shrinking_stopped};
use crate::common::diagnostic::{Fallible, Label, counted};
use crate::common::threads::Threads;
use crate::problems::shared_tools::mistake::{Mistake, NEWEST_CATALOGUE};
use crate::problems::shared_tools::{Answered, AnyCase, ContestFile, ProblemTools};
use crate::tools::files::folder::SUITES;
use crate::tools::files::names::shown;
use crate::tools::files::{FileSet, SpooledFile};
use crate::tools::running::executing::workspace::{RunError, Workspace};
use crate::tools::running::marking::deadline::Deadline;
use crate::tools::running::marking::failure::{FailureKind, SolverFailure};
use crate::tools::running::marking::shrinking::Shrunk;
use crate::tools::running::marking::stored_test::StoredTest;
use crate::tools::running::marking::stress::{PassedFile, PlannedFile, Stress};

const FILE_LINES_SHOWN: usize = 12;
const SUSPECTS_SHOWN: usize = 6;
const FILES_IN_A_TEST_SET: u64 = 25;

pub fn stress(
    args: &StressArgs,
    workspace: &Workspace,
    games: &ContestGames,
) -> Result<Exit, Failure> {
    let problem = args.problem.tools();
    let tests = if args.tests.is_empty() {
        Vec::new()
    } else {
        args.folders.sources(&args.tests, SUITES)?
    };
    let (launch, save) = prepare(args, workspace, &tests)?;
    let seed = tests.is_empty().then(|| args.seed.get());
    let (one_thread, every_core) = (Threads::new(NonZero::new(1)), Threads::new(None));
    let conditions = args.solver.conditions(args.jobs.into());
    let pipeline = args.problem.pipeline(&one_thread);
    let cases = |round| round_cases(args, games, seed.unwrap_or_default(), round);
    let stress = Stress { problem, workspace, pipeline, launch, conditions };

    let rounds = if seed.is_some() { args.rounds() } else { 0 };
    let test_set = seed
        .filter(|_| !args.games.are_given())
        .map(|seed| problem.tests.numbered_test_set(seed, NEWEST_CATALOGUE, &every_core));
    let most_files =
        tests.len() as u64 + test_set.as_ref().map_or(0, |_| FILES_IN_A_TEST_SET) + rounds;
    let given = tests.iter().map(|source| PlannedFile::Given(source, console::report));
    let listed = test_set
        .into_iter()
        .flatten()
        .map(|ContestFile { name, cases, .. }| PlannedFile::Listed { name, cases });
    let count = args.count.unwrap_or(problem.file.max_cases as u64);
    let generated = (0..rounds).map(|number| PlannedFile::Round { number, count, cases: &cases });

    let mut progress = StressProgress::new(args, most_files, problem.words.case);
    let mut times = FileTimes::default();
    let jobs = NonZero::new(args.jobs.into()).expect("--jobs was checked");
    let deadline = Deadline::after(args.time.unwrap_or(Duration::MAX));
    let found =
        stress.first_failure(given.chain(listed).chain(generated), jobs, &deadline, |file| {
            progress.add_file(file.cases);
            times.add(file);
        });
    progress.clear();
    let seed = seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
    let Some(failed) = found? else {
        return Ok(Exit::of(print_styled(&summary(args, games, &seed, &progress, &times)?)));
    };

    let case = failed.failure.case.map(|case| format!(", {} {case}", problem.words.case));
    let origin = format!("{}{}{seed}", failed.name, case.unwrap_or_default());
    note(format_args!("{origin}: {}; shrinking", failed.failure.kind));
    let shrunk = failed.shrink(&stress, args.shrink_time, &|case| games.allow(case))?;
    let finding = Finding {
        report: format!("{}\nfound in: {origin}\n", describe(problem, &shrunk)),
        about_saved_file: ending(shrunk.is_cut_short, workspace, args),
        saved: save_test(save, problem, &shrunk.test),
    };
    finding.print()
}

/// The cases of a round's file, and perhaps more after them. With `--shape` or `--size`, they are
/// those that `gen --skip` gives for the files before it.
fn round_cases(
    args: &StressArgs,
    games: &ContestGames,
    seed: u64,
    round: u64,
) -> Box<dyn Iterator<Item = Answered>> {
    let problem = args.problem.tools();
    if args.games.are_given() {
        let count = args.count.unwrap_or(problem.file.max_cases as u64);
        let games = games.generator(seed).games(round * count..(round + 1) * count);
        return Box::new(
            games.map(|(game, answer)| (std::sync::Arc::new(game) as AnyCase, answer)),
        );
    }
    // A long file is made of the usual rounds' files, each of which has one case at least.
    let parts = args.count.unwrap_or(1);
    Box::new(
        (round * parts..(round + 1) * parts)
            .flat_map(move |part| (problem.tests.stress_file)(seed, part)),
    )
}

/// How long the solver took over the files that it passed.
#[derive(Default)]
struct FileTimes {
    total: f64,
    slowest: (f64, String),
}

impl FileTimes {
    fn add(&mut self, PassedFile { name, seconds, .. }: PassedFile) {
        self.total += seconds;
        if seconds >= self.slowest.0 {
            self.slowest = (seconds, name);
        }
    }
}

/// `seed` is such as `, seed 1`, or is empty for the user's own tests.
fn summary(
    args: &StressArgs,
    games: &ContestGames,
    seed: &str,
    progress: &StressProgress,
    times: &FileTimes,
) -> Result<String, Failure> {
    let mut summary = format!(
        "passed: {} in {}{seed}\ntime: {:.1} ms a file on average, and {:.1} ms on the slowest, {}\n\
        These include start-up. `twixt run --repeat` compares speeds.\n",
        counted(progress.cases, args.problem.tools().words.case),
        counted(progress.files, "file"),
        1000.0 * times.total / progress.files as f64,
        1000.0 * times.slowest.0,
        times.slowest.1,
    );
    if !args.tests.is_empty() {
        summary += &format!("{WHOLE_SUITE_CONFIRMS}\n");
    } else if args.problem.is_twixt() && !games.let_white_win() {
        summary += "White never wins in a contest's games, so that is unchecked. `--shape playout` checks it.\n";
    }
    Ok(summary + &progress.last_line()?)
}

fn save_test(mut save: SaveFile, problem: &ProblemTools, test: &StoredTest) -> Fallible {
    let input = save.file.with(File::open(&test.input).map_err(RunError::TemporaryFolder)?)?;
    let mut answers = SpooledFile::unnamed();
    for verdict in test.verdicts().map_err(RunError::TemporaryFolder)? {
        answers.append(&problem.words.lines(&[verdict]))?;
    }
    FileSet::write_test(input, answers, &mut save.destinations, true, console::report)
}

fn ending(is_cut_short: bool, workspace: &Workspace, args: &StressArgs) -> String {
    let saved = shown(args.save_path());
    let why = why_shrinking_stopped(workspace);
    let offer = format!(
        "{why} To go on from here, use these in place of the options that chose the games:\n  \
        --tests {saved} --save smaller.in --shrink-time {}\n",
        args.shrink_time.as_secs().max(8).saturating_mul(8)
    );
    format!("{}saved: {saved}\n", if is_cut_short { &offer } else { "" })
}

fn describe(problem: &ProblemTools, shrunk: &Shrunk) -> String {
    let Shrunk { test, failure, blamed: (number, (blamed, _)), is_flaky, suspects, .. } = shrunk;
    let SolverFailure { kind, details, .. } = failure;
    let mut report =
        format!("{kind}: {details}\n{}\n", failure_messages(failure, ERROR_LINES_SHOWN));
    let read = || std::fs::read_to_string(&test.input).ok();
    let text = (test.count <= FILE_LINES_SHOWN as u64).then(read).flatten();
    if let Some(text) = text.filter(|text| text.lines().count() <= FILE_LINES_SHOWN) {
        report += &(text + "\n");
    }
    let case = problem.words.case;
    report += &match shrunk.passes_alone {
        true => format!(
            "The solver passes {case} {number} alone, and fails on these {} together.\n\
            It may keep something from one {case} to the next.\n",
            counted(test.count, case)
        ),
        false => blamed.explanation(Some(Label::Case(case, *number))),
    };
    report += match (kind, &suspects[..]) {
        _ if *is_flaky => {
            "\nflaky: it failed on this file, but does not do so every time. Memory that was never \
            set is a usual cause, and so are threads and the clock. --sanitize may find it.\n"
        }
        (FailureKind::WrongAnswer, []) => {
            "\nNo mistake in the catalogue predicts its wrong answers better than chance.\n"
        }
        (FailureKind::WrongAnswer, _) => "\nMistakes that fit all of its answers:\n",
        _ => "",
    };
    for Mistake { name, description, .. } in suspects.iter().take(SUSPECTS_SHOWN) {
        report += &format!("  {name}: {description}\n");
    }
    if suspects.len() > SUSPECTS_SHOWN {
        report += &format!("  and {} more\n", suspects.len() - SUSPECTS_SHOWN);
    }
    report
}
