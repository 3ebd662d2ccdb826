//! Arguments that several subcommands share.

pub mod engine_test;
pub mod protocol;
pub mod records;
pub mod shapes;
#[cfg(unix)]
pub mod solver;

use std::hash::{BuildHasher, RandomState};
use std::num::NonZero;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ValueEnum, value_parser};

use super::console::{self, note};
use super::hint;
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::common::memory::memory_limit;
use crate::common::threads::Threads;
use crate::problems::{self, PROBLEMS, Problem};
use crate::suite::pipeline::Pipeline;
use crate::tools::files::Destinations;
use crate::tools::files::folder::{self, FolderRule};
use crate::tools::files::source::Source;
use crate::tools::problems::ProblemTools;
use crate::tools::problems::mistake::CATALOGUE;

/// One thread needs about this much.
const LEAST_MEMORY_BYTES: u64 = 64 << 20;

#[derive(Clone, clap::Args)]
pub struct FolderOption {
    /// Read the subfolders of a folder too
    #[arg(long)]
    pub recursive: bool,
}

impl FolderOption {
    /// The inputs that `paths` stand for.
    pub fn sources(&self, paths: &[PathBuf], rule: FolderRule) -> Fallible<Vec<Source>> {
        let (sources, warnings) = folder::expand(paths, rule, self.recursive);
        warnings.iter().for_each(console::report);
        Destinations::protect_from_stdout(&sources).map(|()| sources)
    }

    /// The same, where no path does not mean standard input.
    pub fn sources_if_given(&self, paths: &[PathBuf], rule: FolderRule) -> Fallible<Vec<Source>> {
        if paths.is_empty() { Ok(Vec::new()) } else { self.sources(paths, rule) }
    }
}

#[derive(Clone, clap::Args)]
pub struct ProblemOption {
    /// Which problem the suite is for [default: connect, which is Twixt]
    #[arg(long = "problem", id = "problem", value_name = "NAME")]
    #[arg(value_parser = PossibleValuesParser::new(PROBLEMS.map(|problem| problem.name)))]
    pub given: Option<String>,
}

impl ProblemOption {
    pub fn get(&self) -> &'static Problem {
        let named = |name| problems::named(name).expect("the name was checked");
        self.given.as_deref().map_or(PROBLEMS[0], named)
    }

    pub fn tools(&self) -> &'static ProblemTools {
        self.get().tools()
    }

    pub fn is_twixt(&self) -> bool {
        self.get().name == problems::connect::PROBLEM.name
    }

    pub fn pipeline<'a>(&self, threads: &'a Threads) -> Pipeline<'a> {
        hint::with_hints(self.get(), threads, Default::default(), Default::default())
    }
}

#[derive(clap::Args)]
pub struct ThreadsOption {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadsOption {
    pub fn get(&self) -> Threads {
        if let Some(limit) = memory_limit().filter(|&limit| limit < LEAST_MEMORY_BYTES) {
            let limit = limit >> 20;
            let least = LEAST_MEMORY_BYTES >> 20;
            let message =
                format!("memory is limited to {limit} MiB, and a large input may need {least}");
            console::report(&Diagnostic::warning(message));
        }
        Threads::new(self.threads.and_then(|count| NonZero::new(count.into())))
    }
}

#[derive(clap::Args)]
pub struct CatalogueOption {
    /// Refuse to run unless the mistakes and the test sets are those of this catalogue. This version has 4
    #[arg(long, value_name = "N", value_parser = parse_catalogue)]
    catalogue: Option<u8>,
}

fn parse_catalogue(text: &str) -> Result<u8, String> {
    let number = text.parse().ok().filter(|&number| number == CATALOGUE);
    number.ok_or_else(|| format!("this version has only catalogue {CATALOGUE}"))
}

#[derive(clap::Args)]
pub struct SeedOption {
    /// The same seed and options always give the same suite [default: picked, and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl SeedOption {
    pub fn get(&self) -> u64 {
        self.seed.unwrap_or_else(|| {
            let seed = RandomState::new().hash_one(0) >> 16;
            note(format_args!("seed: {seed}"));
            seed
        })
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    #[default]
    Text,
    /// A JSON object a line
    Jsonl,
}

/// A parser for one of some named values.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0))
        .map(|name| choices.iter().find(|choice| choice.0 == name).expect("the name was checked").1)
}

pub fn name_of<T: PartialEq>(choices: &[(&'static str, T)], value: T) -> &'static str {
    choices.iter().find(|choice| choice.1 == value).expect("every value has a name").0
}
