//! The signal by which a reader says that its pipe or terminal has gone quiet.

use std::io;

use thiserror::Error;

#[derive(Debug, Error)]
#[error("the input has paused")]
struct Pause;

/// The error that stands for a pause. Decoders pass it on, and can be read again after it.
pub fn pause() -> io::Error {
    io::Error::new(io::ErrorKind::WouldBlock, Pause)
}

pub fn is_pause(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|inner| inner.is::<Pause>())
}
