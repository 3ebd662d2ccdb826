//! The arguments of `run`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::value_parser;

use crate::cli::options::{FolderOption, ProblemOption};
use crate::cli::solver_options::SolverOptions;

const EXAMPLES: &str = "\
Solvers are kept from careless writing, but this is no defence against hostile code.

Exit status: 0 every solver is accepted, 1 one is not. In a package, each must get the verdict that
its folder names.

Examples:
  twixt run submissions/ --jobs 4 --cpu-limit 2 --memory 256 --format csv
  twixt run --tests big.in --repeat 9 --svg speed.svg old.cpp new.rs './solver --fast'
  twixt run --tests big.in --repeat 9 --baseline before.jsonl --format markdown solver.cpp";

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
    /// Benchmark: warm up, and then time each solver K times on each test
    #[arg(long, value_name = "K", value_parser = value_parser!(u16).range(1..))]
    pub repeat: Option<u16>,
    /// Compare each solver with its times in an earlier run's --format jsonl
    #[arg(long, value_name = "FILE", requires = "repeat")]
    pub baseline: Option<PathBuf>,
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
