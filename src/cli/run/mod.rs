//! `run`: marks solvers on tests, and benchmarks them.

mod args;
mod chart;
mod marking;
mod package;
mod report;
mod rows;
mod speed;
mod table;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use self::args::MarksFormat;
pub use self::args::RunArgs;
use self::speed::Speeds;
use super::console::{self, Exit, Failure, note};
use super::options::solver::in_workspace;
use crate::common::characters::printable;
use crate::common::diagnostic::{Diagnostic, Severity};
use crate::common::threads::Threads;
use crate::tools::files::folder::SUITES;
use crate::tools::files::source::Source;
use crate::tools::files::{Destinations, FileSet};
use crate::tools::running::executing::cachegrind;
use crate::tools::running::executing::workspace::{RunError, Workspace};
use crate::tools::running::marking::baseline::Baseline;
use crate::tools::running::marking::contest::{Contest, Entry};
use crate::tools::running::marking::gate::{Gate, USUAL_THRESHOLD_PERCENT};
use crate::tools::running::marking::preparation::Preparation;
use crate::tools::running::marking::standing::Standing;
use crate::tools::running::marking::timing::ranking;
use crate::tools::running::marking::trial::Conditions;
use crate::tools::running::submissions::package::Package;
use crate::tools::running::submissions::roster::Roster;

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
    if args.fail_if_slower.is_some() && args.baseline.is_none() && names.len() < 2 {
        return Err(Failure::new("--fail-if-slower needs two solvers, or a --baseline"));
    } else if args.metric().is_exact() {
        cachegrind::check_installed()?;
    }
    args.solver.warn_about(&roster.solvers);
    let given = if args.tests.is_empty() {
        Vec::new()
    } else {
        args.folders.sources(&args.tests, SUITES)?
    };
    let with_own_tests = package.filter(|_| given.is_empty());
    let sources = with_own_tests.map_or(&given, |package| &package.tests);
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
    let builder = args.solver.builder(workspace);
    let preparation = Preparation {
        problem,
        builder,
        pipeline: &pipeline,
        sources,
        seed: args.seed,
        warn: console::report,
    };
    let bar = progress_bar("building", roster.solvers.len());
    let (mut entries, tests) = preparation.run(roster.solvers, move || bar.inc(1))?;
    entries.iter_mut().zip(&names).for_each(|(entry, name)| entry.solver.name.clone_from(name));
    with_own_tests.map(|package| package.use_own_data(&tests, problem.words)).transpose()?;
    let metric = args.metric();
    let baseline =
        baseline_file.map(|file| Baseline::read(&file, &tests, &names, metric)).transpose()?;
    for fault in baseline.iter().flat_map(|baseline| &baseline.faults) {
        if args.fail_if_slower.is_some() {
            return Err(Box::new(fault.clone()).into());
        }
        console::report(&Diagnostic { severity: Severity::Warning, ..fault.clone() });
    }
    baseline.iter().flat_map(|baseline| &baseline.warnings).for_each(console::report);
    let threshold = args.fail_if_slower.flatten().unwrap_or(USUAL_THRESHOLD_PERCENT) / 100.0;
    let gate = (baseline.is_some() || args.fail_if_slower.is_some()).then_some(Gate {
        metric,
        threshold,
        baseline,
    });

    let mut contest = Contest {
        workspace,
        tests: &tests,
        problem,
        conditions: Conditions {
            counts_instructions: metric.is_exact(),
            ..args.solver.conditions(args.jobs.into())
        },
        repeat: args.repeat(),
        gate: gate.as_ref(),
        jobs: args.jobs.into(),
        fail_fast: args.fail_fast,
    };
    if let Some(package) = package.filter(|_| args.solver.cpu_limit.is_none()) {
        contest.conditions = package::derive_conditions(package, args, &entries, &contest)?;
    }
    let bar = progress_bar("running", 0);
    let outcome = contest.run(&mut entries, &move |done, planned| {
        bar.set_length(planned as u64);
        bar.set_position(done as u64);
    });
    if let Err(error @ RunError::CannotCount(_)) = outcome {
        return Err(error.into());
    }
    entries.iter_mut().for_each(|entry| entry.find_suspects(problem, &tests, &pipeline));

    let speeds = Speeds {
        ranking: ranking(&entries, metric),
        metric,
        tests: &tests,
        words: problem.words,
        gate: gate.as_ref(),
    };
    let mut text = report::report(args, &entries, &roster.skipped, &speeds);
    if matches!(args.format, MarksFormat::Text) {
        text.extend(report::shrink_command(&entries, sources, args, workspace).bytes());
    }
    let printed = Exit::of(console::print(&text));
    if package.is_some() {
        note(package::summary(&entries, &tests).trim_end());
    }
    if let Some(file) = svg {
        FileSet::write_one(file.with(chart::chart(&speeds).as_bytes())?)?;
    }
    if matches!(outcome, Err(RunError::Interrupted)) {
        note("The run was interrupted, so these results are incomplete.");
    }
    outcome?;
    Ok(printed.max(exit_status(args, &entries, &speeds)))
}

fn exit_status(args: &RunArgs, entries: &[Entry], speeds: &Speeds<'_>) -> Exit {
    if let Some(fault) = args.fail_if_slower.and_then(|_| speeds.gate?.fault(entries)) {
        note(format_args!("--fail-if-slower: {fault}"));
        return Exit::FINDING;
    }
    if entries.iter().all(Standing::is_as_expected) { Exit::SUCCESS } else { Exit::FINDING }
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

/// A bar on standard error, if that is a terminal.
fn progress_bar(stage: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")
        .expect("the template is valid");
    ProgressBar::new(steps as u64)
        .with_style(style)
        .with_message(stage)
        .with_finish(ProgressFinish::AndClear)
}
