//! `Board`, and the two steps of fuzzing that need one.

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use twixt_judge::{Board, Hole, Outcome, OwnLinks, SwapKind};

use crate::IllegalMoveError;
use crate::convert::{self, HoleTuples, OWN_LINKS, SWAPS, choice, player_member, player_number};

const USUAL_SIDE: u8 = 24;

/// A Twixt position, with the moves that led to it.
///
/// A hole is `(row, column)` from 0, or a name: "c1" is `(0, 2)`. Black moves first, and joins the
/// first row to the last. With `own_links="cross"`, a player's own links may cross.
///
/// Two boards are equal if they have the same size, rule, pegs, links and player to move.
#[pyclass(name = "Board", module = "twixt_judge", eq)]
#[derive(Clone, PartialEq)]
pub struct PyBoard(pub Board);

#[pymethods]
impl PyBoard {
    #[new]
    #[pyo3(signature = (rows=USUAL_SIDE, columns=None, own_links="block"), text_signature = "(rows=24, columns=None, own_links='block')")]
    fn new(
        #[pyo3(from_py_with = convert::side)] rows: u8,
        columns: Option<&Bound<'_, PyAny>>,
        own_links: &str,
    ) -> PyResult<Self> {
        let columns = columns.map_or(Ok(rows), convert::side)?;
        let board = Board::new(rows, columns, choice("own_links", &OWN_LINKS, own_links)?);
        board.map(Self).map_err(|error| PyValueError::new_err(error.to_string()))
    }

    /// Places a peg for the player to move, and links it. An illegal move changes nothing, and
    /// raises IllegalMoveError.
    fn play(&mut self, hole: &Bound<'_, PyAny>) -> PyResult<()> {
        let played = self.0.play(convert::hole(hole)?);
        played.map_err(|cause| IllegalMoveError::new_err(format!("cannot play {hole:?}: {cause}")))
    }

    /// Takes back the last move or the swap, and returns the hole that it empties. With no move to
    /// take back, it raises IndexError.
    fn undo<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let hole =
            self.0.undo().ok_or_else(|| PyIndexError::new_err("there is no move to undo"))?;
        Ok(HoleTuples::new(py)?.get(hole).clone())
    }

    /// As move 2, gives Black's peg to White, mirrored in the main diagonal. With "rotate", it is
    /// turned as in OpenSpiel. Black moves next, and the swapped peg is the first of `moves`.
    #[pyo3(signature = (kind="mirror"))]
    fn swap(&mut self, kind: &str) -> PyResult<()> {
        let swapped = self.0.swap_as(choice("kind", &SWAPS, kind)?);
        swapped.map_err(|cause| IllegalMoveError::new_err(format!("cannot swap: {cause}")))
    }

    /// An independent board with the same moves.
    fn copy(&self) -> Self {
        self.clone()
    }

    /// Whether the player has won or still might. False is certain, and True is not a promise.
    fn can_connect(&self, player: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(self.0.can_connect(convert::player(player)?))
    }

    /// The holes open to the player to move, row by row. There are none once the game is over.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        HoleTuples::new(py)?.list(self.0.legal_moves())
    }

    /// The legal moves as a new bool array of shape `(rows, columns)`.
    fn legal_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<bool>> {
        self.grid(|hole| self.0.is_legal(hole)).into_pyarray(py)
    }

    /// A new uint8 array of shape `(rows, columns)`, with each peg's player and 0 elsewhere.
    fn pegs<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<u8>> {
        self.grid(|hole| player_number(self.0.peg(hole))).into_pyarray(py)
    }

    /// Both players' links, each as a pair of holes with the lesser first.
    fn links<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        HoleTuples::new(py)?.links(self.0.links())
    }

    /// The player who has connected, or None.
    #[getter]
    fn winner<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.winner().map(|player| player_member(py, player)).transpose()
    }

    /// The player whose turn it is.
    #[getter]
    fn to_move<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        player_member(py, self.0.to_move())
    }

    /// The pegs, in the order in which they were placed.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        HoleTuples::new(py)?.list(self.0.moves().iter().copied())
    }

    /// Whether a player has won, or the one to move has no hole.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.outcome() != Outcome::Open
    }

    /// Whether the game began with a swap, so that the first of `moves` is White's.
    #[getter]
    fn is_swapped(&self) -> bool {
        self.0.is_swapped()
    }

    /// The number of holes from top to bottom.
    #[getter]
    fn rows(&self) -> u8 {
        self.0.width()
    }

    /// The number of holes from left to right.
    #[getter]
    fn columns(&self) -> u8 {
        self.0.height()
    }

    /// "block" or "cross".
    #[getter]
    fn own_links(&self) -> &'static str {
        OWN_LINKS[usize::from(self.0.own_links() == OwnLinks::Cross)].0
    }

    fn __str__(&self) -> String {
        self.0.named_picture().to_string()
    }

    fn __repr__(&self) -> String {
        let moves = self.history();
        let after = if moves.is_empty() { "" } else { " after " };
        format!(
            "<Board({}, {}, '{}'){after}{moves}>",
            self.rows(),
            self.columns(),
            self.own_links()
        )
    }

    fn _repr_svg_(&self) -> String {
        self.0.named_picture().to_svg()
    }

    fn __getnewargs__(&self) -> (u8, u8, &'static str) {
        (self.rows(), self.columns(), self.own_links())
    }

    // Pickles hold this text, so later releases must go on reading it.
    fn __getstate__(&self) -> String {
        self.history()
    }

    fn __setstate__(&mut self, py: Python<'_>, state: &str) -> PyResult<()> {
        self.0.reset();
        state.split_whitespace().try_for_each(|word| match word {
            "swap" => self.swap("mirror"),
            "rotate" => self.swap("rotate"),
            name => self.play(name.into_pyobject(py)?.as_any()),
        })
    }
}

impl PyBoard {
    fn grid<T>(&self, cell: impl Fn(Hole) -> T) -> Array2<T> {
        let shape = (self.rows().into(), self.columns().into());
        Array2::from_shape_fn(shape, |(row, column)| cell(Hole::new(row as u8, column as u8)))
    }

    /// The moves as they were played, such as `c1 swap d3`.
    fn history(&self) -> String {
        let mut words = Vec::from_iter(self.0.moves().iter().map(|hole| hole.name()));
        if self.0.is_swapped() {
            let mut opening = self.0.clone();
            while opening.is_swapped() {
                opening.undo();
            }
            let first = opening.moves()[0];
            let is_mirrored = self.0.moves()[0] == Hole::new(first.y, first.x);
            words.splice(..1, [first.name(), if is_mirrored { "swap" } else { "rotate" }.into()]);
        }
        words.join(" ").to_lowercase()
    }
}

/// A legal continuation of `start`, with a move for every two bytes.
#[pyfunction]
pub fn game_from_bytes(start: &PyBoard, swap: Option<&str>, data: &[u8]) -> PyResult<PyBoard> {
    let swap: Option<SwapKind> = swap.map(|kind| choice("swap", &SWAPS, kind)).transpose()?;
    Ok(PyBoard(Board::from_bytes(&start.0, swap, data)))
}

/// A game with few moves after the first `kept` for which `fails` is still true.
#[pyfunction]
pub fn shrink(game: &PyBoard, kept: usize, fails: &Bound<'_, PyAny>) -> PyResult<PyBoard> {
    let mut error = None;
    let shrunk = game.0.shrink(kept, |board| {
        let ask = || {
            fails.py().check_signals()?;
            fails.call1((PyBoard(board.clone()),))?.is_truthy()
        };
        error.is_none() && ask().map_err(|raised| error = Some(raised)) == Ok(true)
    });
    error.map_or(Ok(PyBoard(shrunk)), Err)
}
