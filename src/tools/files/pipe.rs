//! Reading from a pipe or a terminal without sitting on results while it is silent.

use std::fs::File;
use std::io::{self, Read};
use std::time::{Duration, Instant};

use crate::suite::input::pause::pause;
use crate::tools::system::streams::{enlarge_pipe, is_ready};

/// For suites, silence for this long counts as a pause. A shorter wait would leave blocks part empty.
pub const USUAL_PATIENCE: Duration = Duration::from_millis(10);
/// A trickle that has gone on for this long counts as a pause too.
const LONGEST_STRETCH: Duration = Duration::from_millis(250);

/// Reports a [`pause`] before any read that might wait for long.
pub struct ReportPauses {
    file: File,
    /// How long a silence counts as a pause.
    patience: Duration,
    /// When reading resumed, or `None` just after a pause.
    stretch: Option<Instant>,
}

impl ReportPauses {
    pub fn new(file: File, patience: Duration) -> Self {
        enlarge_pipe(&file);
        Self { file, patience, stretch: None }
    }
}

impl Read for ReportPauses {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.stretch {
            Some(start)
                if start.elapsed() > LONGEST_STRETCH
                    || !is_ready(&self.file, Some(self.patience)) =>
            {
                self.stretch = None;
                return Err(pause());
            }
            Some(_) => {}
            None => {
                // The descriptor may have been inherited in non-blocking mode.
                is_ready(&self.file, None);
                self.stretch = Some(Instant::now());
            }
        }
        self.file.read(buffer)
    }
}
