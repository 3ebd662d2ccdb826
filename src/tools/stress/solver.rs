//! Runs a contest solver on files, several at once, until it fails on one.

use std::num::NonZero;
use std::ops::{Range, RangeInclusive};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::Instant;

use super::diagnosis::{Conclusion, Diagnosis, Observation, Pick, Piece, Subject, diagnose};
use super::parts::{Parts, SHARE_FACTOR, time_parts};
use super::{Observer, StressResult, StressSettings};
use crate::common::diagnostic::{Diagnostic, Fallible};
use crate::common::lock::lock;
use crate::common::threads::Threads;
use crate::generate::Generator;
use crate::suite::pipeline::{Pipeline, jobs};
use crate::tools::files::source::Source;
use crate::tools::problems::connect::case::GameCase;
use crate::tools::problems::mistake::Mistake;
use crate::tools::problems::{Answered, AnyCase, ContestFile, ProblemTools};
use crate::tools::running::executing::workspace::RunError;
use crate::tools::running::marking::failure::{FailureKind, Symptom};
use crate::tools::running::marking::stored_test::StoredTest;
use crate::tools::running::marking::suspects::Suspects;
use crate::tools::running::marking::test_file::TestFile;
use crate::tools::running::marking::trial::{Conditions, Trial};

/// Each short file that comes before a long first round has this many times fewer cases than the next.
const LENGTH_FACTOR: u64 = 32;

pub struct SolverTest<'a> {
    pub settings: StressSettings<'a>,
    pub problem: &'a ProblemTools,
    /// For reading tests. It has one thread, since the jobs have the cores.
    pub pipeline: Pipeline<'a>,
    pub tests: &'a [Source],
    pub warn: fn(&Diagnostic),
    /// Without one, only `tests` are tried.
    pub seed: Option<u64>,
    /// With one, each round has its games, and there is no test set.
    pub generator: Option<Generator>,
    /// The sizes of board that shrinking must keep to.
    pub sizes: Option<RangeInclusive<u8>>,
    /// The cases in each round.
    pub count: Option<u64>,
    pub jobs: NonZero<usize>,
}

/// How long a solver took over the files that it passed.
#[derive(Default)]
pub struct FileTimes {
    pub total_seconds: f64,
    pub slowest: (f64, String),
}

pub struct SolverFinding {
    /// The name of the file that first failed.
    pub name: String,
    pub diagnosis: Diagnosis<Answered>,
    /// The file of the diagnosis, and its last case.
    pub test: StoredTest,
    pub last_case: Option<AnyCase>,
    /// The known mistakes that would account for the failure.
    pub suspects: Vec<Mistake>,
}

/// A file that has yet to be made. The job that tries it makes it too, so that making keeps pace.
enum PlannedFile<'a> {
    Given(&'a Source),
    Listed(ContestFile),
    /// The first `length` cases of a round. Rounds are numbered from 0.
    Round {
        number: u64,
        length: u64,
    },
}

/// Why no more files are tried.
enum EarlyEnd {
    /// A file's name, the cases of it that were run, the file, and that run.
    Failed(String, Range<u64>, StoredTest, Box<Observation>),
    OutOfTime,
    Fault(Box<Diagnostic>),
}

impl SolverTest<'_> {
    pub fn run(
        &self,
        observer: &mut dyn Observer,
    ) -> Fallible<StressResult<FileTimes, SolverFinding>> {
        let (start, every_core) = (Instant::now(), Threads::new(None));
        let test_set = self.seed.filter(|_| self.generator.is_none());
        let test_set = test_set.map(|seed| self.problem.tests.numbered_test_set(seed, &every_core));
        let rounds = self.seed.map_or(0, |_| self.settings.rounds);
        let short_starts = self.short_lengths().into_iter().filter(|_| rounds > 0);
        let mut first = (self.tests.iter().map(PlannedFile::Given))
            .chain(test_set.into_iter().flatten().map(PlannedFile::Listed))
            .chain(short_starts.map(|length| PlannedFile::Round { number: 0, length }));
        let mut later =
            (0..rounds).map(|number| PlannedFile::Round { number, length: self.round_length() });

        let suspects = Mutex::new(Suspects::new(self.problem));
        let mut times = FileTimes::default();
        let mut seconds_per_case = f64::INFINITY;
        let mut take_result = |(name, test, trial, is_whole): (String, StoredTest, Trial, bool)| {
            let seconds = trial.cost[0];
            if !is_whole && trial.failure.is_none() {
                seconds_per_case = seconds / test.count as f64;
                return Ok(());
            }
            // The known mistakes are slower than a good solver, so they see only the start of a long
            // file that passed.
            let most =
                if trial.failure.is_some() { usize::MAX } else { self.problem.file.max_cases };
            lock(&suspects).add(
                &self.pipeline,
                &test,
                &trial.answers[..most.min(trial.answers.len())],
            );
            if trial.failure.is_some() {
                return Err(EarlyEnd::Failed(name, 0..test.count, test, observation(trial).into()));
            }
            // A long file's limit has room for a hang that ends, which its pace then gives away.
            let usual = SHARE_FACTOR * seconds_per_case * test.count as f64;
            if seconds > usual.max(self.settings.conditions.time(0).as_secs_f64()) {
                let file = TriedFile { solver: self, test: &test, suspects: &suspects, start };
                match time_parts(&file, test.count, trial.limit_seconds, &mut |part, most| {
                    file.run(part, most)
                }) {
                    Some(Parts::Hang(index, seen)) => {
                        return Err(EarlyEnd::Failed(name, index..index + 1, test, seen));
                    }
                    _ => seconds_per_case = seconds / test.count as f64,
                }
            }
            observer.passed_file(test.count);
            times.total_seconds += seconds;
            if seconds >= times.slowest.0 {
                times.slowest = (seconds, name);
            }
            Ok(())
        };
        // No long file starts before the short ones have passed, since its job would have to be waited for.
        let end = (self.try_files(&mut first, start, &mut take_result))
            .and_then(|()| self.try_files(&mut later, start, &mut take_result));
        match end {
            Ok(()) | Err(EarlyEnd::OutOfTime) => Ok(StressResult::Passed(times)),
            Err(EarlyEnd::Fault(fault)) => Err(fault),
            Err(EarlyEnd::Failed(name, cases, test, seen)) => {
                let failure = seen.failure.as_ref().expect("the file failed");
                let case = failure.case.filter(|_| failure.kind == FailureKind::WrongAnswer);
                observer.failed_file(&self.origin(&name, case), failure.kind);
                let file = TriedFile { solver: self, test: &test, suspects: &suspects, start };
                Ok(StressResult::Failed(file.finding(name, cases, *seen)?.into()))
            }
        }
    }

    /// Such as `round 3, dataset 7, seed 1`.
    pub fn origin(&self, name: &str, case: Option<u64>) -> String {
        let case = case.map(|case| format!(", {} {case}", self.problem.words.case));
        let seed = self.seed.map(|seed| format!(", seed {seed}"));
        format!("{name}{}{}", case.unwrap_or_default(), seed.unwrap_or_default())
    }

    fn round_length(&self) -> u64 {
        self.count.unwrap_or(self.problem.file.max_cases as u64)
    }

    /// The starts of the first round that are tried before it. For 100,000 cases they have 20, 97 and 3,125.
    fn short_lengths(&self) -> Vec<u64> {
        let (least, whole) = (self.problem.file.max_cases as u64, self.round_length());
        let shorter = |length: &u64| Some(length / LENGTH_FACTOR);
        let lengths =
            std::iter::successors(shorter(&whole), shorter).take_while(|&length| length > least);
        let mut lengths = Vec::from_iter(lengths.chain((whole > least).then_some(least)));
        lengths.reverse();
        lengths
    }

    /// Tries `jobs` files at a time, and takes their results in the order of the files, so that the
    /// number of jobs changes nothing. A result also says whether its file was more than a short start.
    fn try_files<'a>(
        &self,
        files: &mut (dyn Iterator<Item = PlannedFile<'a>> + Send),
        start: Instant,
        take_result: &mut (
                 dyn FnMut((String, StoredTest, Trial, bool)) -> Result<(), EarlyEnd> + Send
             ),
    ) -> Result<(), EarlyEnd> {
        let machine = RwLock::new(());
        let first_timeout = AtomicU64::new(u64::MAX);
        let try_file = |_: &mut (), (file, index): (PlannedFile<'_>, u64)| {
            let is_whole = match file {
                PlannedFile::Round { number: 1.., .. } if start.elapsed() >= self.settings.time => {
                    return Err(EarlyEnd::OutOfTime);
                }
                PlannedFile::Round { length, .. } => length == self.round_length(),
                _ => true,
            };
            let shared = machine.read().unwrap_or_else(PoisonError::into_inner);
            let (name, test) = self.make(file).map_err(EarlyEnd::Fault)?;
            let try_test = || {
                self.try_test(&self.settings.conditions, &test)
                    .map_err(|error| EarlyEnd::Fault(error.into()))
            };
            let is_timeout = |trial: &Trial| {
                trial.failure.as_ref().is_some_and(|it| it.kind == FailureKind::Timeout)
            };
            let mut trial = try_test()?;
            drop(shared);
            // Other jobs may have caused a timeout, so it counts only if it also comes without them.
            if self.jobs.get() > 1 && is_timeout(&trial) {
                let _alone = machine.write();
                // A later file is never reported once an earlier one has timed out alone.
                if index < first_timeout.load(Relaxed) {
                    trial = try_test()?;
                    first_timeout
                        .fetch_min(if is_timeout(&trial) { index } else { u64::MAX }, Relaxed);
                }
            }
            Ok((name, test, trial, is_whole))
        };
        jobs::try_map(
            &Threads::new(Some(self.jobs)),
            || (),
            files.zip(0..),
            try_file,
            |result| take_result(result?),
        )
    }

    /// Returns the file's name too.
    fn make(&self, file: PlannedFile<'_>) -> Fallible<(String, StoredTest)> {
        let (problem, workspace) = (self.problem, self.settings.workspace);
        Ok(match file {
            PlannedFile::Given(source) => (
                source.to_string(),
                TestFile::of_source(problem, source, workspace, &self.pipeline, self.warn)?.stored,
            ),
            PlannedFile::Listed(ContestFile { name, cases, .. }) => {
                (name, StoredTest::of_cases(problem, workspace, &cases)?)
            }
            PlannedFile::Round { number, length } => (
                format!("round {}", number + 1),
                StoredTest::write(problem, workspace, length, self.round_cases(number))?,
            ),
        })
    }

    /// The cases of a round, and perhaps more after them. Those of a generator are the ones that
    /// `gen --skip` gives for the rounds before.
    fn round_cases(&self, round: u64) -> Box<dyn Iterator<Item = Answered>> {
        let indices = |count: u64| round * count..(round + 1) * count;
        let (stress_file, seed) = (self.problem.tests.stress_file, self.seed.unwrap_or_default());
        match &self.generator {
            Some(generator) => {
                Box::new(generator.games(indices(self.round_length())).map(GameCase::answered))
            }
            // A long file is made of the usual rounds' files, each of which has one case at least.
            None => Box::new(
                indices(self.count.unwrap_or(1)).flat_map(move |part| stress_file(seed, part)),
            ),
        }
    }

    fn try_test(&self, conditions: &Conditions, test: &StoredTest) -> Result<Trial, RunError> {
        let StressSettings { workspace, launch, .. } = &self.settings;
        let mut trial = conditions.try_solver(workspace, launch, self.problem.words, test)?;
        // Once a line is lost or repeated, later answers are out of step, and are not known to be wrong.
        if let Some(failure) = trial
            .failure
            .as_mut()
            .filter(|it| it.kind == FailureKind::WrongAnswer && it.symptom != Symptom::WrongAnswer)
        {
            failure.kind = FailureKind::MalformedOutput;
        }
        Ok(trial)
    }
}

/// A solver and one file that it has been run on, for further trials.
struct TriedFile<'a, 'b> {
    solver: &'a SolverTest<'a>,
    test: &'a StoredTest,
    /// Each trial puts the known mistakes to the test too.
    suspects: &'a Mutex<Suspects<'b>>,
    start: Instant,
}

impl TriedFile<'_, '_> {
    fn finding(
        &self,
        name: String,
        cases: Range<u64>,
        first: Observation,
    ) -> Result<SolverFinding, RunError> {
        let SolverTest { problem, pipeline, settings, .. } = self.solver;
        let diagnosis = diagnose(self, cases, first, settings.shrink_time.as_secs_f64());
        let test = self.store(&diagnosis.file)?;
        let last_case =
            test.cases(problem, pipeline, test.count - 1..test.count).pop().map(|(case, _)| case);
        let mut suspects = lock(self.suspects);
        let is_explained = diagnosis.failure.kind == FailureKind::WrongAnswer
            && diagnosis.conclusion != Conclusion::Flaky
            && suspects.beat_chance();
        let suspects =
            if is_explained { std::mem::take(&mut suspects.mistakes) } else { Vec::new() };
        Ok(SolverFinding { name, diagnosis, test, last_case, suspects })
    }

    fn store(&self, file: &[Piece<Answered>]) -> Result<StoredTest, RunError> {
        let SolverTest { problem, settings, .. } = self.solver;
        let count = file.iter().map(Piece::cases).sum();
        let mut writer = StoredTest::writer(problem, settings.workspace, count)?;
        let mut reader = self.test.reader(problem).map_err(RunError::TemporaryFolder)?;
        let write = |piece: &Piece<Answered>| match piece {
            Piece::Original(indices) => reader.copy_to(&mut writer, indices.clone()),
            Piece::Copies(case, count) => (0..*count).try_for_each(|_| writer.add(case)),
        };
        file.iter()
            .try_for_each(write)
            .and_then(|()| writer.finish())
            .map_err(RunError::TemporaryFolder)
    }
}

fn observation(trial: Trial) -> Observation {
    Observation { failure: trial.failure, seconds: trial.cost[0], limit: trial.limit_seconds }
}

impl Subject for TriedFile<'_, '_> {
    type Case = Answered;

    fn case(&self, index: u64) -> Option<Answered> {
        let alone = self.store(&[Piece::Original(index..index + 1)]).ok()?;
        alone.cases(self.solver.problem, &self.solver.pipeline, 0..1).pop()
    }

    fn run(&self, file: &[Piece<Answered>], most_seconds: f64) -> Option<Observation> {
        let test = self.store(file).ok()?;
        let trial = self
            .solver
            .try_test(&self.solver.settings.conditions.within(most_seconds), &test)
            .ok()?;
        lock(self.suspects).add(&self.solver.pipeline, &test, &trial.answers);
        Some(observation(trial))
    }

    fn shrink(&self, (case, answer): &Answered, pick: Pick<'_, Answered>) -> Answered {
        let mut smallest = (case.clone(), *answer);
        let sizes = self.solver.sizes.as_ref();
        case.shrink(&mut |cases| {
            let answered = |(index, case): (usize, &AnyCase)| {
                let is_allowed =
                    sizes.is_none_or(|sizes| sizes.contains(&case.get::<GameCase>().game.size));
                Some((index, (case.clone(), is_allowed.then(|| case.answer())??)))
            };
            let (indices, mut allowed): (Vec<_>, Vec<_>) =
                cases.iter().enumerate().filter_map(answered).unzip();
            let picked = pick(&allowed)?;
            smallest = allowed.swap_remove(picked);
            Some(indices[picked])
        });
        smallest
    }

    fn batch_length(&self, cases: &[Answered]) -> usize {
        cases.len().min(self.solver.problem.file.max_cases)
    }

    fn now(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }
}
