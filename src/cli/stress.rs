use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use super::console::{Exit, Failure, note, print_styled};
use super::options::{ProblemOption, SeedOption, with_problem};
use super::solver_options::{SolverOptions, in_workspace};
use crate::input::characters::printable;
use crate::input::diagnostic::{Label, counted};
use crate::input::source::{Source, shown};
use crate::output::Destinations;
use crate::pipeline::Threads;
use crate::testing::failure::{FailureKind, SolverFailure};
use crate::testing::mistake::Mistake;
use crate::testing::problem::{Problem, file_text};
use crate::testing::process::Workspace;
use crate::testing::stress::{Shrunk, Stress};

const ERROR_LINES_SHOWN: usize = 8;

const EXAMPLES: &str = "\
Exit status: 0 the solver passed, 1 it failed, 2 it could not be run.

Examples:
  twixt stress -- ./solver
  twixt stress --rounds 1000 --timeout 0.5 --save bug.in -- python3 solver.py";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(skip)]
pub struct Args {
    /// The solver, which reads a file on standard input and prints its answers
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    seed: SeedOption,
    /// How many files to try
    #[arg(long, value_name = "K", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..=u64::MAX >> 8))]
    rounds: u64,
    #[command(flatten)]
    solver: SolverOptions,
    /// Where to save the shrunk failure
    #[arg(long, value_name = "FILE", default_value = "twixt-failure.in")]
    save: PathBuf,
    #[command(flatten)]
    problem: ProblemOption,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    in_workspace(|workspace| with_problem!(args.problem, stress(args, workspace)))
}

fn stress<P: Problem>(args: &Args, workspace: &Workspace) -> Result<Exit, Failure> {
    let (seed, threads) = (args.seed.get(), Threads::new(None));
    let named_files: Vec<_> =
        args.command.iter().map(|word| Source::named(word.as_ref())).collect();
    let save = Destinations::new(&named_files).create(&args.save)?;
    let (command, conditions) = (&args.command, args.solver.conditions());
    let mut stress = Stress { workspace, command, conditions, suspects: P::mistakes(2) };
    let (mut cases, mut time) = (0, Duration::ZERO);
    for round in 0..args.rounds {
        let file = P::stress_file(seed, round);
        let trial = stress.try_file(&file)?;
        (cases, time) = (cases + file.len(), time + trial.duration);
        let Some(failure) = trial.failure else { continue };
        note(format_args!("round {} of seed {seed}: {}; shrinking", round + 1, failure.kind));
        // An interruption still saves the smallest failure so far.
        let Shrunk { file, failure, .. } = stress.shrink(file, failure, Duration::from_secs(8));
        let mut report = describe(&file, &failure, &stress.suspects);
        let saved = save.with(&file_text(&file)).and_then(|file| file.commit());
        if saved.is_ok() {
            report += &format!("\nsaved: {}\n", shown(&args.save));
        }
        let printed = Exit::of(print_styled(&report));
        saved?;
        return Ok(Exit::FINDING.max(printed));
    }
    let (seconds, noun) = (time.as_secs_f64(), P::WORDS.case);
    print_styled(&format!(
        "passed: {} in {}, seed {seed}\nspeed: {:.2} ms a file, {:.0} {noun}s a second, start-up included\n",
        counted(cases, noun),
        counted(args.rounds, "file"),
        1000.0 * seconds / args.rounds as f64,
        cases as f64 / seconds,
    ))?;
    Ok(Exit::SUCCESS)
}

fn describe<P: Problem>(
    file: &[(P, bool)],
    failure: &SolverFailure,
    suspects: &[Mistake<P>],
) -> String {
    let SolverFailure { kind, details, case, errors } = failure;
    let suspect = &(case.map_or(file.len(), |case| case as usize) - 1);
    let mut report =
        format!("{kind}: {details}\n\n{}\n", String::from_utf8_lossy(&file_text(file)));
    report += &file[*suspect].0.explanation(Some(Label::Case(P::WORDS.case, *suspect as u64 + 1)));
    if !errors.trim_ascii().is_empty() {
        report += "\nThe end of its standard error:\n";
        let lines: Vec<&[u8]> = errors.trim_ascii_end().split(|&byte| byte == b'\n').collect();
        for line in &lines[lines.len().saturating_sub(ERROR_LINES_SHOWN)..] {
            report += &format!("  {}\n", printable(line));
        }
    }
    if *kind == FailureKind::WrongAnswer {
        report += match suspects {
            [] => "\nNo single mistake in the catalogue fits all of its answers.\n",
            _ => "\nMistakes that fit all of its answers:\n",
        };
        for Mistake { name, description, .. } in suspects {
            report += &format!("  {name}: {description}\n");
        }
    }
    report
}
