mod marking;
mod speed;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish};

use super::console::{self, Exit, Failure, note};
use super::options::{FolderOption, OutputFormat, ProblemOption};
use super::solver_options::{SolverOptions, in_workspace};
use crate::characters::printable;
use crate::contest::running::contest::{Contest, Entry};
use crate::contest::running::process::{RunError, Workspace};
use crate::contest::running::solver::Solver;
use crate::contest::running::test_file::TestFile;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::files::Destinations;
use crate::files::folder::SUITES;
use crate::files::source::Source;
use crate::pipeline::{Pipeline, Threads};

use crate::problems::kit::shrink::lighten;

const EXAMPLES: &str = "\
This is not a sandbox: solvers run with all your rights.

Exit status: 0 every solver is accepted, 1 one is not.

Examples:
  twixt run submissions/ --jobs 4 --timeout 2 --memory 256
  twixt run --tests big.in --repeat 9 --svg speed.svg old.cpp new.rs './solver --fast'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(skip)]
pub struct RunArgs {
    /// Source files, executables, quoted commands, or folders of the first two
    #[arg(required = true, value_name = "SOLVER")]
    solvers: Vec<OsString>,
    /// A suite, or a folder or archive of them. It may be repeated [default: the problem's test set]
    #[arg(long, value_name = "PATH")]
    tests: Vec<PathBuf>,
    /// The seed of the test set
    #[arg(long, value_name = "S", default_value_t = 1, conflicts_with = "tests")]
    seed: u64,
    #[command(flatten)]
    folders: FolderOption,
    #[command(flatten)]
    problem: ProblemOption,
    #[command(flatten)]
    solver: SolverOptions,
    /// Benchmark: warm up, and then time each solver K times on each test
    #[arg(long, value_name = "K", value_parser = value_parser!(u16).range(1..))]
    repeat: Option<u16>,
    /// How many solvers may run at once. More than one disturbs the times
    #[arg(long, value_name = "J", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    jobs: u16,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
    /// Draw the accepted solvers' times to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn run(args: &RunArgs) -> Result<Exit, Failure> {
    in_workspace(|workspace| run_all(args, workspace))
}

fn run_all(args: &RunArgs, workspace: &Workspace) -> Result<Exit, Failure> {
    let languages = args.solver.languages();
    let threads = Threads::new(None);
    let problem = args.problem.tools();
    let mut solvers = Vec::new();
    for argument in &args.solvers {
        solvers.extend(Solver::find(argument, languages, args.folders.recursive)?);
    }
    let sources = if args.tests.is_empty() {
        Vec::new()
    } else {
        args.folders.sources(&args.tests, SUITES)?
    };
    let programs = Vec::from_iter(
        solvers.iter().flat_map(|solver| &solver.command).map(|word| Source::named(word.as_ref())),
    );
    let svg = args
        .svg
        .as_deref()
        .map(|path| Destinations::new(sources.iter().chain(&programs)).create(path))
        .transpose()?;

    let pipeline = args.problem.pipeline(&threads);
    let mut tests = prepare_tests(&sources, args, workspace, &pipeline)?;
    let count = tests.len();
    if args.repeat.is_some() {
        // A last test of one trivial case measures each solver's start-up.
        let least = lighten((problem.tests.generate)(0, 0..1).remove(0), &mut |_| Some(true));
        tests.push(TestFile::prepare(
            problem,
            "start-up".into(),
            Box::new(&problem.file.text(&[least])[..]),
            (workspace, count),
            &pipeline,
            drop,
        )?);
    }
    let numbered = Vec::from_iter(solvers.iter().enumerate());
    let builds = threads
        .map(&numbered, |&(number, solver)| languages.build(&solver.command, workspace, number));
    let entry =
        |(solver, built): (_, Result<_, RunError>)| Ok(Entry::new(solver, built?, tests.len()));
    let mut entries =
        solvers.into_iter().zip(builds).map(entry).collect::<Result<Vec<_>, RunError>>()?;

    let conditions = args.solver.conditions();
    let repeat = args.repeat.map(usize::from);
    let jobs = args.jobs.into();
    let contest =
        Contest { workspace, tests: &tests, words: problem.words, conditions, repeat, jobs };
    let bar =
        ProgressBar::new(contest.runs(entries.len()) as u64).with_finish(ProgressFinish::AndClear);
    let outcome = contest.run(&mut entries, || bar.inc(1));
    drop(bar);

    let tests = &tests[..count];
    let mut start_ups = Vec::new();
    for entry in &mut entries {
        start_ups.extend(entry.marks.drain(count..));
        entry.find_suspects(problem, tests, &pipeline);
    }
    let text = match args.format {
        OutputFormat::Jsonl => marking::rows(&entries, tests),
        OutputFormat::Text => {
            let speeds = if repeat.is_some() {
                speed::table(&entries, &start_ups, tests, problem.words)
            } else {
                String::new()
            };
            [
                marking::report(&entries, tests, problem.words),
                speeds,
                shrink_command(&entries, &sources, args),
            ]
            .concat()
            .into_bytes()
        }
    };
    let printed = Exit::of(console::print(&text));
    if let Some(file) = svg {
        file.with(speed::chart(&entries).as_bytes())?.commit()?;
    }
    if matches!(outcome, Err(RunError::Interrupted)) {
        note("The run was interrupted, so these results are incomplete.");
    }
    outcome?;
    Ok(printed.max(if entries.iter().all(Entry::is_accepted) {
        Exit::SUCCESS
    } else {
        Exit::FINDING
    }))
}

fn prepare_tests(
    sources: &[Source],
    args: &RunArgs,
    workspace: &Workspace,
    pipeline: &Pipeline<'_>,
) -> Fallible<Vec<TestFile>> {
    let problem = args.problem.tools();
    if sources.is_empty() {
        let prepare = |(number, (name, cases)): (_, (_, Vec<_>))| {
            TestFile::prepare(
                problem,
                name,
                Box::new(&problem.file.text(&cases)[..]),
                (workspace, number),
                pipeline,
                drop,
            )
        };
        return problem
            .tests
            .numbered_test_set(args.seed, pipeline.threads)
            .enumerate()
            .map(prepare)
            .collect();
    }
    let prepare = |(number, source): (_, &Source)| {
        let bytes = source.bytes().map_err(|error| Diagnostic::unreadable(error).within(source))?;
        let warn = |warning: Diagnostic| console::report(&warning.within(source));
        TestFile::prepare(problem, source.name(), bytes, (workspace, number), pipeline, warn)
            .map_err(|error| error.within(source).into())
    };
    sources.iter().enumerate().map(prepare).collect()
}

/// The `stress` command for the first solver that ran and failed.
fn shrink_command(entries: &[Entry], sources: &[Source], args: &RunArgs) -> String {
    let Some((entry, (test, _))) =
        entries.iter().find_map(|entry| Some((entry, entry.first_failure()?)))
    else {
        return String::new();
    };
    let mut words = vec!["twixt".to_owned(), "stress".into()];
    if !args.problem.is_twixt() {
        words.extend(["--problem".into(), args.problem.name.clone()]);
    }
    // A member of an archive has no path of its own.
    let paths = sources
        .get(test)
        .and_then(Source::own_path)
        .map_or(args.tests.clone(), |path| vec![path.into()]);
    words.extend(
        paths.iter().flat_map(|path| ["--tests".into(), path.to_string_lossy().into_owned()]),
    );
    if paths.is_empty() {
        words.extend(["--seed".into(), args.seed.to_string()]);
    }
    words.extend(args.solver.as_arguments());
    words.push("--".into());
    words.extend(entry.solver.command.iter().map(|word| word.to_string_lossy().into_owned()));
    let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    format!("\nTo shrink the first failure:\n  {}\n", printable(command))
}
