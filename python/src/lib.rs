//! The native part of the Python module. It converts values, and leaves every rule to the library.

mod arrays;
mod board;
mod convert;
mod generating;
mod judging;
mod records;
mod source;
mod waiting;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(
    twixt_judge,
    IllegalMoveError,
    PyValueError,
    "A move that the rules do not allow."
);

#[pymodule(gil_used = true)]
mod _core {
    #[pymodule_export]
    use super::IllegalMoveError;
    #[pymodule_export]
    use super::arrays::{fill_with_random_games, outcomes};
    #[pymodule_export]
    use super::board::{PyBoard, directions, find_failure, hole_name};
    #[pymodule_export]
    use super::generating::generate;
    #[pymodule_export]
    use super::judging::{judge, playouts};
    #[pymodule_export]
    use super::records::RecordReader;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
