//! One run of a solver on one file, and its marking. `stress` and `run` are both made of these.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::failure::SolverFailure;
use super::stored_test::StoredTest;
use super::timing::Cost;
use crate::tools::checking::answers::{Strictness, leading_answers};
use crate::tools::files::names::shown;
use crate::tools::problems::Words;
use crate::tools::running::building::launch::{Launch, Runtime};
use crate::tools::running::executing::cachegrind;
use crate::tools::running::executing::confinement::Work;
use crate::tools::running::executing::scratch::Scratch;
use crate::tools::running::executing::supervisor::{RunEnding, RunLimits};
use crate::tools::running::executing::temporary_folder::TemporaryFolder;
use crate::tools::running::executing::workspace::{FinishedRun, Invocation, RunError, Workspace};

const USUAL_TIMEOUT: Duration = Duration::from_secs(5);
const USUAL_TIMEOUT_PER_MEGABYTE: Duration = Duration::from_secs(2);
/// Unless the user sets a limit, a solver may use this much, and four times the size of its test.
const USUAL_MEMORY_BYTES: u64 = 2 << 30;
const USUAL_DISK_BYTES: u64 = 256 << 20;
/// Contest solvers seldom free their memory, so a leak is no finding. The usual quarantine of freed
/// memory, 256 MiB, would be as much as many a solver's limit. The user's own options come after these.
const SANITIZER_OPTIONS: &str = "detect_leaks=0:quarantine_size_mb=16";
/// The stack's size, unless the user sets a limit on memory.
const USUAL_STACK_BYTES: u64 = 1 << 30;
/// A solver may print this much, and [`OUTPUT_BYTES_PER_CASE`] more for each case past the first 64.
const BASE_OUTPUT_BYTES: u64 = 1 << 20;
const OUTPUT_BYTES_PER_CASE: u64 = 32;
/// How many of a solver's answers to a file are compared with those of the known mistakes.
const ANSWERS_KEPT: usize = 256;

/// What a solver is held to.
#[derive(Clone)]
pub struct Conditions {
    /// The user's limit by the clock.
    pub timeout: Option<Duration>,
    /// How many solvers run at once.
    pub jobs: u32,
    pub most_time: Duration,
    pub cpu: Option<Duration>,
    pub memory_bytes: Option<u64>,
    pub disk_bytes: Option<u64>,
    /// A package's limit on both output streams together, in place of the usual one.
    pub output_bytes: Option<u64>,
    /// Whether memory and disk have their usual limits, and a scratch folder is all that a solver
    /// in one may write to.
    pub is_confined: bool,
    pub strictness: Strictness,
    pub counts_instructions: bool,
    /// The names, in its scratch folder, of the files that it reads and writes.
    pub input_file: Option<PathBuf>,
    pub output_file: Option<PathBuf>,
}

pub struct Trial {
    pub failure: Option<SolverFailure>,
    pub cost: Cost,
    pub limit_seconds: f64,
    pub peak_bytes: u64,
    /// Its first answers, as far as they can be read.
    pub answers: Vec<bool>,
}

impl Conditions {
    /// The limit by the clock for a test of this size.
    pub fn time(&self, test_bytes: u64) -> Duration {
        // With a limit on CPU time, the clock only has to stop a solver that sleeps. It allows for
        // all the jobs sharing one core.
        let allowance = self.cpu.unwrap_or_default().saturating_mul(2 * self.jobs);
        let usual = USUAL_TIMEOUT + USUAL_TIMEOUT_PER_MEGABYTE * (test_bytes / 1_000_000) as u32;
        self.timeout.unwrap_or(usual.saturating_add(allowance))
    }

    /// The same, with the clock stopped after `seconds` at the latest.
    pub fn within(&self, seconds: f64) -> Self {
        Self {
            most_time: Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX),
            ..self.clone()
        }
    }

    /// Runs a solver on a test, and marks its answers.
    pub fn try_solver(
        &self,
        workspace: &Workspace,
        launch: &Launch,
        words: Words,
        test: &StoredTest,
    ) -> Result<Trial, RunError> {
        let cases = test.count;
        let verdicts = test.verdicts().map_err(RunError::TemporaryFolder)?;
        let output_bytes = BASE_OUTPUT_BYTES + OUTPUT_BYTES_PER_CASE * cases.saturating_sub(64);
        let (mut run, advice) = self.run(workspace, launch, &test.input, output_bytes)?;
        let mut failure = SolverFailure::of(&run, words, self.strictness, verdicts, cases);
        if let Some(failure) = &mut failure {
            failure.advice = advice;
        }
        run.output.rewind().map_err(RunError::TemporaryFolder)?;
        let answers = leading_answers(words, &run.output).take(ANSWERS_KEPT).collect();
        let report = run.report;
        Ok(Trial {
            failure,
            cost: [
                report.duration.as_secs_f64(),
                report.cpu.as_secs_f64(),
                run.instructions as f64,
            ],
            limit_seconds: run.limits.seconds(),
            peak_bytes: report.peak_bytes,
            answers,
        })
    }

    /// Runs a solver once. If it gave no answers and seems to use files, there is advice too.
    pub fn run(
        &self,
        workspace: &Workspace,
        launch: &Launch,
        input: &Path,
        output_bytes: u64,
    ) -> Result<(FinishedRun, Option<String>), RunError> {
        let uses_files = self.input_file.is_some() || self.output_file.is_some();
        let root =
            (launch.is_isolated || uses_files).then(|| workspace.scratch_folder()).transpose()?;
        let scratch = root.as_ref().map(|root| Scratch::create(root.path().into()));
        let scratch = scratch.transpose().map_err(RunError::TemporaryFolder)?;
        let folder = scratch.as_ref().map(Scratch::working_folder);
        let folder = folder.as_deref();
        let in_scratch = |name: &Option<PathBuf>| Some(folder?.join(name.as_ref()?));
        if let Some(copy) = in_scratch(&self.input_file) {
            fs::copy(input, copy).map_err(RunError::TemporaryFolder)?;
        }
        let output_file = in_scratch(&self.output_file);
        let test_bytes = input.metadata().map_err(RunError::TemporaryFolder)?.len();
        let mut limits = self.limits(launch, test_bytes, self.output_bytes.unwrap_or(output_bytes));
        limits.disk_bytes.take_if(|_| scratch.is_none());
        let command = launch.command(limits.memory_bytes);
        // A confined solver can write its counts only below its scratch folder.
        let parent = root.as_ref().map_or(workspace.path(""), |root| root.path().into());
        let counts = self.counts_instructions.then(|| TemporaryFolder::create("counts-", &parent));
        let counts = counts.transpose().map_err(RunError::TemporaryFolder)?;
        let wrapper = counts.as_ref().map(|counts| cachegrind::wrapper(counts.path(), &mut limits));
        let sanitizer_options =
            format!("{SANITIZER_OPTIONS}:{}", std::env::var("ASAN_OPTIONS").unwrap_or_default());
        let mut run = workspace.run(&Invocation {
            command: &if folder.is_some() { self.with_absolute_paths(&command) } else { command },
            wrapper: &wrapper.unwrap_or_default(),
            folder,
            scratch: scratch.as_ref(),
            environment: &[("ONLINE_JUDGE", Some("1")), ("ASAN_OPTIONS", Some(&sanitizer_options))],
            input,
            output_file: output_file.as_deref(),
            limits,
        })?;
        if let Some(counts) = counts {
            run.instructions = cachegrind::count(counts.path(), &run.report)?;
        }

        launch.original_names.restore(&mut run.report.errors);
        let cause = run.report.errors.last_cause.as_deref().unwrap_or_default();
        if launch.runtime == Runtime::Jvm
            && limits.memory_bytes.is_some()
            && matches!(run.report.ending, RunEnding::Exited(1..))
            && cause.contains("OutOfMemoryError: Java heap space")
        {
            run.report.ending = RunEnding::OutOfMemory;
        }
        let printed = run.output.metadata().map_or(0, |file| file.len()) + run.report.errors.bytes;
        if self.output_bytes.is_some_and(|most| printed > most) {
            run.report.ending = RunEnding::Flooded;
        }
        // The report names the limit that the user set, without the room for the test.
        run.limits.disk_bytes = self.own_disk_bytes();
        run.report.has_read |= self.input_file.is_some();
        if let (Some(path), Some(name)) = (output_file, &self.output_file) {
            let answers = if path.is_file() { File::open(path).ok() } else { None };
            let advice =
                answers.is_none().then(|| format!("it left no file named {}", shown(name)));
            run.output = answers
                .map_or_else(|| File::open("/dev/null"), Ok)
                .map_err(RunError::TemporaryFolder)?;
            return Ok((run, advice));
        }
        let advice = self.advice_on_files(&run, folder).or_else(|| advice_on_confinement(&run));
        Ok((run, advice))
    }

    fn own_disk_bytes(&self) -> Option<u64> {
        self.disk_bytes.or(self.is_confined.then_some(USUAL_DISK_BYTES))
    }

    fn limits(&self, launch: &Launch, test_bytes: u64, output_bytes: u64) -> RunLimits {
        let usual_memory = self.is_confined.then_some(USUAL_MEMORY_BYTES + 4 * test_bytes);
        let for_input = if self.input_file.is_some() { test_bytes } else { 0 };
        let for_output = if self.output_file.is_some() { output_bytes } else { 0 };
        RunLimits {
            time: self.time(test_bytes).min(self.most_time),
            cpu: self.cpu,
            memory_bytes: self.memory_bytes.or(usual_memory),
            runtime_bytes: launch
                .runtime
                .own_bytes(self.memory_bytes.or(usual_memory).unwrap_or(0)),
            stack_bytes: Some(self.memory_bytes.unwrap_or(USUAL_STACK_BYTES)),
            output_bytes,
            disk_bytes: self.own_disk_bytes().map(|bytes| bytes + for_input + for_output),
            confined_as: (self.is_confined && launch.is_isolated).then_some(Work::Solver),
        }
    }

    /// Words that name files in the caller's folder must still do so from a scratch folder. The
    /// solver's own two files are not among them, and a bare program is looked for on the PATH.
    fn with_absolute_paths(&self, command: &[OsString]) -> Vec<OsString> {
        let resolve = |(index, word): (usize, &OsString)| {
            let path = Path::new(word);
            let is_own = [&self.input_file, &self.output_file]
                .iter()
                .any(|own| own.as_deref() == Some(path));
            let is_callers =
                path.is_file() && !is_own && (index > 0 || path.components().count() > 1);
            std::path::absolute(path)
                .ok()
                .filter(|_| is_callers)
                .map_or(word.clone(), OsString::from)
        };
        command.iter().enumerate().map(resolve).collect()
    }

    fn advice_on_files(&self, run: &FinishedRun, scratch: Option<&Path>) -> Option<String> {
        if run.output.metadata().ok()?.len() > 0 || run.report.ending == RunEnding::OutOfDisk {
            return None;
        }
        let entries =
            scratch.and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        let names = entries.map(|entry| PathBuf::from(entry.file_name()));
        if let Some(left) = names
            .filter(|name| Some(name) != self.input_file.as_ref() && name != Path::new("core"))
            .min()
        {
            let input = if self.input_file.is_some() { "" } else { "--input-file NAME " };
            return Some(format!(
                "it left a file; if that has its answers, try {input}--output-file {}",
                shown(&left)
            ));
        }
        let errors = String::from_utf8_lossy(&run.report.errors.start).to_lowercase();
        let misses_file = ["no such file", "filenotfound", "could not find file"]
            .iter()
            .any(|words| errors.contains(words));
        let gave_up = !run.report.has_read
            && errors.is_empty()
            && matches!(run.report.ending, RunEnding::Exited(_));
        (self.input_file.is_none() && (misses_file || gave_up)).then(|| {
            "if it opens files by name, try --input-file NAME and --output-file NAME".into()
        })
    }
}

fn advice_on_confinement(run: &FinishedRun) -> Option<String> {
    let errors = String::from_utf8_lossy(&run.report.errors.end).to_lowercase();
    let advice = "it may write only to its scratch folder; --unconfined lets it write anywhere";
    (run.limits.confined_as.is_some() && errors.contains("permission denied"))
        .then(|| advice.into())
}
