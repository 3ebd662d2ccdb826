use std::io::Write;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use super::console::{self, Exit, Failure, Output, json_line};
use super::options::engine_test::EngineTestOptions;
use super::options::shapes::{ShapeOptions, parse_lengths};
use super::options::{CatalogueOption, ProblemOption, SeedOption, ThreadsOption, one_of};
use crate::common::diagnostic::{Diagnostic, Fallible, listed};
use crate::suite::pipeline::jobs;
use crate::tools::engine_testing::games::GAMES_PER_ROUND;
use crate::tools::engine_testing::protocol::{Reply, game_line};
use crate::tools::files::names::{has_extension, shown, uncompressed_name};
use crate::tools::files::writing::output_folder::OutputFolder;
use crate::tools::files::writing::spooled_file::Encode;
use crate::tools::files::{Destinations, FileSet, SpooledFile};
use crate::tools::making::package::{
    PACKAGE_FORMATS, PackageFormat, check_destination, write_package,
};
use crate::tools::making::write::{CASES_PER_JOB, Generate, TestFolder, parts, write_suite};
use crate::tools::problems::connect::case::game_cases;
use crate::tools::problems::connect::strong::strong_suite;

/// As many games as `stress --records` tries.
const USUAL_RECORDS: u64 = 200 * GAMES_PER_ROUND;

const HELP: &str = "\
Shapes:
  mixed      Half are won; most of the rest fail only because of a crossing
  planted    Much as mixed, and several times as quick: for large suites
  random     Pegs at random, which seldom win
  near-miss  None is won, though each would be if links could cross
  longest    As many moves as the limits and the board allow
  winding    The path doubles back
  tangle     Each link blocks the next, in a chain of 100 or more from N = 20 up
  dense      Nearly as many links as the size allows, of which any one may decide
  playout    Uniformly random legal moves to the end: either player may win, or nobody

Examples:
  twixt gen --seed 1 --test-set --out tests/
  twixt gen --seed 1 --test-set --package legacy --out connect.zip
  twixt gen --seed 1 --count 1000000 --shape planted --size 10..20 --out big.in.zst --answers big.ans
  twixt gen --seed 1 --count 1000 --size 40 --moves 801 --out long.in
  twixt gen --seed 1 --count 500000 --skip 500000 --shape planted --size 10..20 > second-half.in
  twixt gen --seed 1 --records --size 5..24 --swap --answers replies.jsonl > games.txt";

#[derive(clap::Args)]
#[command(after_help = HELP)]
#[group(skip)]
pub struct GenArgs {
    #[command(flatten)]
    seed: SeedOption,
    /// How many datasets [default: as many as a contest file may have, or 4000 with --records]
    #[arg(long, value_name = "K")]
    count: Option<u64>,
    /// Leave out the first K datasets, to share a suite among machines
    #[arg(long, value_name = "K", default_value_t = 0)]
    skip: u64,
    #[command(flatten)]
    games: ShapeOptions,
    /// The number of moves in a game, or an inclusive range A..B. It is always odd
    #[arg(long, value_name = "M", value_parser = parse_lengths, conflicts_with_all = ["test_set", "strong", "records"])]
    moves: Option<RangeInclusive<usize>>,
    /// All the tests that a contest needs, as at most 25 files
    #[arg(long, requires = "out", conflicts_with_all = ["count", "skip", "size", "shape", "strong", "records"])]
    test_set: bool,
    /// Put the test set in a Kattis problem package: `legacy` for problemtools and DOMjudge, `2025-09` for BAPCtools
    #[arg(long, value_name = "FORMAT", value_parser = one_of(&PACKAGE_FORMATS), requires = "test_set", conflicts_with = "answer_extension")]
    package: Option<PackageFormat>,
    #[command(flatten)]
    catalogue: CatalogueOption,
    /// One contest file that exposes every mistake about crossings
    #[arg(long, conflicts_with_all = ["count", "skip", "size", "shape", "records"])]
    strong: bool,
    /// Write the answers to this file
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Write one suite to NAME.in, NAME.in.gz or NAME.in.zst. Any other folder or .zip gets contest-legal files, with their answers
    #[arg(long, value_name = "PATH", conflicts_with = "records")]
    out: Option<PathBuf>,
    /// Let --out replace tests that differ
    #[arg(long, requires = "out")]
    force: bool,
    /// With --out, the extension of the answer files
    #[arg(long, value_name = "EXTENSION", value_parser = ["out", "ans"], default_value = "out", requires = "out")]
    answer_extension: String,
    #[command(flatten)]
    problem: ProblemOption,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    engine_test: EngineTestOptions,
}

impl GenArgs {
    /// The path of `--out`, if its name is that of one file.
    fn suite_path(&self) -> Option<&Path> {
        let is_file =
            |path: &&Path| has_extension(path, &["in"]) || uncompressed_name(path) != *path;
        self.out.as_deref().filter(is_file)
    }

    /// The path of `--out`, if that is a folder or a zip.
    fn set_path(&self) -> Option<&Path> {
        self.out.as_deref().filter(|_| self.suite_path().is_none())
    }

    fn check_out(&self) -> Result<(), Failure> {
        let Some(path) = &self.out else { return Ok(()) };
        let cause = if has_extension(&uncompressed_name(path), &["tar", "tgz"]) {
            "--out writes no tar archive; name a folder or a .zip"
        } else if self.suite_path().is_some() && path.is_dir() {
            "this is the name of one suite, but a folder has it"
        } else if self.suite_path().is_some() && self.test_set {
            "this is the name of one suite, and --test-set needs a folder or a .zip"
        } else if self.set_path().is_some() && self.answers.is_some() {
            "a folder or a .zip gets its own answer files; for --answers, name the suite NAME.in"
        } else {
            return Ok(());
        };
        Err(Box::new(Diagnostic::error(cause).within(shown(path))).into())
    }

    /// Writes the set that `fill` makes to a folder or a zip.
    fn write_set(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut TestFolder<'_>) -> Fallible,
    ) -> Fallible {
        let mut tests = TestFolder {
            problem: self.problem.tools(),
            folder: OutputFolder::create(path, self.force, console::report)?,
            answer_extension: if self.package.is_some() { "ans" } else { &self.answer_extension },
        };
        fill(&mut tests)?;
        let others = Vec::from_iter(tests.folder.commit()?.iter().map(|test| shown(test)));
        if self.force && !others.is_empty() {
            let message = format!("these tests are left from another run: {}", listed(&others, 50));
            console::report(&Diagnostic::warning(message));
        }
        Ok(())
    }

    fn indices(&self, usual_count: u64) -> Result<Range<u64>, Failure> {
        let end = self.skip.checked_add(self.count.unwrap_or(usual_count));
        Ok(self.skip..end.ok_or_else(|| Failure::new("--skip plus --count is past 64 bits"))?)
    }
}

pub fn run(args: &GenArgs) -> Result<Exit, Failure> {
    args.check_out()?;
    if let (true, Some(folder)) = (args.test_set, &args.out) {
        write_test_set(args, folder)?;
    } else if args.engine_test.records {
        write_records(args)?;
    } else if args.problem.is_twixt() {
        write_games(args)?;
    } else if args.strong || args.games.are_given() || args.moves.is_some() {
        return Err(Failure::new("--strong, --moves, --size and --shape are for Twixt only"));
    } else {
        write_cases(args)?;
    }
    Ok(Exit::SUCCESS)
}

fn write_test_set(args: &GenArgs, path: &Path) -> Fallible {
    let problem = args.problem.tools();
    let threads = args.threads.get();
    let files = |seed| problem.tests.numbered_test_set(seed, &threads);
    let Some(format) = args.package else {
        return args.write_set(path, |tests| {
            files(args.seed.get()).try_for_each(|file| tests.write(&file.name, &file.cases))
        });
    };
    check_destination(path, args.force)?;
    let seed = args.seed.get();
    let files = Vec::from_iter(files(seed));
    args.write_set(path, |tests| write_package(format, seed, &files, tests))
}

fn write_cases(args: &GenArgs) -> Result<(), Failure> {
    let problem = args.problem.tools();
    let seed = args.seed.get();
    write(args, &format!("{}-{seed}", args.problem.get().name), CASES_PER_JOB, &|indices| {
        (problem.tests.generate)(seed, indices)
    })
}

/// Twixt's generator has options of its own.
fn write_games(args: &GenArgs) -> Result<(), Failure> {
    let games = args.games.contest_games()?;
    if args.set_path().is_some() && !games.keep_to_contest() {
        let message = "--out writes contest-legal files to a folder, so --size must be within 4..20, and --shape not playout; NAME.in takes any games";
        return Err(Failure::new(message));
    }
    let seed = args.seed.get();
    if args.strong {
        let suite = strong_suite(seed, &args.threads.get());
        return write(args, &format!("strong-{seed}"), CASES_PER_JOB, &|_| {
            game_cases(suite.clone())
        });
    }
    let generator = games.generator(seed);
    if let Some(lengths) = &args.moves {
        let name = format!("{}-m{}-{}-{seed}", games.name(), lengths.start(), lengths.end());
        let generator = generator.with_lengths(lengths.clone()).map_err(Failure::new)?;
        return write(args, &name, CASES_PER_JOB, &|indices| game_cases(generator.games(indices)));
    }
    let name = format!("{}-{seed}", games.name());
    write(args, &name, generator.batch_size(), &|indices| game_cases(generator.games(indices)))
}

fn write(
    args: &GenArgs,
    name: &str,
    cases_per_job: u64,
    generate: Generate<'_>,
) -> Result<(), Failure> {
    let problem = args.problem.tools();
    let indices = args.indices(problem.file.max_cases as u64)?;
    let threads = args.threads.get();
    if let Some(folder) = args.set_path() {
        if !args.skip.is_multiple_of(problem.file.max_cases as u64) {
            let message = format!(
                "with --out, --skip must be a multiple of {}, the size of a file",
                problem.file.max_cases
            );
            return Err(Failure::new(message));
        }
        let fill =
            |tests: &mut TestFolder<'_>| tests.write_numbered(name, generate, indices, &threads);
        return Ok(args.write_set(folder, fill)?);
    }
    write_with_answers(args, |encode, write| {
        write_suite(problem, generate, indices, cases_per_job, &threads, encode, write)
    })
}

fn write_records(args: &GenArgs) -> Result<(), Failure> {
    let games = args.engine_test.games(&args.games, || args.seed.get())?;
    let jobs = parts(args.indices(USUAL_RECORDS)?, CASES_PER_JOB);
    let make = |_: &mut (), indices: Range<u64>| {
        let mut lines = String::new();
        let mut replies = Vec::new();
        for board in indices.map(|index| games.game(index, None)) {
            lines += &game_line(&board);
            if args.answers.is_some() {
                json_line(&mut replies, &Reply::of(&board));
            }
        }
        (lines, replies)
    };
    // Records go only to standard output, so they need no encoding.
    write_with_answers(args, |_, write| {
        jobs::try_map(
            &args.threads.get(),
            || (),
            jobs,
            make,
            |(lines, replies)| write(lines.as_bytes(), &replies),
        )
    })
}

/// Takes some of the suite's text, and the answers to it.
type WritePart<'a> = &'a mut (dyn FnMut(&[u8], &[u8]) -> Result<(), Failure> + Send);

/// Writes one suite and its answers as a set, so that neither lies beside an older one of the other.
fn write_suite_file(
    args: &GenArgs,
    path: &Path,
    make_parts: impl FnOnce(Encode, WritePart<'_>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut destinations = Destinations::new([]);
    let mut suite = destinations.create(path)?;
    let answer_file = args.answers.as_deref().map(|path| destinations.create(path)).transpose()?;
    let mut answer_file = answer_file.unwrap_or_else(SpooledFile::unnamed);
    make_parts(suite.share_compression(), &mut |cases, answers| {
        Ok(suite.append(cases).and_then(|()| answer_file.append(answers))?)
    })?;
    Ok(FileSet::write_test(suite, answer_file, &mut destinations, args.force, console::report)?)
}

/// Sends the parts to `--out` or standard output, and their answers to `--answers`, whole or not at all.
fn write_with_answers(
    args: &GenArgs,
    make_parts: impl FnOnce(Encode, WritePart<'_>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    if let Some(path) = args.suite_path() {
        return write_suite_file(args, path, make_parts);
    }
    let answer_file = args.answers.as_deref().map(|path| Destinations::new([]).create(path));
    let mut output = Output::new()?;
    let mut answer_file = answer_file.transpose()?;
    let written = make_parts(Ok, &mut |cases, answers| {
        output.write_all(cases)?;
        Ok(answer_file.as_mut().map_or(Ok(()), |file| file.append(answers))?)
    });
    match (written.and_then(|()| Ok(output.flush()?)), &args.answers) {
        (Err(Failure::ClosedPipe), Some(path)) => Err(Failure::new(format!(
            "the suite's reader closed the pipe, so {} was not written",
            shown(path)
        ))),
        (written, _) => written.and_then(|()| Ok(answer_file.map_or(Ok(()), FileSet::write_one)?)),
    }
}
