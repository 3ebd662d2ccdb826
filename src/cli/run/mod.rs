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
use crate::common::threads::Threads;
use crate::tools::files::folder::SUITES;
use crate::tools::files::source::Source;
use crate::tools::files::{Destinations, FileSet};
use crate::tools::running::executing::workspace::RunError;
use crate::tools::running::marking::contest::{Entry, StepCounter};
use crate::tools::running::marking::gate::USUAL_THRESHOLD_PERCENT;
use crate::tools::running::marking::settings::{RunResults, RunSettings};
use crate::tools::running::marking::standing::Standing;
use crate::tools::running::marking::timing::ranking;

pub fn run(args: &RunArgs) -> Result<Exit, Failure> {
    let mut args = args.clone();
    let package = package::take_from(&mut args)?;
    let tests = args.folders.sources_if_given(&args.tests, SUITES)?;
    let baseline = args.baseline.as_deref().map(Source::named);
    Destinations::protect_from_stdout(&baseline)?;
    let threads = Threads::new(None);
    in_workspace(|workspace| {
        let settings = RunSettings {
            problem: args.problem.tools(),
            pipeline: &args.problem.pipeline(&threads),
            builder: args.solver.builder(workspace),
            conditions: args.solver.conditions(args.jobs.into()),
            package: package.as_ref(),
            solvers: &args.solvers,
            names: &args.names,
            is_recursive: args.folders.recursive,
            tests: &tests,
            seed: args.seed,
            metric: args.metric(),
            repeat: args.repeat(),
            fail_fast: args.fail_fast,
            baseline,
            gate_percent: args.fail_if_slower.map(|given| given.unwrap_or(USUAL_THRESHOLD_PERCENT)),
            chart: args.svg.as_deref(),
            warn: console::report,
            note: |text| note(text),
            stage: progress_bar,
        };
        print(&args, &settings, settings.run()?)
    })
}

fn print(args: &RunArgs, settings: &RunSettings<'_>, results: RunResults) -> Result<Exit, Failure> {
    let RunResults { entries, skipped, tests, gate, chart, outcome } = results;
    let speeds = Speeds {
        ranking: ranking(&entries, settings.metric),
        metric: settings.metric,
        tests: &tests,
        words: settings.problem.words,
        gate: gate.as_ref(),
    };
    let mut text = report::report(args, &entries, &skipped, &speeds);
    if matches!(args.format, MarksFormat::Text) {
        text.extend(
            report::shrink_command(&entries, settings.sources(), args, settings.builder.workspace)
                .bytes(),
        );
    }
    let printed = Exit::of(console::print(&text));
    if settings.package.is_some() {
        note(package::summary(&entries, &tests).trim_end());
    }
    if let Some(file) = chart {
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

/// A bar on standard error, if that is a terminal.
fn progress_bar(stage: &'static str) -> Box<StepCounter<'static>> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")
        .expect("the template is valid");
    let bar = ProgressBar::new(0)
        .with_style(style)
        .with_message(stage)
        .with_finish(ProgressFinish::AndClear);
    Box::new(move |done, planned| {
        bar.set_length(planned as u64);
        bar.set_position(done as u64);
    })
}
