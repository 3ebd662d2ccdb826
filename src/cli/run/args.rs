//! The arguments of `run`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::value_parser;

use crate::cli::options::solver::SolverOptions;
use crate::cli::options::{FolderOption, ProblemOption, one_of};
use crate::tools::running::marking::gate::ROUNDS_PER_STEP;
use crate::tools::running::marking::timing::{METRICS, Metric};

const EXAMPLES: &str = "\
Solvers are kept from careless writing, but this is no defence against hostile code.

Exit status: 0 every solver is accepted, 1 one is not, or --fail-if-slower fails. In a package, each
must get the verdicts that its folder allows.

Examples:
  twixt run submissions/ --jobs 4 --cpu-limit 2 --memory 256 --format csv
  twixt run --tests big.in --repeat 9 --svg speed.svg old.cpp new.rs './solver --fast'
  twixt run --tests big.in --fail-if-slower old.cpp new.cpp
  twixt run --tests big.in --metric instructions --baseline before.jsonl --fail-if-slower=1 new.cpp";

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum MarksFormat {
    #[default]
    Text,
    /// A JSON object for each solver and test
    Jsonl,
    /// A row for each solver, for a grade book
    Csv,
    /// The tables, for a pull request
    Markdown,
}

#[derive(Clone, clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(skip)]
pub struct RunArgs {
    /// Source files, executables, zips, quoted commands, class folders of submissions, or a problem package
    #[arg(required = true, value_name = "SOLVER")]
    pub solvers: Vec<OsString>,
    /// A suite, or a folder or archive of them. It may be repeated [default: the problem's test set]
    #[arg(long, value_name = "PATH")]
    pub tests: Vec<PathBuf>,
    /// The seed of the test set
    #[arg(long, value_name = "S", default_value_t = 1, conflicts_with = "tests")]
    pub seed: u64,
    #[command(flatten)]
    pub folders: FolderOption,
    #[command(flatten)]
    pub problem: ProblemOption,
    #[command(flatten)]
    pub solver: SolverOptions,
    /// Benchmark: warm up, and then time each solver K times on each test. A gate in pairs adds rounds until it can decide [default: 15 for a comparison or a --metric, and 1 for instructions]
    #[arg(long, value_name = "K", value_parser = value_parser!(u16).range(1..))]
    repeat: Option<u16>,
    /// What is ranked, compared and gated. Valgrind counts the instructions [default: clock]
    #[arg(long, value_parser = one_of(&METRICS))]
    metric: Option<Metric>,
    /// Compare each solver with its times in an earlier run's --format jsonl
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Exit 1 unless each solver is shown to be less than this much slower than in the baseline, or else than the first solver, in total and on every test [default: 10]
    #[arg(long, value_name = "PERCENT",  value_parser = parse_percent)]
    #[arg(num_args = 0..=1, require_equals = true)]
    pub fail_if_slower: Option<Option<f64>>,
    /// A short name for a solver. It may be repeated, in the order of the solvers
    #[arg(long = "name", value_name = "NAME")]
    pub names: Vec<String>,
    /// How many solvers may run at once. More than one disturbs the clock; see --cpu-limit
    #[arg(long, value_name = "J", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    pub jobs: u16,
    /// Give a solver no more tests once it has failed one
    #[arg(long)]
    pub fail_fast: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    pub format: MarksFormat,
    /// Draw the accepted solvers' times to this file
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

impl RunArgs {
    pub fn metric(&self) -> Metric {
        self.metric.unwrap_or(Metric::Clock)
    }

    /// The fewest timed rounds, if this is a benchmark.
    pub fn repeat(&self) -> Option<usize> {
        let is_implied =
            self.metric.is_some() || self.baseline.is_some() || self.fail_if_slower.is_some();
        let usual = if self.metric().is_exact() { 1 } else { ROUNDS_PER_STEP };
        self.repeat.map(usize::from).or(is_implied.then_some(usual))
    }
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').unwrap_or(text).parse().ok();
    percent
        .filter(|percent| (0.0..f64::INFINITY).contains(percent))
        .ok_or("expected a percentage, such as 10")
}
