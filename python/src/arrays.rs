//! Games as arrays. The Python side passes a slice at a time, and sees signals between them.

use numpy::{PyReadonlyArray3, PyReadwriteArray1, PyReadwriteArray3, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use twixt_judge::{Hole, IllegalGame, Outcome};

use crate::board::PyBoard;
use crate::convert::player_number;
use crate::waiting::shared_judge;

const PADDING: i8 = -1;

/// The members of Python's `Status`.
enum Status {
    Open,
    Won,
    Drawn,
    Illegal,
}

/// Fills in how each of `games` ends. Their numbers are from -1 to 63, and the first of them is
/// game `first` of the caller's array.
#[pyfunction]
pub fn outcomes(
    board: &Bound<'_, PyBoard>,
    games: PyReadonlyArray3<'_, i8>,
    first: usize,
    mut winners: PyReadwriteArray1<'_, u8>,
    mut lengths: PyReadwriteArray1<'_, i32>,
    mut statuses: PyReadwriteArray1<'_, u8>,
    threads: usize,
) -> PyResult<()> {
    let start = board.try_borrow()?.0.clone();
    let judge = shared_judge(board.py(), threads);
    let count = games.shape()[0];
    let moves = games.shape()[1];
    let pairs = games.as_slice()?.as_chunks().0;
    let (lists, outcomes) = board.py().detach(|| -> PyResult<_> {
        let list = |game: usize| unpadded(&pairs[game * moves..][..moves], first + game);
        let lists = (0..count).map(list).collect::<PyResult<Vec<_>>>()?;
        let outcomes = judge.outcomes(&start, &lists);
        Ok((lists, outcomes))
    })?;
    let rows = winners
        .as_slice_mut()?
        .iter_mut()
        .zip(lengths.as_slice_mut()?)
        .zip(statuses.as_slice_mut()?);
    let earlier = start.moves().len();
    for (((winner, length), status), (list, outcome)) in rows.zip(lists.iter().zip(outcomes)) {
        let (player, played, ending) = match outcome {
            Ok(Outcome::Open) => (None, list.len(), Status::Open),
            Ok(Outcome::Won { winner, at }) => (Some(winner), at - earlier, Status::Won),
            Ok(Outcome::Drawn { at }) => (None, at - earlier, Status::Drawn),
            Err(IllegalGame::Move { number, .. }) => (None, number - 1 - earlier, Status::Illegal),
            Err(_) => (None, 0, Status::Illegal),
        };
        *winner = player_number(player);
        *length = played as i32;
        *status = ending as u8;
    }
    Ok(())
}

fn unpadded(pairs: &[[i8; 2]], game: usize) -> PyResult<Vec<Hole>> {
    let length = pairs.iter().position(|&[row, column]| (row | column) < 0).unwrap_or(pairs.len());
    if let Some(stray) = pairs[length..].iter().position(|&pair| pair != [PADDING; 2]) {
        let place = length + stray;
        let [row, column] = pairs[place];
        return Err(PyValueError::new_err(format!(
            "games[{game}, {place}] is ({row}, {column}), but padding is (-1, -1) and runs to the end of a game"
        )));
    }
    Ok(pairs[..length].iter().map(|&[row, column]| Hole::new(row as u8, column as u8)).collect())
}

/// Writes the seed's games from number `first` on. Each row
/// of `games` has room for a full board.
#[pyfunction]
pub fn fill_with_random_games(
    board: &Bound<'_, PyBoard>,
    mut games: PyReadwriteArray3<'_, i16>,
    first: u64,
    seed: u64,
    threads: usize,
) -> PyResult<()> {
    let start = board.try_borrow()?.0.clone();
    let judge = shared_judge(board.py(), threads);
    let count = games.shape()[0] as u64;
    let moves = games.shape()[1];
    let pairs = games.as_slice_mut()?.as_chunks_mut().0;
    board.py().detach(|| {
        pairs.fill([PADDING.into(); 2]);
        for (row, game) in pairs.chunks_mut(moves.max(1)).zip(judge.random_games(
            &start,
            first..first + count,
            seed,
        )) {
            for (pair, hole) in row.iter_mut().zip(game) {
                *pair = [hole.x.into(), hole.y.into()];
            }
        }
    });
    Ok(())
}
