use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use super::console::{Exit, Failure, note, print_styled};
use super::options::{ProblemOption, SeedOption, with_problem};
use crate::input::characters::printable;
use crate::input::diagnostic::{Label, counted};
use crate::input::source::Source;
use crate::output::AtomicFile;
use crate::pipeline::Threads;
use crate::testing::failure::{FailureKind, SolverFailure};
use crate::testing::mistake::Mistake;
use crate::testing::problem::{Problem, file_text};
use crate::testing::process::Solver;
use crate::testing::stress::{Halt, Stress};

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
    /// The time limit for one file
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = parse_seconds)]
    timeout: Duration,
    /// Where to save the shrunk failure
    #[arg(long, value_name = "FILE", default_value = "twixt-failure.in")]
    save: PathBuf,
    #[command(flatten)]
    problem: ProblemOption,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or("expected a positive number of seconds")
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    with_problem!(args.problem, stress(args))
}

fn stress<P: Problem>(args: &Args) -> Result<Exit, Failure> {
    let (seed, threads) = (args.seed.get(), Threads::new(None));
    let solver = Solver::new(&args.command, args.timeout)
        .map_err(|error| Failure::new(format!("cannot supervise a solver: {error}")))?;
    let (mut stress, mut cases) = (Stress::<P>::new(solver), 0);
    for round in 0..args.rounds {
        let file = P::stress_file(seed, round, &threads);
        cases += file.len();
        let failure = match stress.try_file(&file) {
            Ok(Some(failure)) => failure,
            Ok(None) => continue,
            Err(halt) => return halted(halt, args),
        };
        note(format_args!("round {} of seed {seed}: {}; shrinking", round + 1, failure.kind));
        // An interruption still saves the smallest failure so far.
        let (file, failure, halt) = stress.shrink(file, failure);
        let mut report = describe(&file, &failure, &stress.suspects);
        let saved = AtomicFile::write(&args.save, &file_text(&file));
        if saved.is_ok() {
            report += &format!("\nsaved: {}\n", Source::File(args.save.clone()));
        }
        let printed = Exit::of(print_styled(&report));
        saved?;
        return halt.map_or(Ok(Exit::FINDING.max(printed)), |halt| halted(halt, args));
    }
    let (seconds, noun) = (stress.solver_time.as_secs_f64(), P::WORDS.case);
    print_styled(&format!(
        "passed: {} in {}, seed {seed}\nspeed: {:.2} ms a file, {:.0} {noun}s a second, start-up included\n",
        counted(cases, noun),
        counted(args.rounds, "file"),
        1000.0 * seconds / args.rounds as f64,
        cases as f64 / seconds,
    ))?;
    Ok(Exit::SUCCESS)
}

fn halted(halt: Halt, args: &Args) -> Result<Exit, Failure> {
    let program = printable(args.command[0].as_encoded_bytes());
    match halt {
        Halt::Interrupted { signal } => Ok(Exit(128 + signal)),
        Halt::CannotRun(error) => Err(Failure::new(format!("cannot run `{program}`: {error}"))),
    }
}

fn describe<P: Problem>(
    file: &[(P, bool)],
    failure: &SolverFailure,
    suspects: &[Mistake<P>],
) -> String {
    let SolverFailure { kind, details, suspect, errors } = failure;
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
    if *kind == FailureKind::WrongAnswer && !P::mistakes().is_empty() {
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
