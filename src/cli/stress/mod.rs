mod adapter;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::cli::adapter_options::AdapterOptions;
use crate::cli::console::{self, Exit, Failure, note, print_styled};
use crate::cli::options::{FolderOption, ProblemOption, SeedOption};
use crate::cli::shape_options::{ContestGames, ShapeOptions};
use crate::cli::solver_messages::{
    ERROR_LINES_SHOWN, build_messages, failure_messages, why_shrinking_stopped,
};
use crate::cli::solver_options::{SolverOptions, in_workspace, parse_seconds};
use crate::game::CONTEST_DATASETS;
use crate::problems::kit::mistake::{Mistake, NEWEST_CATALOGUE};
use crate::problems::kit::{Answered, ProblemTools, erased};
use crate::suite::diagnostic::{Fallible, Label, counted};
use crate::suite::pipeline::Threads;
use crate::tools::engine_testing::games::AdapterGames;
use crate::tools::engine_testing::marking::Marker;
use crate::tools::engine_testing::rounds::Rounds;
use crate::tools::engine_testing::stress::AdapterStress;
use crate::tools::files::folder::SUITES;
use crate::tools::files::names::shown;
use crate::tools::files::source::Source;
use crate::tools::files::{AtomicFile, Destinations, FileSet};
use crate::tools::making::cases::{Chunk, with_chunks};
use crate::tools::making::write::answer_text;
use crate::tools::running::failure::{FailureKind, SolverFailure};
use crate::tools::running::launch::Launch;
use crate::tools::running::process::Workspace;
use crate::tools::running::solver::Solver;
use crate::tools::running::stress::{Shrunk, Stress};

const FILE_LINES_SHOWN: usize = 12;
const SUSPECTS_SHOWN: usize = 6;

const EXAMPLES: &str = "\
Exit status: 0 the solver passed, 1 it failed, 2 it could not be run.

Examples:
  twixt stress solver.cpp
  twixt stress --rounds 1000 --timeout 0.5 --save bug.in -- python3 solver.py
  twixt stress --tests failing.in --shrink-time 60 Main.java
  twixt stress --records --size 5..24 --own-links cross --swap -- node adapter.js";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(skip)]
pub struct StressArgs {
    /// The solver: a source file, a folder, a zip or a command, which reads standard input and prints its answers
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    seed: SeedOption,
    /// How many generated files to try. The test set comes first, unless --shape or --size is given
    #[arg(long, value_name = "K", default_value_t = 200, value_parser = clap::value_parser!(u64).range(..=u64::MAX >> 8))]
    rounds: u64,
    #[command(flatten)]
    games: ShapeOptions,
    /// Try these tests, and nothing generated
    #[arg(long, value_name = "PATH", conflicts_with_all = ["seed", "rounds", "shape", "size", "records"])]
    tests: Vec<PathBuf>,
    #[command(flatten)]
    folders: FolderOption,
    #[command(flatten)]
    solver: SolverOptions,
    /// How long to spend on shrinking a failure
    #[arg(long, value_name = "SECONDS", default_value = "8", value_parser = parse_seconds)]
    shrink_time: Duration,
    /// Where to save the shrunk failure [default: twixt-failure.in, or twixt-failure.txt with --records]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemOption,
    #[command(flatten)]
    adapter: AdapterOptions,
    /// End some games in an illegal move, to which the engine must reply {"illegal": true}
    #[arg(long, requires = "records")]
    illegal_moves: bool,
    /// Let the engine call a game drawn once neither player can connect
    #[arg(long, requires = "records")]
    early_draws: bool,
}

impl StressArgs {
    fn save_path(&self) -> &Path {
        let usual = if self.adapter.records { "twixt-failure.txt" } else { "twixt-failure.in" };
        self.save.as_deref().unwrap_or(usual.as_ref())
    }
}

pub fn run(args: &StressArgs) -> Result<Exit, Failure> {
    if args.adapter.records {
        let games = args.adapter.games(&args.games, || args.seed.get())?;
        return in_workspace(|workspace| stress_adapter(args, workspace, games));
    } else if args.games.are_given() && !args.problem.is_twixt() {
        return Err(Failure::new("--size and --shape are for Twixt only"));
    }
    let games = args.games.contest_games()?;
    in_workspace(|workspace| stress_solver(args, workspace, &games))
}

/// Where a failure is saved, and the files that saving it must leave alone.
struct SaveFile {
    file: AtomicFile,
    destinations: Destinations,
}

impl SaveFile {
    fn write(mut self, problem: &ProblemTools, cases: &[Answered]) -> Fallible {
        let input = self.file.with(&problem.file.text(cases)[..])?;
        let answers = AtomicFile::unnamed().with(&answer_text(problem, cases)[..])?;
        FileSet::write_test(input, answers, &mut self.destinations)
    }
}

/// Builds the solver. The file for a failure is made first, so that a bad path costs no time.
fn prepare(
    args: &StressArgs,
    workspace: &Workspace,
    tests: &[Source],
) -> Result<(Launch, SaveFile), Failure> {
    let solver = Solver::of_words(&args.command, !args.solver.unconfined)?;
    args.solver.warn_about(std::slice::from_ref(&solver));
    let named_files =
        Vec::from_iter(solver.command.iter().map(|word| Source::named(word.as_ref())));
    let mut destinations = Destinations::new(named_files.iter().chain(tests));
    let save = SaveFile { file: destinations.create(args.save_path())?, destinations };
    let built = args.solver.builder(workspace).build(&solver, 0)?.built;
    let launch = built.map_err(|messages| {
        Failure::new(format!("the build failed:\n{}", build_messages(&messages).trim_end()))
    })?;
    Ok((launch, save))
}

fn stress_adapter(
    args: &StressArgs,
    workspace: &Workspace,
    games: AdapterGames,
) -> Result<Exit, Failure> {
    let (launch, save) = prepare(args, workspace, &[])?;
    // An adapter loads its engine from the user's folder.
    let launch = Launch { is_isolated: false, ..launch };
    let conditions = args.solver.conditions(1);
    let allows_early_draws = args.early_draws;
    let rounds = Rounds { games, has_illegal_moves: args.illegal_moves, allows_early_draws };
    let marker = Marker { allows_early_draws, ..Marker::default() };
    let stress = AdapterStress { workspace, launch, conditions, rounds, marker };
    adapter::try_rounds(stress, args.rounds, args.shrink_time, save.file)
}

fn stress_solver(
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
            try_files(stress, named, "", save, args, games)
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
    try_files(stress, files, &format!(", seed {seed}"), save, args, games)
}

/// What a solver is given in one run. A long test is split into several.
struct StressFile {
    name: String,
    /// How many cases of the test come before these.
    earlier: u64,
    cases: Vec<Answered>,
}

fn try_files(
    mut stress: Stress<'_>,
    files: impl Iterator<Item = Fallible<StressFile>>,
    seed: &str,
    save: SaveFile,
    args: &StressArgs,
    games: &ContestGames,
) -> Result<Exit, Failure> {
    let Stress { problem, workspace, .. } = stress;
    let mut count = 0;
    let mut cases = 0;
    let mut total = Duration::ZERO;
    let mut slowest = Default::default();
    let mut files = files.filter(|file| !file.as_ref().is_ok_and(|file| file.cases.is_empty()));
    while let Some(file) = files.next() {
        let StressFile { name, earlier, cases: file } = file?;
        let trial = stress.try_file(&file)?;
        if let Some(failure) = trial.failure {
            let number = |case| format!(", {} {}", problem.words.case, earlier + case);
            let origin = format!("{name}{}{seed}", failure.case.map(number).unwrap_or_default());
            note(format_args!("{origin}: {}; shrinking", failure.kind));
            let mut later = files.map_while(|file| Some(file.ok()?.cases));
            // An interruption still saves the smallest failure so far.
            let shrunk = stress.shrink(
                file,
                failure,
                args.shrink_time,
                &|case| games.allow(case),
                &mut later,
            );
            let saved = save.write(problem, &shrunk.file);
            let ending = if saved.is_ok() {
                ending(shrunk.is_cut_short, workspace, args)
            } else {
                String::new()
            };
            let report = format!("{}\nfound in: {origin}\n{ending}", describe(problem, &shrunk));
            let printed = Exit::of(print_styled(&report));
            return Ok(saved.map(|()| Exit::FINDING.max(printed))?);
        }
        count += 1;
        cases += file.len();
        total += trial.duration;
        slowest = std::cmp::max(slowest, (trial.duration, name));
    }
    if count == 0 {
        return Err(Failure::new("there was nothing to try"));
    }
    print_styled(&format!(
        "passed: {} in {}{seed}\ntime: {:.1} ms a file on average, and {:.1} ms on the slowest, {}\n\
        These include start-up. `twixt run --repeat` compares speeds.\n",
        counted(cases, problem.words.case),
        counted(count, "file"),
        1000.0 * total.as_secs_f64() / f64::from(count),
        1000.0 * slowest.0.as_secs_f64(),
        slowest.1,
    ))?;
    if args.problem.is_twixt() && args.tests.is_empty() && !games.let_white_win() {
        print_styled(
            "White never wins in a contest's games, so that is unchecked. `--shape playout` checks it.\n",
        )?;
    }
    Ok(Exit::SUCCESS)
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
