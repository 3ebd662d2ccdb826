//! The calls that may run for any length of time: `judge` and `playouts`.

use std::io::{self, Cursor, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use twixt_judge::{Judge, SuiteError, Summary};

use crate::board::PyBoard;
use crate::source::{PythonFile, Source, in_file, read_error};
use crate::waiting::{Background, shared_judge};

const PIECE_BYTES: usize = 1 << 20;
/// Playouts with fewer holes than this in all end long before a wait could be noticed.
const SMALL_CALL_HOLES: u64 = 1 << 23;

/// The verdicts of a suite, and its warnings.
#[pyfunction]
pub fn judge<'py>(
    source: &Bound<'py, PyAny>,
    problem: &str,
    threads: usize,
) -> PyResult<(Bound<'py, PyArray1<bool>>, Vec<String>)> {
    let py = source.py();
    let judge = Judge::new().threads(threads).problem(problem);
    let judge =
        judge.map_err(|error| PyValueError::new_err(format!("{error}, not {problem:?}")))?;
    let source = Source::of(source)?;
    let path = source.path();
    let path = path.as_deref();
    let judged = match source {
        Source::File(file) => judge_python_file(py, judge, &file)?,
        other => {
            Background::start(move |cancel| judge_all(&judge, other.open()?, cancel))?.wait(py)?
        }
    };
    let Judged { verdicts, ending } = judged.map_err(|error| match error.kind() {
        io::ErrorKind::OutOfMemory => PyMemoryError::new_err("there is no room for the verdicts"),
        _ => read_error(py, &error, path),
    })?;
    let verdicts = verdicts.into_pyarray(py);
    match ending {
        Ok(summary) => {
            Ok((verdicts, summary.warnings.iter().map(|warning| in_file(warning, path)).collect()))
        }
        Err(fault) => {
            let error = match fault.io_error() {
                Some(error) => read_error(py, error, path),
                None => {
                    let message = in_file(&fault.to_string(), path);
                    let class = py.import("twixt_judge._types")?.getattr("SuiteError")?;
                    let error = class.call1((message,))?;
                    let (line, column) = fault.line_and_column().unzip();
                    error.setattr("line", line).and(error.setattr("column", column))?;
                    PyErr::from_value(error)
                }
            };
            error.value(py).setattr("verdicts", verdicts)?;
            Err(error)
        }
    }
}

struct Judged {
    verdicts: Vec<bool>,
    ending: Result<Summary, SuiteError>,
}

fn judge_all(judge: &Judge, text: impl Read + Send, cancel: &AtomicBool) -> io::Result<Judged> {
    let mut verdicts = Vec::new();
    let mut is_full = false;
    let ending = judge.suite_until(text, cancel, |verdict| {
        is_full = is_full || verdicts.try_reserve(1).is_err();
        if is_full { cancel.store(true, Ordering::Relaxed) } else { verdicts.push(verdict) }
    });
    // After an interruption nobody waits for the result, so only a lack of room is ever reported.
    ending.map(|ending| Judged { verdicts, ending }).ok_or(io::ErrorKind::OutOfMemory.into())
}

/// The file is read on the calling thread, where a signal can end a read that is waiting.
fn judge_python_file(
    py: Python<'_>,
    judge: Judge,
    file: &PythonFile,
) -> PyResult<io::Result<Judged>> {
    let (sender, pieces) = mpsc::sync_channel(2);
    let work = Background::start(move |cancel| {
        judge_all(&judge, Pieces { pieces, current: None }, cancel)
    })?;
    loop {
        let piece = file.read_some(py, PIECE_BYTES)?;
        py.check_signals()?;
        if piece.is_empty() || py.detach(|| sender.send(piece)).is_err() {
            drop(sender);
            return work.wait(py);
        }
    }
}

/// The pieces that come down a channel, as one stream.
struct Pieces {
    pieces: mpsc::Receiver<PyBackedBytes>,
    current: Option<Cursor<PyBackedBytes>>,
}

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.current.take_if(|piece| piece.position() == piece.get_ref().len() as u64);
        self.current = self.current.take().or_else(|| self.pieces.recv().ok().map(Cursor::new));
        self.current.as_mut().map_or(Ok(0), |piece| piece.read(buffer))
    }
}

/// How many random games Black wins, White wins, and nobody does.
#[pyfunction]
pub fn playouts(
    board: &Bound<'_, PyBoard>,
    count: u64,
    seed: u64,
    threads: usize,
) -> PyResult<(u64, u64, u64)> {
    let py = board.py();
    let start = board.try_borrow()?.0.clone();
    let judge = shared_judge(py, threads);
    let holes = count.saturating_mul(u64::from(start.width()) * u64::from(start.height()));
    let tally = if holes < SMALL_CALL_HOLES {
        py.detach(|| judge.playouts(&start, count, seed))
    } else {
        let work =
            Background::start(move |cancel| judge.playouts_until(&start, count, seed, cancel))?;
        work.wait(py)?.unwrap_or_default()
    };
    Ok((tally.black, tally.white, tally.drawn))
}
