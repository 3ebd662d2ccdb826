use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::game::Verdict;
use crate::input::characters::printable;
use crate::input::source::Source;
use crate::pipeline::Threads;
use crate::testing::check::{Flaw, leading_answers, mark_all};
use crate::testing::diagnose::Diagnose;
use crate::testing::problem::Answers;
use crate::testing::shrink::{Trial, shrink};

use crate::cli::atomic_file::AtomicFile;
use crate::cli::console::{Exit, Failure, counted, note, print_styled};
use crate::cli::options::{ProblemOption, SeedOption, with_problem};
use crate::cli::solver::{Ending, MAX_OUTPUT_BYTES, Run, Solver};

/// After this long, the smallest failure so far is reported.
const SHRINKING_TIME: Duration = Duration::from_secs(8);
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
    with_problem!(args.problem, |problem| stress(problem, args))
}

/// How a solver failed on one file.
struct Finding {
    /// Shrinking keeps to one kind of failure.
    kind: &'static str,
    details: String,
    /// The index of the first case that has no right answer.
    suspect: usize,
    errors: Vec<u8>,
}

struct Harness<'a, P: Diagnose> {
    args: &'a Args,
    solver: Solver<'a>,
    diagnosis: P::Diagnosis,
    solver_time: Duration,
    /// The failure being shrunk, and until when.
    hunted: Option<(&'static str, Instant)>,
    /// The latest finding on each file that had one of that kind.
    findings: Vec<(Vec<u8>, Finding)>,
    /// What ended the run early.
    halt: Option<Result<Exit, Failure>>,
}

impl<P: Diagnose> Harness<'_, P> {
    fn try_file(&mut self, file: &Answers<P>) -> Option<Finding> {
        let run = match self.solver.run(&text_of::<P>(file)) {
            Ok(Run { ending: Ending::Interrupted(signal), .. }) => Err(Ok(Exit(128 + signal))),
            Ok(run) => Ok(run),
            Err(error) => {
                let program = printable(self.args.command[0].as_encoded_bytes());
                Err(Err(Failure::new(format!("cannot run `{program}`: {error}"))))
            }
        };
        let run = run.map_err(|halt| self.halt = Some(halt)).ok()?;
        self.solver_time += run.duration;
        P::observe(&mut self.diagnosis, file, &leading_answers(&run.output));
        assess::<P>(run, file, self.args.timeout)
    }
}

impl<P: Diagnose> Trial<P> for Harness<'_, P> {
    fn fails(&mut self, file: &Answers<P>) -> bool {
        let finding = self
            .try_file(file)
            .filter(|finding| self.hunted.is_some_and(|(kind, _)| kind == finding.kind));
        finding.map(|finding| self.findings.push((text_of::<P>(file), finding))).is_some()
    }

    fn is_out_of_time(&self) -> bool {
        self.halt.is_some() || self.hunted.is_some_and(|(_, deadline)| Instant::now() > deadline)
    }
}

fn text_of<P: Diagnose>(file: &Answers<P>) -> Vec<u8> {
    P::file(file.iter().map(|(case, _)| case))
}

fn assess<P: Diagnose>(run: Run, file: &Answers<P>, timeout: Duration) -> Option<Finding> {
    let verdicts: Vec<Verdict> = file.iter().map(|&(_, answer)| answer.into()).collect();
    let flaw = mark_all(&run.output[..], &verdicts).into_iter().next();
    let (kind, details) = match (run.ending, &flaw) {
        (Ending::TimedOut | Ending::Interrupted(_), _) => {
            ("timeout", format!("it was still running after {timeout:?}"))
        }
        (Ending::Flooded, _) => {
            ("output flood", format!("it printed more than {MAX_OUTPUT_BYTES} bytes"))
        }
        (Ending::Exited(status), _) if !status.success() => match status.signal() {
            Some(signal) => {
                let name = signal_hook::low_level::signal_name(signal).unwrap_or("unnamed");
                ("crash", format!("it was killed by signal {signal} ({name})"))
            }
            None => ("crash", format!("it exited with status {}", status.code().unwrap_or(-1))),
        },
        (_, None) => return None,
        (_, Some(Flaw::TooFew { given: 0 })) if !run.has_read => {
            ("no output", "it exited without reading its input, and printed nothing".into())
        }
        (_, Some(Flaw::TooFew { given: 0 })) => ("no output", "it printed nothing".into()),
        (_, Some(flaw)) => {
            let kind = if matches!(flaw, Flaw::Wrong { .. }) {
                "wrong answer"
            } else {
                "malformed output"
            };
            let unread = if run.has_read {
                ""
            } else {
                "; it seems to have exited without reading its input"
            };
            (kind, flaw.describe(P::WORDS, file.len() as u64) + unread)
        }
    };
    let right = leading_answers(&run.output)
        .into_iter()
        .zip(file)
        .take_while(|(given, (_, answer))| given == answer)
        .count();
    Some(Finding { kind, details, suspect: right.min(file.len() - 1), errors: run.errors })
}

fn stress<P: Diagnose>(_: &P, args: &Args) -> Result<Exit, Failure> {
    let (seed, threads) = (args.seed.get(), Threads::new(None));
    let solver = Solver::new(&args.command, args.timeout)
        .map_err(|error| Failure::new(format!("cannot supervise a solver: {error}")))?;
    let (diagnosis, solver_time, hunted, findings, halt) = Default::default();
    let mut harness = Harness::<P> { args, solver, diagnosis, solver_time, hunted, findings, halt };
    let mut cases = 0;
    for round in 0..args.rounds {
        let file = P::stress_file(seed, round, &threads);
        cases += file.len();
        if let Some(finding) = harness.try_file(&file) {
            note(format_args!("round {} of seed {seed}: {}; shrinking", round + 1, finding.kind));
            return shrink_and_report(harness, file, finding);
        } else if let Some(halt) = harness.halt {
            return halt;
        }
    }
    let (seconds, noun) = (harness.solver_time.as_secs_f64(), P::WORDS.case);
    print_styled(&format!(
        "passed: {} in {}, seed {seed}\nspeed: {:.2} ms a file, {:.0} {noun}s a second, start-up included\n",
        counted(cases, noun),
        counted(args.rounds, "file"),
        1000.0 * seconds / args.rounds as f64,
        cases as f64 / seconds,
    ))?;
    Ok(Exit::SUCCESS)
}

/// An interruption still saves the smallest failure so far.
fn shrink_and_report<P: Diagnose>(
    mut harness: Harness<'_, P>,
    file: Answers<P>,
    finding: Finding,
) -> Result<Exit, Failure> {
    let suspect = finding.suspect;
    harness.hunted = Some((finding.kind, Instant::now() + SHRINKING_TIME));
    harness.findings.push((text_of::<P>(&file), finding));
    let file = shrink(file, suspect, &mut harness);
    let text = text_of::<P>(&file);
    let (_, finding) = harness
        .findings
        .iter()
        .rfind(|(failed, _)| *failed == text)
        .expect("only failing files are kept");

    let mut report =
        format!("{}: {}\n\n{}\n", finding.kind, finding.details, String::from_utf8_lossy(&text));
    report += &P::illustrate(&file[finding.suspect].0, finding.suspect + 1);
    let errors: Vec<&[u8]> = finding.errors.trim_ascii_end().split(|&byte| byte == b'\n').collect();
    if !finding.errors.trim_ascii().is_empty() {
        report += "\nThe end of its standard error:\n";
        errors[errors.len().saturating_sub(ERROR_LINES_SHOWN)..]
            .iter()
            .for_each(|line| report += &format!("  {}\n", printable(line)));
    }
    if finding.kind == "wrong answer" {
        report += &P::conclude(&harness.diagnosis);
    }
    let saved = AtomicFile::write(&harness.args.save, &text);
    if saved.is_ok() {
        report += &format!("\nsaved: {}\n", Source::File(harness.args.save.clone()));
    }
    let printed = Exit::of(print_styled(&report));
    saved?;
    harness.halt.unwrap_or(Ok(Exit::FINDING.max(printed)))
}
