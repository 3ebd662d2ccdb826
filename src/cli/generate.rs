use std::fs;
use std::io::Write;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use crate::game::{CONTEST_SIZES, Verdict};
use crate::pipeline::ordered::{self, ScratchPool};
use crate::problems::connect::reader::Connect;
use crate::problems::connect::strong::strong_suite;
use crate::problems::rows::reader::Impartial;
use crate::problems::{ShootingRange, ThreeBattles};
use crate::testing::problem::{Answers, Contest};
use crate::{Generator, Shape};

use crate::cli::atomic_file::AtomicFile;
use crate::cli::console::{Exit, Failure, Output, until_failure};
use crate::cli::options::{ProblemName, ProblemOption, SeedOption, ThreadsOption, name_of, one_of};

const SHAPES: [(&str, Shape); 6] = [
    ("mixed", Shape::Mixed),
    ("random", Shape::Random),
    ("near-miss", Shape::NearMiss),
    ("longest", Shape::Longest),
    ("winding", Shape::Winding),
    ("tangle", Shape::Tangle),
];

const CASES_PER_JOB: u64 = 128;

const HELP: &str = "\
Shapes:
  mixed      Half are won; most of the rest fail only because of a crossing
  random     Pegs at random, which seldom win
  near-miss  None is won, though each would be if links could cross
  longest    As many moves as the limits and the board allow
  winding    The path doubles back
  tangle     Each link blocks the next, in a chain of 100 or more from N = 20 up

Examples:
  twixt gen --seed 1 --strong --out tests/
  twixt gen --seed 1 --count 1000000 --size 10..20 --answers big.ans > big.in
  twixt gen --seed 1 --count 500000 --skip 500000 --size 10..20 > second-half.in";

#[derive(clap::Args)]
#[command(after_help = HELP)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    seed: SeedOption,
    /// How many datasets [default: as many as a contest file may have]
    #[arg(long, value_name = "K")]
    count: Option<u64>,
    /// Leave out the first K datasets, to share a suite among machines
    #[arg(long, value_name = "K", default_value_t = 0)]
    skip: u64,
    /// N, or an inclusive range A..B [default: 4..20, or 20 for longest and tangle]
    #[arg(long, value_parser = parse_sizes)]
    size: Option<RangeInclusive<u8>>,
    /// The kind of game [default: mixed]
    #[arg(long, value_name = "NAME", value_parser = one_of(&SHAPES))]
    shape: Option<Shape>,
    /// One contest file that exposes every mistake that `audit` knows
    #[arg(long, conflicts_with_all = ["count", "skip", "size", "shape"])]
    strong: bool,
    /// Write the answers to this file
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Write contest-legal NAME.in files, and their answers as NAME.out, to this folder
    #[arg(long, value_name = "DIR", conflicts_with = "answers")]
    out: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemOption,
    #[command(flatten)]
    threads: ThreadsOption,
}

fn parse_sizes(text: &str) -> Result<RangeInclusive<u8>, String> {
    let (least, most) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    let size = |size: &str| {
        size.parse::<u32>()
            .map(|size| size.min(255) as u8)
            .map_err(|_| "expected N or A..B, such as 4..20")
    };
    let sizes = size(least)?..=size(most)?;
    Generator::new(0).sizes(sizes.clone()).map(|_| sizes).map_err(|error| error.to_string())
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    if args.problem.name != ProblemName::Connect
        && (args.strong || args.size.is_some() || args.shape.is_some())
    {
        return Err(Failure::new("--strong, --size and --shape are for Twixt only"));
    }
    let is_contest_size = |sizes: &RangeInclusive<u8>| {
        CONTEST_SIZES.contains(sizes.start()) && CONTEST_SIZES.contains(sizes.end())
    };
    if args.out.is_some() && !args.size.as_ref().is_none_or(is_contest_size) {
        return Err(Failure::new(
            "--out writes contest-legal files, so --size must be within 4..20",
        ));
    }
    let seed = args.seed.get();
    let named = |kind: &str| format!("{kind}-{seed}");
    match args.problem.name {
        ProblemName::Connect if args.strong => {
            let suite = strong_suite(seed, &args.threads.get());
            write::<Connect>(args, &named("strong"), |_| suite.clone())
        }
        ProblemName::Connect => {
            let shape = args.shape.unwrap_or_default();
            let (mut generator, mut kind) =
                (Generator::new(seed).shape(shape), name_of(&SHAPES, shape).to_owned());
            if let Some(sizes) = &args.size {
                generator = generator.sizes(sizes.clone()).expect("checked when parsed");
                kind += &format!("-n{}-{}", sizes.start(), sizes.end());
            }
            write::<Connect>(args, &named(&kind), |indices| Connect::generate(&generator, indices))
        }
        ProblemName::ThreeBattles => {
            type P = Impartial<ThreeBattles>;
            write::<P>(args, &named("three-battles"), |indices| P::generate(&seed, indices))
        }
        ProblemName::ShootingRange => {
            type P = Impartial<ShootingRange>;
            write::<P>(args, &named("shooting-range"), |indices| P::generate(&seed, indices))
        }
    }?;
    Ok(Exit::SUCCESS)
}

/// Some cases as text, without a file's opening or closing.
struct Part {
    indices: Range<u64>,
    cases: Vec<u8>,
    answers: Vec<u8>,
}

fn write<P: Contest>(
    args: &Args,
    name: &str,
    generate: impl Fn(Range<u64>) -> Answers<P> + Sync,
) -> Result<(), Failure> {
    let per_file = P::MAX_CASES as u64;
    let count = args.count.unwrap_or(per_file);
    let end = args
        .skip
        .checked_add(count)
        .ok_or_else(|| Failure::new("--skip plus --count is past 64 bits"))?;
    let per_job = if args.out.is_some() { per_file } else { CASES_PER_JOB };
    let jobs = (args.skip..end)
        .step_by(per_job as usize)
        .map(|start| start..end.min(start.saturating_add(per_job)));

    if let Some(folder) = &args.out {
        if !args.skip.is_multiple_of(per_file) {
            return Err(Failure::new(format!(
                "with --out, --skip must be a multiple of {per_file}, the size of a file"
            )));
        }
        fs::create_dir_all(folder).map_err(Failure::writing(folder))?;
        return for_each_part::<P>(args, jobs, generate, |part| {
            write_pair::<P>(folder, name, part)
        });
    }
    let mut output = Output::new()?;
    let mut answers = args.answers.as_deref().map(AtomicFile::new);
    output.write_all(P::opening(count).as_bytes())?;
    for_each_part::<P>(args, jobs, generate, |part| {
        output.write_all(&part.cases)?;
        answers.as_mut().map_or(Ok(()), |answers| answers.append(&part.answers))
    })?;
    output.write_all(P::CLOSING.as_bytes())?;
    output.flush()?;
    answers.map_or(Ok(()), AtomicFile::commit)
}

fn write_pair<P: Contest>(folder: &Path, name: &str, part: Part) -> Result<(), Failure> {
    let number = part.indices.start / P::MAX_CASES as u64 + 1;
    let path = |extension: &str| folder.join(format!("{name}-{number:06}.{extension}"));
    let opening = P::opening(part.indices.end - part.indices.start);
    AtomicFile::write(
        &path("in"),
        &[opening.as_bytes(), &part.cases, P::CLOSING.as_bytes()].concat(),
    )?;
    AtomicFile::write(&path("out"), &part.answers)
}

fn for_each_part<P: Contest>(
    args: &Args,
    jobs: impl Iterator<Item = Range<u64>> + Send,
    generate: impl Fn(Range<u64>) -> Answers<P> + Sync,
    deliver: impl FnMut(Part) -> Result<(), Failure> + Send,
) -> Result<(), Failure> {
    let make = |indices: Range<u64>| {
        let (mut cases, mut verdicts) = (Vec::new(), Vec::new());
        for (case, answer) in generate(indices.clone()) {
            P::write_case(&case, &mut cases);
            verdicts.push(Verdict::from(answer));
        }
        Part { indices, cases, answers: P::WORDS.lines(&verdicts) }
    };
    let mut outcome = Ok(());
    ordered::map(
        &args.threads.get(),
        &ScratchPool::new(|| ()),
        jobs,
        |(), job| make(job),
        &mut until_failure(&mut outcome, deliver),
    );
    outcome
}
