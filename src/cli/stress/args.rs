//! The arguments of `stress`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::value_parser;

use crate::cli::options::engine_test::EngineTestOptions;
use crate::cli::options::shapes::ShapeOptions;
use crate::cli::options::solver::{SolverOptions, parse_seconds};
use crate::cli::options::{FolderOption, ProblemOption, SeedOption};

const USUAL_ROUNDS: u64 = 200;
const MOST_ROUNDS: u64 = u64::MAX >> 8;
/// So many games take up some gigabytes of the temporary folder, for each job.
const MOST_DATASETS: u64 = 10_000_000;

const EXAMPLES: &str = "\
Exit status: 0 the solver passed, 1 it failed, 2 it could not be run.

Examples:
  twixt stress solver.cpp
  twixt stress --rounds 1000 --timeout 0.5 --save bug.in -- python3 solver.py
  twixt stress --shape planted --count 100000 --jobs 8 --time 600 solver.cpp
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
    /// How many generated files to try. The test set comes first, unless --shape or --size is given [default: 200, or no limit with --time]
    #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(..=MOST_ROUNDS))]
    rounds: Option<u64>,
    /// Start new rounds for this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub time: Option<Duration>,
    /// The datasets in each generated file [default: as many as a contest file may have]
    #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..=MOST_DATASETS), conflicts_with = "records")]
    pub count: Option<u64>,
    /// How many files to try at once. The failure that is reported does not depend on it
    #[arg(long, value_name = "J", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256), conflicts_with = "records")]
    pub jobs: u16,
    #[command(flatten)]
    pub games: ShapeOptions,
    /// Try these tests, and nothing generated
    #[arg(long, value_name = "PATH", conflicts_with_all = ["seed", "rounds", "time", "count", "shape", "size"])]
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
    pub engine_test: EngineTestOptions,
    /// End some games in an illegal move, to which the engine must reply {"illegal": true}
    #[arg(long, requires = "records")]
    pub illegal_moves: bool,
    /// Let the engine call a game drawn once neither player can connect
    #[arg(long, requires = "records")]
    pub early_draws: bool,
}

impl StressArgs {
    pub fn rounds(&self) -> u64 {
        self.rounds.unwrap_or(if self.time.is_some() { MOST_ROUNDS } else { USUAL_ROUNDS })
    }

    pub fn save_path(&self) -> &Path {
        let usual = if self.engine_test.records { "twixt-failure.txt" } else { "twixt-failure.in" };
        self.save.as_deref().unwrap_or(usual.as_ref())
    }
}
