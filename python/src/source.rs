//! A path, bytes or a binary file, as something that the library can read.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use pyo3::exceptions::{PyOSError, PyTypeError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyMemoryView, PyString};

pub enum Source {
    Bytes(PyBackedBytes),
    Path(PathBuf),
    File(PythonFile),
}

impl Source {
    pub fn of(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(bytes) = value.extract() {
            Ok(Self::Bytes(bytes))
        } else if value.is_instance_of::<PyString>() || value.hasattr("__fspath__")? {
            value.py().import("os")?.call_method1("fsdecode", (value,))?.extract().map(Self::Path)
        } else if let Ok(buffer) = PyMemoryView::from(value) {
            Ok(Self::Bytes(buffer.call_method0("tobytes")?.extract()?))
        } else if value.hasattr("read")? {
            Ok(Self::File(PythonFile(value.clone().unbind())))
        } else {
            let kind = value.get_type().name()?;
            let refusal =
                format!("the source must be a path, a buffer or a binary file, not {kind}");
            Err(PyTypeError::new_err(refusal))
        }
    }

    pub fn path(&self) -> Option<PathBuf> {
        if let Self::Path(path) = self { Some(path.clone()) } else { None }
    }

    pub fn open(self) -> io::Result<Box<dyn Read + Send>> {
        Ok(match self {
            Self::Bytes(bytes) => Box::new(Cursor::new(bytes)),
            Self::Path(path) => Box::new(File::open(path)?),
            Self::File(file) => Box::new(file),
        })
    }
}

pub struct PythonFile(Py<PyAny>);

impl PythonFile {
    /// At most `most` bytes, and none only at the end.
    pub fn read_some(&self, py: Python<'_>, most: usize) -> PyResult<PyBackedBytes> {
        let bytes = self.0.bind(py).call_method1("read", (most,))?.extract::<PyBackedBytes>().ok();
        let bytes = bytes.filter(|bytes| bytes.len() <= most);
        bytes.ok_or_else(|| {
            PyTypeError::new_err("the file's read(n) must give up to n bytes: open it with 'rb'")
        })
    }
}

impl Read for PythonFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Python::attach(|py| {
            (&*self.read_some(py, buffer.len()).map_err(io::Error::other)?).read(buffer)
        })
    }
}

/// What Python's own file raised, or else the subclass of `OSError` that Python would raise.
pub fn read_error(py: Python<'_>, error: &io::Error, path: Option<&Path>) -> PyErr {
    if let Some(raised) = error.get_ref().and_then(|inner| inner.downcast_ref::<PyErr>()) {
        return raised.clone_ref(py);
    }
    match (error.raw_os_error(), path) {
        (Some(number), Some(path)) => {
            PyOSError::new_err((number, error.kind().to_string(), path.as_os_str().to_owned()))
        }
        _ => PyOSError::new_err(in_file(&error.to_string(), path)),
    }
}

/// The library calls every source `<input>`, since it is given no name.
pub fn in_file(message: &str, path: Option<&Path>) -> String {
    match path.map(Path::display) {
        Some(path) if message.contains("<input>") => {
            message.replacen("<input>", &path.to_string(), 1)
        }
        Some(path) => format!("{path}: {message}"),
        None => message.into(),
    }
}
