//! One run of a solver on one file, and its marking. `stress` and `run` are both made of these.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::build::Launch;
use super::failure::SolverFailure;
use super::process::{FinishedRun, Invocation, RunError, Workspace};
use crate::contest::checking::answers::{Strictness, leading_answers};
use crate::files::source::shown;
use crate::problems::kit::Words;
use crate::sys::supervisor::{RunEnding, RunLimits};
use crate::verdict::Verdict;

/// The stack's size when there is no limit on memory.
const USUAL_STACK_BYTES: u64 = 1 << 30;
/// A solver may print this much, and [`OUTPUT_BYTES_PER_CASE`] more for each case past the first 64.
const BASE_OUTPUT_BYTES: u64 = 1 << 20;
const OUTPUT_BYTES_PER_CASE: u64 = 32;
/// How many of a solver's answers to a file are compared with those of the known mistakes.
pub const ANSWERS_KEPT: usize = 256;

/// What a solver is held to.
#[derive(Clone)]
pub struct Conditions {
    pub time: Duration,
    pub cpu: Option<Duration>,
    pub memory_bytes: Option<u64>,
    pub strictness: Strictness,
    /// The names, in its scratch folder, of the files that it reads and writes.
    pub input_file: Option<PathBuf>,
    pub output_file: Option<PathBuf>,
}

pub struct Trial {
    pub failure: Option<SolverFailure>,
    pub duration: Duration,
    pub cpu: Duration,
    pub peak_bytes: u64,
    /// Its first answers, as far as they can be read.
    pub answers: Vec<bool>,
}

impl Conditions {
    /// Runs a solver on `input`, which has `cases` cases with these verdicts.
    pub fn try_solver(
        &self,
        workspace: &Workspace,
        launch: &Launch,
        words: Words,
        (input, cases): (&Path, u64),
        verdicts: &mut dyn Iterator<Item = Verdict>,
    ) -> Result<Trial, RunError> {
        let output_bytes = BASE_OUTPUT_BYTES + OUTPUT_BYTES_PER_CASE * cases.saturating_sub(64);
        let (mut run, advice) = self.run(workspace, launch, input, output_bytes)?;
        let mut failure = SolverFailure::of(&run, words, self.strictness, verdicts, cases);
        if let Some(failure) = &mut failure {
            failure.advice = advice;
        }
        run.output.rewind().map_err(RunError::TemporaryFolder)?;
        let answers = leading_answers(words, &run.output).take(ANSWERS_KEPT).collect();
        let report = run.report;
        Ok(Trial {
            failure,
            duration: report.duration,
            cpu: report.cpu,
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
        let scratch =
            (launch.is_isolated || uses_files).then(|| workspace.scratch_folder()).transpose()?;
        let folder = scratch.as_ref().map(|scratch| scratch.path());
        let in_scratch = |name: &Option<PathBuf>| Some(folder?.join(name.as_ref()?));
        if let Some(copy) = in_scratch(&self.input_file) {
            fs::copy(input, copy).map_err(RunError::TemporaryFolder)?;
        }
        let output_file = in_scratch(&self.output_file);
        let mut run = workspace.run(&Invocation {
            command: &if folder.is_some() {
                self.with_absolute_paths(&launch.command)
            } else {
                launch.command.clone()
            },
            folder,
            environment: &[("ONLINE_JUDGE", OsStr::new("1"))],
            input,
            output_file: output_file.as_deref(),
            limits: RunLimits {
                time: self.time,
                cpu: self.cpu,
                memory_bytes: self.memory_bytes,
                stack_bytes: Some(self.memory_bytes.unwrap_or(USUAL_STACK_BYTES)),
                output_bytes,
            },
        })?;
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
        let advice = self.advice_on_files(&run, folder);
        Ok((run, advice))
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
        if run.output.metadata().ok()?.len() > 0 {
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
