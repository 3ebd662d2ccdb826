//! `stress` for a solver of a contest problem.

use std::fs::{self, File};
use std::num::NonZero;

use super::args::StressArgs;
use super::prepare;
use super::progress::StressProgress;
use super::report::{FILE_LINES_SHOWN, describe, print_finding};
use crate::cli::console::{self, Exit, Failure, WHOLE_SUITE_CONFIRMS, print_styled};
use crate::common::diagnostic::{Fallible, Label, counted};
use crate::common::threads::Threads;
use crate::tools::files::folder::SUITES;
use crate::tools::files::{Destinations, FileSet, SpooledFile};
use crate::tools::problems::Words;
use crate::tools::problems::mistake::Mistake;
use crate::tools::running::executing::workspace::{RunError, Workspace};
use crate::tools::running::marking::failure::FailureKind;
use crate::tools::running::marking::stored_test::StoredTest;
use crate::tools::stress::StressResult;
use crate::tools::stress::diagnosis::Conclusion;
use crate::tools::stress::solver::{FileTimes, SolverFinding, SolverTest};

const SUSPECTS_SHOWN: usize = 6;
const FILES_IN_A_TEST_SET: u64 = 25;

pub fn stress(args: &StressArgs, workspace: &Workspace) -> Result<Exit, Failure> {
    if args.games.are_given() && !args.problem.is_twixt() {
        return Err(Failure::new("--size and --shape are for Twixt only"));
    }
    let (problem, games) = (args.problem.tools(), args.games.contest_games()?);
    let tests = args.folders.sources_if_given(&args.tests, SUITES)?;
    let (settings, save, destinations) = prepare(args, workspace, &tests)?;
    let seed = tests.is_empty().then(|| args.seed.get());
    let one_thread = Threads::new(NonZero::new(1));
    let test = SolverTest {
        settings,
        problem,
        pipeline: args.problem.pipeline(&one_thread),
        tests: &tests,
        warn: console::report,
        seed,
        generator: seed.filter(|_| args.games.are_given()).map(|seed| games.generator(seed)),
        sizes: games.sizes.clone(),
        count: args.count,
        jobs: NonZero::new(args.jobs.into()).expect("--jobs was checked"),
    };
    let most_files = match seed {
        None => tests.len() as u64,
        Some(_) => args.rounds() + if args.games.are_given() { 0 } else { FILES_IN_A_TEST_SET },
    };
    let mut progress = StressProgress::new(args, most_files, problem.words.case);
    match test.run(&mut progress)? {
        StressResult::Passed(FileTimes { total_seconds, slowest: (seconds, slowest) }) => {
            let last_line = progress.finish()?;
            let caveat = match seed {
                None => &format!("{WHOLE_SUITE_CONFIRMS}\n"),
                _ if !args.problem.is_twixt() || games.let_white_win() => "",
                _ => {
                    "White never wins in a contest's games, so that is unchecked. `--shape playout` checks it.\n"
                }
            };
            Ok(Exit::of(print_styled(&format!(
                "passed: {} in {}\ntime: {:.1} ms a file on average, and {:.1} ms on the slowest, {slowest}\n\
                These include start-up. `twixt run --repeat` compares speeds.\n{caveat}{last_line}",
                counted(progress.cases, problem.words.case),
                test.origin(&counted(progress.files, "file"), None),
                1000.0 * total_seconds / progress.files as f64,
                1000.0 * seconds,
            ))))
        }
        StressResult::Failed(finding) => {
            let origin = test.origin(&finding.name, finding.diagnosis.located_case());
            let report =
                format!("{}\nfound in: {origin}\n", explain(&finding, problem.words, args));
            let saved = save_test(&finding.test, problem.words, save, destinations);
            print_finding(
                report,
                saved.map(|()| String::new()),
                finding.diagnosis.is_cut_short,
                args,
                workspace,
            )
        }
    }
}

fn save_test(
    test: &StoredTest,
    words: Words,
    file: SpooledFile,
    mut destinations: Destinations,
) -> Fallible {
    let input = file.with(File::open(&test.input).map_err(RunError::TemporaryFolder)?)?;
    let mut answers = SpooledFile::unnamed();
    for verdict in test.verdicts().map_err(RunError::TemporaryFolder)? {
        answers.append(&words.lines(&[verdict]))?;
    }
    FileSet::write_test(input, answers, &mut destinations, true, console::report)
}

fn explain(finding: &SolverFinding, words: Words, args: &StressArgs) -> String {
    let SolverFinding { diagnosis, test, last_case, suspects, .. } = finding;
    let text =
        (test.count <= FILE_LINES_SHOWN as u64).then(|| fs::read_to_string(&test.input).ok());
    let mut report = describe(diagnosis, text.flatten(), words.case, args);
    if let Some(case) = last_case.as_ref().filter(|_| test.count == 1) {
        report += &case.explanation(Some(Label::Case(words.case, 1)));
    }
    if diagnosis.failure.kind == FailureKind::WrongAnswer
        && diagnosis.conclusion != Conclusion::Flaky
    {
        report += match suspects.is_empty() {
            true => {
                "\nNo mistake in the catalogue predicts its wrong answers better than chance.\n"
            }
            false => "\nMistakes that fit all of its answers:\n",
        };
    }
    for Mistake { name, description, .. } in suspects.iter().take(SUSPECTS_SHOWN) {
        report += &format!("  {name}: {description}\n");
    }
    if suspects.len() > SUSPECTS_SHOWN {
        report += &format!("  and {} more\n", suspects.len() - SUSPECTS_SHOWN);
    }
    report
}
