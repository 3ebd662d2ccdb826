//! A progress bar that appears only on a terminal, and only once a run has proved long.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::tools::files::source::Source;

const DELAY: Duration = Duration::from_millis(500);

pub struct Progress<'a> {
    sources: &'a [Source],
    /// When to show the bar, if ever.
    due: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl<'a> Progress<'a> {
    /// Verdicts that scroll past on the same terminal are progress enough.
    pub fn new(sources: &'a [Source], prints_verdicts: bool) -> Self {
        let is_typed = sources.iter().any(Source::is_stdin) && io::stdin().is_terminal();
        let is_wanted = io::stderr().is_terminal()
            && !(prints_verdicts && io::stdout().is_terminal())
            && !is_typed;
        Self { sources, due: is_wanted.then(|| Instant::now() + DELAY), bar: None }
    }

    pub fn update(&mut self, bytes: u64) {
        if self.due.take_if(|due| Instant::now() >= *due).is_some() {
            let total: Option<u64> = self.sources.iter().map(Source::size).sum();
            self.bar = Some(ProgressBar::no_length().with_finish(ProgressFinish::AndClear));
            self.set_total(total);
        }
        let Some(bar) = &self.bar else { return };
        bar.set_position(bytes);
        // Compressed files have more text than bytes.
        if bar.length().is_some_and(|total| bytes > total) {
            self.set_total(None);
        }
    }

    fn set_total(&self, total: Option<u64>) {
        let Some(bar) = &self.bar else { return };
        total.map_or_else(|| bar.unset_length(), |total| bar.set_length(total));
        let template = if total.is_some() {
            "{wide_bar} {bytes}/{total_bytes}, {eta} left"
        } else {
            "{spinner} {bytes}, {bytes_per_sec}"
        };
        bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
    }

    /// Runs `print` with the bar out of the way.
    pub fn aside<R>(&self, print: impl FnOnce() -> R) -> R {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}
