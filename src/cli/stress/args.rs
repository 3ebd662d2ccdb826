//! The arguments of `stress`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::cli::adapter_options::AdapterOptions;
use crate::cli::options::{FolderOption, ProblemOption, SeedOption};
use crate::cli::shape_options::ShapeOptions;
use crate::cli::solver_options::{SolverOptions, parse_seconds};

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
    pub command: Vec<OsString>,
    #[command(flatten)]
    pub seed: SeedOption,
    /// How many generated files to try. The test set comes first, unless --shape or --size is given
    #[arg(long, value_name = "K", default_value_t = 200, value_parser = clap::value_parser!(u64).range(..=u64::MAX >> 8))]
    pub rounds: u64,
    #[command(flatten)]
    pub games: ShapeOptions,
    /// Try these tests, and nothing generated
    #[arg(long, value_name = "PATH", conflicts_with_all = ["seed", "rounds", "shape", "size", "records"])]
    pub tests: Vec<PathBuf>,
    #[command(flatten)]
    pub folders: FolderOption,
    #[command(flatten)]
    pub solver: SolverOptions,
    /// How long to spend on shrinking a failure
    #[arg(long, value_name = "SECONDS", default_value = "8", value_parser = parse_seconds)]
    pub shrink_time: Duration,
    /// Where to save the shrunk failure [default: twixt-failure.in, or twixt-failure.txt with --records]
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub problem: ProblemOption,
    #[command(flatten)]
    pub adapter: AdapterOptions,
    /// End some games in an illegal move, to which the engine must reply {"illegal": true}
    #[arg(long, requires = "records")]
    pub illegal_moves: bool,
    /// Let the engine call a game drawn once neither player can connect
    #[arg(long, requires = "records")]
    pub early_draws: bool,
}

impl StressArgs {
    pub fn save_path(&self) -> &Path {
        let usual = if self.adapter.records { "twixt-failure.txt" } else { "twixt-failure.in" };
        self.save.as_deref().unwrap_or(usual.as_ref())
    }
}
