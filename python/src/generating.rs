//! Seeded games as the text of a suite.

use std::io::Write;

use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use twixt_judge::{Generator, Shape};

/// The datasets with indices from `first`, with no `0 0` after them, and their answers.
#[pyfunction]
pub fn generate<'py>(
    py: Python<'py>,
    seed: u64,
    first: u64,
    count: u64,
    shape: &str,
    sizes: (u8, u8),
) -> PyResult<(Vec<u8>, Bound<'py, PyArray1<bool>>)> {
    let refuse = |error| PyValueError::new_err(format!("{error}, not {shape:?}"));
    let shape: Shape = shape.parse().map_err(refuse)?;
    let generator = Generator::new(seed).shape(shape).sizes(sizes.0..=sizes.1);
    let generator = generator.map_err(|error| PyValueError::new_err(error.to_string()))?;
    let mut text = Vec::new();
    let write = |(game, is_won)| writeln!(text, "{game}").map(|()| is_won);
    let answers: std::io::Result<Vec<bool>> =
        py.detach(|| generator.games(first..first + count).map(write).collect());
    Ok((text, answers?.into_pyarray(py)))
}
