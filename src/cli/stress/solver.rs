//! `stress` for a solver of a contest problem.

use std::time::Duration;

use super::args::StressArgs;
use super::subject::{Finding, Round, SaveFile, Subject, prepare, try_until_failure};
use crate::cli::console::{self, Exit, Failure};
use crate::cli::shape_options::ContestGames;
use crate::cli::solver_messages::{ERROR_LINES_SHOWN, failure_messages, why_shrinking_stopped};
use crate::game::CONTEST_DATASETS;
use crate::problems::kit::mistake::{Mistake, NEWEST_CATALOGUE};
use crate::problems::kit::{Answered, ProblemTools, erased};
use crate::suite::diagnostic::{Fallible, Label, counted};
use crate::suite::pipeline::Threads;
use crate::tools::files::folder::SUITES;
use crate::tools::files::names::shown;
use crate::tools::files::{AtomicFile, FileSet};
use crate::tools::making::cases::{Chunk, with_chunks};
use crate::tools::making::write::answer_text;
use crate::tools::running::failure::{FailureKind, SolverFailure};
use crate::tools::running::process::Workspace;
use crate::tools::running::stress::{Shrunk, Stress};

const FILE_LINES_SHOWN: usize = 12;
const SUSPECTS_SHOWN: usize = 6;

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
    let stress = Stress::new(problem, workspace, launch, args.solver.conditions(1));
    let threads = Threads::new(None);
    if !tests.is_empty() {
        return with_chunks(problem, &tests, &args.problem.pipeline(&threads), |chunks| {
            let named = chunks.map(|chunk| {
                let Chunk { source, earlier, cases, warnings } = chunk?;
                warnings.iter().for_each(console::report);
                Ok(StressFile { name: tests[source].to_string(), earlier, cases })
            });
            try_until_failure(SolverRounds::new(stress, named, String::new(), args, games), save)
        });
    }
    let seed = args.seed.get();
    let are_games_chosen = args.games.are_given();
    let cases = CONTEST_DATASETS as u64;
    let file = |round: u64| match are_games_chosen {
        true => erased(games.generator(seed).games(round * cases..(round + 1) * cases)),
        false => (problem.tests.stress_file)(seed, round),
    };
    let rounds = (0..args.rounds).map(|round| (format!("round {}", round + 1), file(round)));
    let test_set = (!are_games_chosen)
        .then(|| problem.tests.numbered_test_set(seed, NEWEST_CATALOGUE, &threads));
    let files = test_set.into_iter().flatten().map(|file| (file.name, file.cases)).chain(rounds);
    let files = files.map(|(name, cases)| Ok(StressFile { name, earlier: 0, cases }));
    try_until_failure(SolverRounds::new(stress, files, format!(", seed {seed}"), args, games), save)
}

/// What a solver is given in one run. A long test is split into several.
struct StressFile {
    name: String,
    /// How many cases of the test come before these.
    earlier: u64,
    cases: Vec<Answered>,
}

struct SolverRounds<'a> {
    stress: Stress<'a>,
    files: Box<dyn Iterator<Item = Fallible<StressFile>> + 'a>,
    /// Such as `, seed 1`, or nothing for the user's own tests.
    seed: String,
    args: &'a StressArgs,
    games: &'a ContestGames,
    passed_files: u32,
    passed_cases: usize,
    total_time: Duration,
    slowest: (Duration, String),
}

struct FailedFile {
    cases: Vec<Answered>,
    failure: SolverFailure,
    origin: String,
}

impl<'a> SolverRounds<'a> {
    fn new(
        stress: Stress<'a>,
        files: impl Iterator<Item = Fallible<StressFile>> + 'a,
        seed: String,
        args: &'a StressArgs,
        games: &'a ContestGames,
    ) -> Self {
        let files = files.filter(|file| !file.as_ref().is_ok_and(|file| file.cases.is_empty()));
        Self {
            stress,
            files: Box::new(files),
            seed,
            args,
            games,
            passed_files: 0,
            passed_cases: 0,
            total_time: Duration::ZERO,
            slowest: Default::default(),
        }
    }
}

impl Subject for SolverRounds<'_> {
    type Found = FailedFile;

    fn try_next_round(&mut self) -> Result<Round<FailedFile>, Failure> {
        let Some(StressFile { name, earlier, cases }) = self.files.next().transpose()? else {
            return Ok(Round::NoneLeft);
        };
        let trial = self.stress.try_file(&cases)?;
        if let Some(failure) = trial.failure {
            let number = |case| format!(", {} {}", self.stress.problem.words.case, earlier + case);
            let origin =
                format!("{name}{}{}", failure.case.map(number).unwrap_or_default(), self.seed);
            let kind = failure.kind;
            let found = FailedFile { cases, failure, origin: origin.clone() };
            return Ok(Round::Failed { origin, kind, found });
        }
        self.passed_files += 1;
        self.passed_cases += cases.len();
        self.total_time += trial.duration;
        if trial.duration >= self.slowest.0 {
            self.slowest = (trial.duration, name);
        }
        Ok(Round::Passed)
    }

    fn shrink(self, FailedFile { cases, failure, origin }: FailedFile, save: SaveFile) -> Finding {
        let Self { stress, files, args, games, .. } = self;
        let Stress { problem, workspace, .. } = stress;
        let mut later = files.map_while(|file| Some(file.ok()?.cases));
        let shrunk =
            stress.shrink(cases, failure, args.shrink_time, &|case| games.allow(case), &mut later);
        Finding {
            report: format!("{}\nfound in: {origin}\n", describe(problem, &shrunk)),
            about_saved_file: ending(shrunk.is_cut_short, workspace, args),
            saved: save_cases(save, problem, &shrunk.file),
        }
    }

    fn conclude(self) -> (String, Exit) {
        let Self { args, seed, slowest, .. } = self;
        let mut summary = format!(
            "passed: {} in {}{seed}\ntime: {:.1} ms a file on average, and {:.1} ms on the slowest, {}\n\
            These include start-up. `twixt run --repeat` compares speeds.\n",
            counted(self.passed_cases, self.stress.problem.words.case),
            counted(self.passed_files, "file"),
            1000.0 * self.total_time.as_secs_f64() / f64::from(self.passed_files),
            1000.0 * slowest.0.as_secs_f64(),
            slowest.1,
        );
        if args.problem.is_twixt() && args.tests.is_empty() && !self.games.let_white_win() {
            summary += "White never wins in a contest's games, so that is unchecked. `--shape playout` checks it.\n";
        }
        (summary, Exit::SUCCESS)
    }
}

fn save_cases(mut save: SaveFile, problem: &ProblemTools, cases: &[Answered]) -> Fallible {
    let input = save.file.with(&problem.file.text(cases)[..])?;
    let answers = AtomicFile::unnamed().with(&answer_text(problem, cases)[..])?;
    FileSet::write_test(input, answers, &mut save.destinations, true, crate::cli::console::report)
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
    let Shrunk { file, failure, is_flaky, suspects, .. } = shrunk;
    let SolverFailure { kind, details, case, .. } = failure;
    let text = String::from_utf8_lossy(&problem.file.text(file)).into_owned();
    let case = case.unwrap_or(file.len() as u64);
    let mut report =
        format!("{kind}: {details}\n{}\n", failure_messages(failure, ERROR_LINES_SHOWN));
    if text.lines().count() <= FILE_LINES_SHOWN {
        report += &(text + "\n");
    }
    report += &file[case as usize - 1].0.explanation(Some(Label::Case(problem.words.case, case)));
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
