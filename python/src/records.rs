//! The iterator that `read_records` returns.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use twixt_judge::{GameRecord, RecordError, RecordFormat, RecordOptions, read_records};

use crate::board::PyBoard;
use crate::convert::{self, HoleTuples, OWN_LINKS, SWAPS, choice, player_member};
use crate::source::{Source, in_file, read_error};

const FORMATS: [(&str, RecordFormat); 6] = [
    ("sgf", RecordFormat::Sgf),
    ("json", RecordFormat::Json),
    ("t1j", RecordFormat::T1j),
    ("commentator", RecordFormat::Commentator),
    ("list", RecordFormat::MoveList),
    ("openspiel", RecordFormat::OpenSpiel),
];

/// The library's messages name the command's flags, and these are the module's words for them.
const OWN_WORDS: [(&str, &str); 5] = [
    ("`--from commentator`", "format=\"commentator\""),
    ("`--from list`, `t1j` or `sgf`", "format=\"list\", \"t1j\" or \"sgf\""),
    ("`--from`", "`format`"),
    ("`--size`", "`size`"),
    ("`twixt judge`", "`judge`"),
];

fn in_own_words(message: &str, path: Option<&Path>) -> String {
    let reword =
        |message: String, &(flag, argument): &(&str, &str)| message.replace(flag, argument);
    in_file(&OWN_WORDS.iter().fold(message.to_owned(), reword), path)
}

type Records = Box<dyn Iterator<Item = Result<GameRecord, RecordError>> + Send>;

#[pyclass(module = "twixt_judge._core")]
pub struct RecordReader {
    /// Python may share any object among threads, and the iterator alone does not allow that.
    records: Mutex<Records>,
    path: Option<PathBuf>,
    /// Whether a bad game is only a warning.
    warns: bool,
}

#[pymethods]
impl RecordReader {
    #[new]
    fn new(
        source: &Bound<'_, PyAny>,
        format: Option<&str>,
        size: Option<[Bound<'_, PyAny>; 2]>,
        own_links: Option<&str>,
        swap: &str,
        on_error: &str,
    ) -> PyResult<Self> {
        let warns = choice("on_error", &[("raise", false), ("warn", true)], on_error)?;
        let mut options = RecordOptions::default().swap(choice("swap", &SWAPS, swap)?);
        if let Some(format) = format {
            options = options.format(choice("format", &FORMATS, format)?);
        }
        if let Some(rule) = own_links {
            options = options.own_links(choice("own_links", &OWN_LINKS, rule)?);
        }
        if let Some([rows, columns]) = &size {
            let sized = options.size(convert::side(columns)?, convert::side(rows)?);
            options = sized.map_err(|error| PyValueError::new_err(error.to_string()))?;
        }
        let py = source.py();
        let source = Source::of(source)?;
        let path = source.path();
        let records = py.detach(|| {
            source.open().map(|bytes| Box::new(read_records(bytes, options)) as Records)
        });
        let records = records.map_err(|error| read_error(py, &error, path.as_deref()))?;
        Ok(Self { records: Mutex::new(records), path, warns })
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let path = self.path.as_deref();
        let records = self.records.get_mut().unwrap_or_else(PoisonError::into_inner);
        let warn = |message: &str| {
            py.import("warnings")?.call_method1("warn", (in_own_words(message, path),))
        };
        let record = loop {
            py.check_signals()?;
            let fault = match py.detach(|| records.next()) {
                None => return Ok(None),
                Some(Ok(record)) => break record,
                Some(Err(fault)) => fault,
            };
            if let Some(error) = fault.io_error() {
                return Err(read_error(py, error, path));
            } else if !self.warns {
                return Err(PyValueError::new_err(in_own_words(&fault.to_string(), path)));
            }
            warn(&fault.to_string())?;
        };
        record.warning().map(warn).transpose()?;
        let holes = HoleTuples::new(py)?;
        let fields = (
            record.board().cloned().map(PyBoard),
            record.result().to_string(),
            record.winner().map(|player| player_member(py, player)).transpose()?,
            holes.moves(record.history())?,
            holes.links(record.links())?,
            record.players().map(<(&str, &str)>::from),
        );
        py.import("twixt_judge._types")?.call_method1("Record", fields).map(Some)
    }
}
