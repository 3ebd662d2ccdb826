//! Holes, players and rules, between Python's forms and the library's.

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyList, PyString, PyTuple};
use twixt_judge::{Hole, Link, Move, OwnLinks, Player, SwapKind};

use crate::IllegalMoveError;

/// No board has more holes a side.
const MAX_SIDE: u8 = 64;

pub const OWN_LINKS: [(&str, OwnLinks); 2] =
    [("block", OwnLinks::Block), ("cross", OwnLinks::Cross)];
pub const SWAPS: [(&str, SwapKind); 2] =
    [("mirror", SwapKind::Mirror), ("rotate", SwapKind::Rotate)];

/// The value that `name` stands for, as the argument `argument`.
pub fn choice<T: Copy>(argument: &str, choices: &[(&str, T)], name: &str) -> PyResult<T> {
    let found = choices.iter().find(|(known, _)| *known == name).map(|&(_, value)| value);
    found.ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|(name, _)| name));
        PyValueError::new_err(format!("{argument} must be one of {names:?}, not {name:?}"))
    })
}

/// `None` for an integer that no byte holds.
pub fn byte(number: &Bound<'_, PyAny>) -> PyResult<Option<u8>> {
    match number.extract() {
        Err(error) if PyErr::is_instance_of::<PyOverflowError>(&error, number.py()) => Ok(None),
        extracted => extracted.map(Some),
    }
}

/// A number of holes. One that no byte holds becomes 0, which the library refuses in its own words.
pub fn side(holes: &Bound<'_, PyAny>) -> PyResult<u8> {
    Ok(byte(holes)?.unwrap_or(0))
}

pub fn any_move(value: &Bound<'_, PyAny>) -> PyResult<Move> {
    if let Ok(word) = value.cast::<PyString>()
        && let Ok(named) = word.to_cow()?.trim().parse()
    {
        return Ok(named);
    }
    hole(value).map(Move::Peg)
}

/// `None` for a value of the right type that names no hole.
pub fn move_on_any_board(value: &Bound<'_, PyAny>) -> PyResult<Option<Move>> {
    match any_move(value) {
        Err(error) if error.is_instance_of::<IllegalMoveError>(value.py()) => Ok(None),
        found => found.map(Some),
    }
}

pub fn hole(value: &Bound<'_, PyAny>) -> PyResult<Hole> {
    let not_a_hole = || {
        PyTypeError::new_err(format!(
            "a hole is (row, column) or a name such as 'c1', not {value:?}"
        ))
    };
    let [row, column] = if let Ok(pair) = value.cast::<PyTuple>() {
        pair.extract::<(Bound<'_, PyAny>, Bound<'_, PyAny>)>().map_err(|_| not_a_hole())?.into()
    } else if let Ok(name) = value.cast::<PyString>() {
        let parsed = name.to_cow()?.trim().parse();
        return parsed
            .map_err(|error| IllegalMoveError::new_err(format!("{value:?} is no hole: {error}")));
    } else if value.is_instance_of::<PyBytes>() {
        return Err(not_a_hole());
    } else {
        value.extract::<[Bound<'_, PyAny>; 2]>().map_err(|_| not_a_hole())?
    };
    match (byte(&row), byte(&column)) {
        (Ok(Some(row)), Ok(Some(column))) => Ok(Hole::new(row, column)),
        (Ok(_), Ok(_)) => Err(IllegalMoveError::new_err(format!("{value:?} is off the board"))),
        _ => Err(not_a_hole()),
    }
}

/// The tuple `(row, column)` for each hole. Each is made once, so a list of holes makes no others.
#[derive(Clone, Copy)]
pub struct HoleTuples<'py>(Python<'py>, &'py [Py<PyTuple>]);

impl<'py> HoleTuples<'py> {
    pub fn new(py: Python<'py>) -> PyResult<Self> {
        static TUPLES: PyOnceLock<Vec<Py<PyTuple>>> = PyOnceLock::new();
        let tuples = TUPLES.get_or_try_init(py, || {
            let holes =
                (0..MAX_SIDE).flat_map(|row| (0..MAX_SIDE).map(move |column| [row, column]));
            holes.map(|hole| PyTuple::new(py, hole).map(Bound::unbind)).collect()
        })?;
        Ok(Self(py, tuples))
    }

    pub fn get(self, hole: Hole) -> &'py Bound<'py, PyTuple> {
        self.1[usize::from(hole.x) * usize::from(MAX_SIDE) + usize::from(hole.y)].bind(self.0)
    }

    pub fn list(self, holes: impl ExactSizeIterator<Item = Hole>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(self.0, holes.map(|hole| self.get(hole)))
    }

    /// A peg is its hole, and a swap is its word.
    pub fn moves(self, history: impl Iterator<Item = Move>) -> PyResult<Bound<'py, PyList>> {
        let entries = history.map(|played| match played {
            Move::Peg(hole) => self.get(hole).clone().into_any(),
            swap => PyString::new(self.0, &swap.to_string()).into_any(),
        });
        PyList::new(self.0, Vec::from_iter(entries))
    }

    pub fn links(self, links: impl Iterator<Item = Link>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(self.0, Vec::from_iter(links.map(|link| self.link(link))))
    }

    pub fn link(self, link: Link) -> (&'py Bound<'py, PyTuple>, &'py Bound<'py, PyTuple>) {
        link.ends().map(|end| self.get(end)).into()
    }
}

/// A player as arrays have it, where 0 is nobody.
pub fn player_number(player: Option<Player>) -> u8 {
    match player {
        None => 0,
        Some(Player::Black) => 1,
        Some(Player::White) => 2,
    }
}

/// A member of the `IntEnum`.
pub fn player_member(py: Python<'_>, player: Player) -> PyResult<Bound<'_, PyAny>> {
    static MEMBERS: PyOnceLock<[Py<PyAny>; 2]> = PyOnceLock::new();
    let members = MEMBERS.get_or_try_init(py, || -> PyResult<_> {
        let class = py.import("twixt_judge._types")?.getattr("Player")?;
        Ok([class.getattr("BLACK")?.unbind(), class.getattr("WHITE")?.unbind()])
    })?;
    Ok(members[usize::from(player == Player::White)].bind(py).clone())
}

pub fn player(value: &Bound<'_, PyAny>) -> PyResult<Player> {
    match byte(value)? {
        Some(1) => Ok(Player::Black),
        Some(2) => Ok(Player::White),
        _ => Err(PyValueError::new_err(format!(
            "a player is Player.BLACK or Player.WHITE, not {value:?}"
        ))),
    }
}
