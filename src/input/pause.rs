//! Reading from a pipe or a terminal without sitting on results while it is silent.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::time::{Duration, Instant};

use thiserror::Error;

/// Silence for this long counts as a pause.
const PAUSE_AFTER: Duration = Duration::from_millis(10);
/// So does a trickle that has gone on for this long.
const LONGEST_STRETCH: Duration = Duration::from_millis(250);

#[derive(Debug, Error)]
#[error("the input has paused")]
struct Pause;

/// The error that stands for a pause. Decoders pass it on, and can be read again after it.
pub fn pause() -> io::Error {
    io::Error::new(ErrorKind::WouldBlock, Pause)
}

pub fn is_pause(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|inner| inner.is::<Pause>())
}

/// Reports a [`pause`] before any read that might wait for long.
pub struct ReportPauses {
    file: File,
    /// When reading resumed, or `None` just after a pause.
    stretch: Option<Instant>,
}

impl ReportPauses {
    pub fn new(file: File) -> Self {
        // A larger pipe means fewer switches between writer and reader. It is only a wish.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&file, 1 << 20);
        Self { file, stretch: None }
    }
}

impl Read for ReportPauses {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.stretch {
            Some(start)
                if start.elapsed() > LONGEST_STRETCH
                    || !is_ready(&self.file, Some(PAUSE_AFTER)) =>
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

#[cfg(unix)]
fn is_ready(file: &File, wait: Option<Duration>) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let timeout = wait.and_then(|wait| Timespec::try_from(wait).ok());
    poll(&mut [PollFd::new(file, PollFlags::IN)], timeout.as_ref()).is_ok_and(|ready| ready > 0)
}

#[cfg(not(unix))]
fn is_ready(file: &File, _wait: Option<Duration>) -> bool {
    !io::IsTerminal::is_terminal(file)
}
