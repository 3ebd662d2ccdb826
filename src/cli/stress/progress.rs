//! How far a stress test has got: a bar while it runs, and its rate at the end.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::args::StressArgs;
use crate::cli::console::{Failure, note};
use crate::common::diagnostic::counted;
use crate::tools::running::marking::failure::FailureKind;
use crate::tools::stress::Observer;

const BAR_STEPS: f64 = 1000.0;

/// The bar is drawn on standard error, if that is a terminal.
pub struct StressProgress {
    bar: ProgressBar,
    start: Instant,
    /// The test ends when it reaches either of these.
    most_files: u64,
    most_time: Duration,
    noun: &'static str,
    pub files: u64,
    pub cases: u64,
}

impl StressProgress {
    /// `noun` is the word for one case.
    pub fn new(args: &StressArgs, most_files: u64, noun: &'static str) -> Self {
        let style =
            ProgressStyle::with_template("{wide_bar} {msg}").expect("the template is valid");
        let bar = ProgressBar::new(BAR_STEPS as u64)
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        let most_time = args.time.unwrap_or(Duration::MAX);
        Self { bar, start: Instant::now(), most_files, most_time, noun, files: 0, cases: 0 }
    }

    /// The last line of a pass. A test that tried nothing has not passed.
    pub fn finish(&self) -> Result<String, Failure> {
        self.bar.finish_and_clear();
        match self.cases {
            0 => Err(Failure::new("there was nothing to try")),
            _ => Ok(format!("tried: {}\n", self.rate())),
        }
    }

    fn rate(&self) -> String {
        let seconds = self.start.elapsed().as_secs_f64();
        let rate = self.cases as f64 / seconds;
        format!("{} in {seconds:.1} s, {rate:.0} a second", counted(self.cases, self.noun))
    }
}

impl Observer for StressProgress {
    fn passed_file(&mut self, cases: u64) {
        self.files += 1;
        self.cases += cases;
        let by_files = self.files as f64 / self.most_files as f64;
        let by_time = self.start.elapsed().div_duration_f64(self.most_time);
        self.bar.set_position((BAR_STEPS * by_files.max(by_time)) as u64);
        self.bar.set_message(self.rate());
    }

    fn failed_file(&mut self, origin: &str, kind: FailureKind) {
        self.bar.finish_and_clear();
        note(format_args!("{origin}: {kind}; shrinking"));
    }
}
