//! `Board`, and the fuzzing that starts from one.

use numpy::ndarray::{Array2, Array3};
use numpy::{IntoPyArray, PyArray2, PyArray3};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple, PyType};
use twixt_judge::{Board, Hole, Link, Move, Outcome, OwnLinks, SwapKind};

use crate::IllegalMoveError;
use crate::convert::{self, HoleTuples, OWN_LINKS, SWAPS, choice, player_member, player_number};

const USUAL_SIDE: u8 = 24;
/// The steps in row and column of the planes of `link_planes`. Each is the reverse of the one four later.
const DIRECTIONS: [(i8, i8); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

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

    /// The board after some moves: a list of holes, names and "swap", or one string of them with
    /// spaces between. An illegal one raises IllegalMoveError with its number.
    #[staticmethod]
    #[pyo3(signature = (moves, rows=USUAL_SIDE, columns=None, own_links="block"), text_signature = "(moves, rows=24, columns=None, own_links='block')")]
    fn from_moves(
        moves: &Bound<'_, PyAny>,
        #[pyo3(from_py_with = convert::side)] rows: u8,
        columns: Option<&Bound<'_, PyAny>>,
        own_links: &str,
    ) -> PyResult<Self> {
        let mut board = Self::new(rows, columns, own_links)?;
        board.play_all(moves)?;
        Ok(board)
    }

    /// The board that has this `line`. Bad text raises ValueError, which names the move.
    #[staticmethod]
    fn parse(line: &str) -> PyResult<Self> {
        line.parse().map(Self).map_err(|error| PyValueError::new_err(error.to_string()))
    }

    /// The size, the rule and the history, such as "7x5 cross c1 swap d3". The columns come first.
    #[getter]
    fn line(&self) -> String {
        self.0.to_string()
    }

    /// Places a peg for the player to move, and links it. It also takes "swap", and "rotate" for
    /// OpenSpiel's swap. An illegal move changes nothing, and raises IllegalMoveError.
    fn play(&mut self, hole: &Bound<'_, PyAny>) -> PyResult<()> {
        let played = self.0.play_move(convert::any_move(hole)?);
        played.map_err(|cause| IllegalMoveError::new_err(format!("cannot play {hole:?}: {cause}")))
    }

    /// Whether `play` would accept this move.
    fn is_legal(&self, hole: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(match convert::move_on_any_board(hole)? {
            Some(Move::Peg(hole)) => self.0.is_legal(hole),
            Some(swap) => self.0.clone().play_move(swap).is_ok(),
            None => false,
        })
    }

    /// Whether this move is legal and wins.
    fn would_win(&self, hole: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(
            matches!(convert::move_on_any_board(hole)?, Some(Move::Peg(hole)) if self.0.would_win(hole)),
        )
    }

    /// Takes back the last move or the swap, and returns the hole that it empties. With no move to
    /// take back, it raises IndexError.
    fn undo<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let hole =
            self.0.undo().ok_or_else(|| PyIndexError::new_err("there is no move to undo"))?;
        Ok(HoleTuples::new(py)?.get(hole).clone())
    }

    /// As move 2, gives Black's peg to White, mirrored in the main diagonal. With "rotate", it is
    /// turned as in OpenSpiel. Black moves next.
    #[pyo3(signature = (kind="mirror"))]
    fn swap(&mut self, kind: &str) -> PyResult<()> {
        let swapped = self.0.swap_as(choice("kind", &SWAPS, kind)?);
        swapped.map_err(|cause| IllegalMoveError::new_err(format!("cannot swap: {cause}")))
    }

    /// An independent board with the same moves.
    fn copy(&self) -> Self {
        self.clone()
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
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

    /// A new uint8 array of shape `(8, rows, columns)`: the player whose link leaves each hole in
    /// each of `DIRECTIONS`, and 0 where none does.
    fn link_planes<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray3<u8>> {
        let shape = (DIRECTIONS.len(), self.rows().into(), self.columns().into());
        let mut planes = Array3::zeros(shape);
        for [from, to] in self.0.links().map(|link| link.ends()) {
            let step = (to.x.wrapping_sub(from.x) as i8, to.y.wrapping_sub(from.y) as i8);
            let direction = DIRECTIONS.iter().take_while(|&&other| other != step).count();
            let owner = player_number(self.0.peg(from));
            planes[(direction, from.x.into(), from.y.into())] = owner;
            planes[(direction ^ 4, to.x.into(), to.y.into())] = owner;
        }
        planes.into_pyarray(py)
    }

    /// Both players' links, each as a pair of holes with the lesser first.
    fn links<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        HoleTuples::new(py)?.links(self.0.links())
    }

    /// A shortest chain of the winner's pegs, from the first row or column to the last, or None.
    fn winning_path<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyList>>> {
        self.0.winning_path().map(|path| HoleTuples::new(py)?.list(path.into_iter())).transpose()
    }

    /// Each link that was refused, in order of play, as a pair: that link, and the oldest in its way.
    fn blocked_links<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let holes = HoleTuples::new(py)?;
        let refusals = self.0.blocked_links().into_iter();
        PyList::new(py, refusals.map(|refusal| (holes.link(refusal.link), holes.link(refusal.by))))
    }

    /// Whether another link lies across the way between two holes, or one of them is off this board.
    /// It raises ValueError unless they are a knight's move apart.
    fn is_blocked(&self, one: &Bound<'_, PyAny>, other: &Bound<'_, PyAny>) -> PyResult<bool> {
        let link = Link::new(convert::hole(one)?, convert::hole(other)?).ok_or_else(|| {
            PyValueError::new_err(format!("{one:?} and {other:?} are not a knight's move apart"))
        })?;
        Ok(self.0.is_blocked(link))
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

    /// The moves as they were played, so that playing them again gives this board. After a swap, the
    /// second is "swap", or "rotate" for OpenSpiel's.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        HoleTuples::new(py)?.moves(self.0.history())
    }

    /// A 64-bit integer that is the same for equal boards, in any order of play and in any process.
    #[getter]
    fn key(&self) -> u64 {
        self.0.position_hash()
    }

    /// Whether a player has won, or the one to move has no hole.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.outcome() != Outcome::Open
    }

    /// Whether the game began with a swap.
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

    // Pickles hold this text, so later releases must go on reading it.
    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> (Bound<'py, PyType>, (u8, u8, &'static str), String) {
        (py.get_type::<Self>(), (self.rows(), self.columns(), self.own_links()), self.history())
    }

    fn __setstate__(&mut self, state: &Bound<'_, PyString>) -> PyResult<()> {
        self.0.reset();
        self.play_all(state)
    }
}

impl PyBoard {
    fn grid<T>(&self, cell: impl Fn(Hole) -> T) -> Array2<T> {
        let shape = (self.rows().into(), self.columns().into());
        Array2::from_shape_fn(shape, |(row, column)| cell(Hole::new(row as u8, column as u8)))
    }

    fn play_all(&mut self, moves: &Bound<'_, PyAny>) -> PyResult<()> {
        let is_text = moves.is_instance_of::<PyString>();
        let moves = if is_text { &moves.call_method0("split")? } else { moves };
        for (number, next) in (1..).zip(moves.try_iter()?) {
            self.play(&next?).map_err(|error| {
                let py = moves.py();
                PyErr::from_type(error.get_type(py), format!("move {number}: {}", error.value(py)))
            })?;
        }
        Ok(())
    }

    /// The moves as they were played, such as `c1 swap d3`.
    fn history(&self) -> String {
        self.line().splitn(3, ' ').nth(2).unwrap_or_default().into()
    }
}

/// A hole's name as players write it: `(0, 2)` is "C1".
#[pyfunction]
pub fn hole_name(hole: &Bound<'_, PyAny>) -> PyResult<String> {
    let name = convert::hole(hole)?.name();
    match name.parse::<Hole>() {
        Ok(_) => Ok(name),
        Err(_) => Err(PyValueError::new_err(format!("{hole:?} is on no board"))),
    }
}

#[pyfunction]
pub fn directions() -> [(i8, i8); 8] {
    DIRECTIONS
}

/// The library's search. An exception from `fails`, such as an interruption, ends it and is passed on.
#[pyfunction]
pub fn find_failure(
    start: &Bound<'_, PyBoard>,
    swap: Option<&str>,
    games: u64,
    seed: u64,
    fails: &Bound<'_, PyAny>,
) -> PyResult<Option<PyBoard>> {
    let swap: Option<SwapKind> = swap.map(|kind| choice("swap", &SWAPS, kind)).transpose()?;
    let start = start.try_borrow()?.0.clone();
    let mut error = None;
    let found = start.find_failure(swap, games, seed, |board| {
        let ask = || {
            fails.py().check_signals()?;
            fails.call1((PyBoard(board.clone()),))?.is_truthy()
        };
        // The game with the exception counts as a failure, and no smaller one does.
        error.is_none() && ask().map_err(|raised| error = Some(raised)) != Ok(false)
    });
    error.map_or(Ok(found.map(PyBoard)), Err)
}
