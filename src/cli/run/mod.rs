mod args;
mod chart;
mod marking;
mod package;
mod rows;
mod speed;
mod table;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use self::args::MarksFormat;
pub use self::args::RunArgs;
use self::speed::Speeds;
use super::console::{self, Exit, Failure, note};
use super::options::solver::in_workspace;
use crate::common::characters::printable;
use crate::common::diagnostic::Fallible;
use crate::common::threads::Threads;
use crate::problems::shared_tools::ContestFile;
use crate::problems::shared_tools::mistake::NEWEST_CATALOGUE;
use crate::problems::shared_tools::shrink::lighten;
use crate::suite::pipeline::Pipeline;
use crate::tools::files::folder::SUITES;
use crate::tools::files::source::Source;
use crate::tools::files::{Destinations, FileSet};
use crate::tools::running::building::builder::BuildOutcome;
use crate::tools::running::executing::workspace::{RunError, Workspace};
use crate::tools::running::marking::baseline::{Baseline, USUAL_LEAST_PERCENT};
use crate::tools::running::marking::contest::{Contest, Entry};
use crate::tools::running::marking::failure::FailureKind;
use crate::tools::running::marking::standing::Standing;
use crate::tools::running::marking::test_file::TestFile;
use crate::tools::running::marking::timing::ranking;
use crate::tools::running::submissions::package::Package;
use crate::tools::running::submissions::roster::Roster;
use crate::tools::running::submissions::solver::Solver;

pub fn run(args: &RunArgs) -> Result<Exit, Failure> {
    let mut args = args.clone();
    let package = package::take_from(&mut args)?;
    in_workspace(|workspace| run_all(&args, package.as_ref(), workspace))
}

fn run_all(
    args: &RunArgs,
    package: Option<&Package>,
    workspace: &Workspace,
) -> Result<Exit, Failure> {
    let mut roster = Roster {
        workspace,
        own_commands: args.solver.own_commands(),
        is_recursive: args.folders.recursive,
        is_confined: !args.solver.unconfined,
        solvers: Vec::new(),
        skipped: Vec::new(),
    };
    package.map(|package| package.add_submissions(&mut roster)).transpose()?;
    let found = add_solvers(args, &mut roster);
    for skipped in &roster.skipped {
        note(format_args!("skipped {}: {}", printable(&skipped.name), skipped.reason));
    }
    let names = found?;
    args.solver.warn_about(&roster.solvers);
    let sources = match package {
        _ if !args.tests.is_empty() => args.folders.sources(&args.tests, SUITES)?,
        Some(package) => package.tests()?,
        None => Vec::new(),
    };
    let words = roster.solvers.iter().flat_map(|solver| &solver.command);
    let programs = Vec::from_iter(words.map(|word| Source::named(word.as_ref())));
    let baseline_file = args.baseline.as_deref().map(Source::named);
    Destinations::protect_from_stdout(&baseline_file)?;
    let inputs = sources.iter().chain(&programs).chain(&baseline_file);
    let create = |path| Destinations::new(inputs).create(path);
    let svg = args.svg.as_deref().map(create).transpose()?;

    let problem = args.problem.tools();
    let threads = Threads::new(None);
    let pipeline = args.problem.pipeline(&threads);
    let has_failed = AtomicBool::new(false);
    let (builds, tests) = std::thread::scope(|scope| {
        let builds = scope.spawn(|| build_all(&roster.solvers, args, workspace, &has_failed));
        let tests = prepare_tests(&sources, args, workspace, &pipeline);
        has_failed.store(tests.is_err(), Relaxed);
        (builds.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), tests)
    });
    let mut tests = tests?;
    package.map(|package| package.verify_answers(&tests, problem.words)).transpose()?;
    roster.solvers.iter_mut().zip(&names).for_each(|(solver, name)| solver.name.clone_from(name));
    let least_percent = args.fail_if_slower.flatten().unwrap_or(USUAL_LEAST_PERCENT);
    let baseline = baseline_file
        .map(|file| Baseline::read(&file, &tests, &names, least_percent))
        .transpose()?;
    baseline.iter().flat_map(|baseline| &baseline.warnings).for_each(console::report);
    let count = tests.len();
    if args.repeat.is_some() {
        // A last test of one trivial case measures each solver's start-up.
        let least = lighten(&(problem.tests.generate)(0, 0..1)[0].0, &mut |_| Some(true));
        let text = Box::new(std::io::Cursor::new(problem.file.text(&[least])));
        tests.push(TestFile::prepare(
            problem,
            "start-up".into(),
            text,
            workspace,
            &pipeline,
            &drop,
        )?);
    }
    let entries = roster.solvers.into_iter().zip(builds?);
    let mut entries =
        Vec::from_iter(entries.map(|(solver, built)| Entry::new(solver, built, tests.len())));

    let mut contest = Contest {
        workspace,
        tests: &tests,
        words: problem.words,
        conditions: args.solver.conditions(args.jobs.into()),
        repeat: args.repeat.map(usize::from),
        jobs: args.jobs.into(),
        fail_fast: args.fail_fast,
    };
    if let Some(package) = package.filter(|_| args.solver.cpu_limit.is_none()) {
        let conditions = args.solver.without_usual_timeout().conditions(args.jobs.into());
        let limit = package::derive_time_limit(
            package,
            &entries,
            Contest { conditions, ..contest.clone() },
        )?;
        contest.conditions = args.solver.with_cpu_limit(limit).conditions(args.jobs.into());
    }
    let bar = progress_bar("running", contest.runs(entries.len()));
    let outcome = contest.run(&mut entries, || bar.inc(1));
    drop(bar);

    let tests = &tests[..count];
    for entry in &mut entries {
        entry.find_suspects(problem, tests, &pipeline);
    }
    let speeds = Speeds {
        ranking: ranking(&entries),
        tests,
        words: problem.words,
        baseline: baseline.as_ref(),
    };
    let text = match args.format {
        MarksFormat::Jsonl => rows::json_lines(&entries, &roster.skipped, tests, baseline.as_ref()),
        MarksFormat::Csv => rows::csv(&entries, &roster.skipped, tests),
        MarksFormat::Markdown => markdown_report(args, &entries, &speeds).into_bytes(),
        MarksFormat::Text => {
            let advice = shrink_command(&entries, &sources, args, workspace);
            (text_report(args, &entries, &speeds) + &advice).into_bytes()
        }
    };
    if baseline.is_some() && matches!(args.format, MarksFormat::Jsonl | MarksFormat::Csv) {
        note((table::columns(&speeds.ranking_table()) + &speeds.regressions()).trim_end());
    }
    let printed = Exit::of(console::print(&text));
    if package.is_some() {
        note(package::summary(&entries, tests).trim_end());
    }
    if let Some(file) = svg {
        FileSet::write_one(file.with(chart::chart(&speeds).as_bytes())?)?;
    }
    if matches!(outcome, Err(RunError::Interrupted)) {
        note("The run was interrupted, so these results are incomplete.");
    }
    outcome?;
    let gate_fault = args.fail_if_slower.and_then(|_| speeds.gate_fault());
    gate_fault.iter().for_each(|fault| note(format_args!("--fail-if-slower: {fault}")));
    let is_fine = gate_fault.is_none() && entries.iter().all(Standing::is_as_expected);
    Ok(printed.max(if is_fine { Exit::SUCCESS } else { Exit::FINDING }))
}

/// Adds the solvers of the command line. Returns the name that each solver is to have in reports,
/// which it gets only after its build, so that the build's messages have the true paths.
fn add_solvers(args: &RunArgs, roster: &mut Roster<'_>) -> Result<Vec<String>, Failure> {
    if args.names.len() > args.solvers.len() {
        return Err(Failure::new("--name is given more often than there are solvers to name"));
    }
    let mut names = Vec::from_iter(roster.solvers.iter().map(|solver| solver.name.clone()));
    for (index, argument) in args.solvers.iter().enumerate() {
        roster.add(argument)?;
        match (args.names.get(index), &roster.solvers[names.len()..]) {
            (None, added) => names.extend(added.iter().map(|solver| solver.name.clone())),
            (Some(name), [_]) => names.push(name.clone()),
            (Some(name), _) => {
                let message =
                    format!("--name {} would be the name of a whole class", printable(name));
                return Err(Failure::new(message));
            }
        }
    }
    let is_shared = |name: &&String| names.iter().filter(|other| other == name).count() > 1;
    match args.names.iter().find(is_shared) {
        Some(name) => Err(Failure::new(format!("two solvers are named {}", printable(name)))),
        None => Ok(names),
    }
}

/// A benchmark leads with its ranking, and says no more of the marks than who failed.
fn text_report(args: &RunArgs, entries: &[Entry], speeds: &Speeds<'_>) -> String {
    let Speeds { tests, words, .. } = *speeds;
    if args.repeat.is_none() || speeds.ranking.is_empty() {
        return marking::report(entries, tests, words);
    }
    let mut parts = Vec::from_iter(speeds.tables().iter().map(|text| table::columns(text)));
    parts.extend([speeds.regressions(), speeds.warnings(), marking::failures(entries, tests)]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn markdown_report(args: &RunArgs, entries: &[Entry], speeds: &Speeds<'_>) -> String {
    let mut tables = Vec::new();
    if args.repeat.is_some() {
        tables = speeds.tables();
        speeds.regressions().lines().chain(speeds.warnings().lines()).for_each(note);
    }
    if args.repeat.is_none() || !entries.iter().all(Entry::is_accepted) {
        tables.push(marking::verdicts(entries, speeds.words));
    }
    Vec::from_iter(tables.iter().map(|text| table::markdown(text))).join("\n")
}

/// A bar on standard error, if that is a terminal.
fn progress_bar(stage: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")
        .expect("the template is valid");
    ProgressBar::new(steps as u64)
        .with_style(style)
        .with_message(stage)
        .with_finish(ProgressFinish::AndClear)
}

/// Builds on every core. No more builds start once `is_abandoned` is set.
fn build_all(
    solvers: &[Solver],
    args: &RunArgs,
    workspace: &Workspace,
    is_abandoned: &AtomicBool,
) -> Result<Vec<BuildOutcome>, RunError> {
    let bar = progress_bar("building", solvers.len());
    let build = |&(number, solver): &(usize, &Solver)| {
        if is_abandoned.load(Relaxed) {
            return Err(RunError::Interrupted);
        }
        args.solver.builder(workspace).build(solver, number).inspect(|_| bar.inc(1))
    };
    Threads::new(None).map(&Vec::from_iter(solvers.iter().enumerate()), build).into_iter().collect()
}

fn prepare_tests(
    sources: &[Source],
    args: &RunArgs,
    workspace: &Workspace,
    pipeline: &Pipeline<'_>,
) -> Fallible<Vec<TestFile>> {
    let problem = args.problem.tools();
    if sources.is_empty() {
        let prepare = |ContestFile { name, cases, .. }| {
            TestFile::prepare(
                problem,
                name,
                Box::new(&problem.file.text(&cases)[..]),
                workspace,
                pipeline,
                &drop,
            )
        };
        return problem
            .tests
            .numbered_test_set(args.seed, NEWEST_CATALOGUE, pipeline.threads)
            .map(prepare)
            .collect();
    }
    let prepare =
        |source| TestFile::of_source(problem, source, workspace, pipeline, console::report);
    sources.iter().map(prepare).collect()
}

/// The `stress` command for the first solver that ran and failed.
fn shrink_command(
    entries: &[Entry],
    sources: &[Source],
    args: &RunArgs,
    workspace: &Workspace,
) -> String {
    let Some((entry, (test, _))) = entries
        .iter()
        .filter(|entry| !Standing::is_as_expected(entry))
        .filter_map(|entry| Some((entry, entry.first_failure()?)))
        .find(|(_, (_, failure))| failure.kind != FailureKind::Flaky)
    else {
        return String::new();
    };
    if workspace.holds(entry.solver.command[0].as_ref()) {
        return "\nTo shrink a failure, unpack the archive and give that solver to `twixt stress`.\n".into();
    }
    let mut words = vec!["twixt".to_owned(), "stress".into()];
    if !args.problem.is_twixt() {
        words.extend(["--problem".into(), args.problem.get().name.into()]);
    }
    // A member of an archive has no path of its own, so the whole archive is named.
    words.extend(match sources.get(test).map(Source::stored_in) {
        Some(path) => ["--tests".into(), path.to_string_lossy().into_owned()],
        None => ["--seed".into(), args.seed.to_string()],
    });
    words.extend(args.solver.as_arguments());
    words.push("--".into());
    words.extend(entry.solver.command.iter().map(|word| word.to_string_lossy().into_owned()));
    let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    format!("\nTo shrink the first failure:\n  {}\n", printable(command))
}
