"""The calls that work on many games at once."""

import sys
import warnings
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import thread_count, whole_number
from ._core import Board
from ._types import Outcomes, Source, Tally

MOST_HOLES_A_SIDE = 64
# A slice of this many moves takes well under a second, and Ctrl-C is seen between slices.
MOVES_PER_SLICE = 1 << 23


def judge(
    source: Source, problem: str = "connect", *, threads: int | None = None
) -> NDArray[np.bool_]:
    """The verdict of each dataset in a suite, which may be compressed.

    `source` is a path, a buffer or a binary file. `problem` is "connect", "three-battles" or
    "shooting-range". A fault in the suite raises SuiteError, a ValueError with its `line`, its
    `column` and the `verdicts` before it.
    """
    verdicts, notes = _core.judge(source, problem, thread_count(threads))
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return verdicts


def playouts(board: Board, count: int, seed: int, *, threads: int | None = None) -> Tally:
    """How `count` games of uniformly random moves from `board` end.

    The result depends only on the board's moves, the count and the seed.
    """
    count, seed = whole_number("count", count), whole_number("seed", seed)
    return Tally(*_core.playouts(board, count, seed, thread_count(threads)))


def random_games(
    board: Board, count: int, seed: int, *, threads: int | None = None
) -> NDArray[np.int16]:
    """The games that `playouts` counts for the same arguments, each from `board` to its end.

    The shape is `(count, moves, 2)`, with room for a move in every empty hole. A move is a row and
    a column, and a game is padded with -1.
    """
    check_board(board)
    count, seed = whole_number("count", count, most=2**128), whole_number("seed", seed)
    workers = thread_count(threads)
    corners = 4
    moves = board.rows * board.columns - corners - int(np.count_nonzero(board.pegs()))
    if count * max(moves, 1) * 2 * np.dtype(np.int16).itemsize > sys.maxsize:
        raise MemoryError(f"there is no room for {count} games")
    games = np.empty((count, moves, 2), np.int16)
    for part in slices(count if moves else 0, moves):
        _core.fill_with_random_games(board, games[part], part.start, seed, workers)
    return games


def outcomes(board: Board, games: ArrayLike, *, threads: int | None = None) -> Outcomes:
    """How each of `games` ends when it is played from `board`.

    `games` holds integers, in the shape that `random_games` gives. Moves after a game's end are
    ignored. An illegal move before it makes that game's status ILLEGAL, and raises nothing.
    """
    check_board(board)
    array, workers = np.asarray(games), thread_count(threads)
    if array.dtype.kind not in "iu":
        raise TypeError(f"games must hold integers, not {array.dtype}")
    if array.ndim != 3 or array.shape[2] != 2:
        raise ValueError(f"games must have the shape (count, moves, 2), not {array.shape}")
    count = len(array)
    result = Outcomes(
        np.empty(count, np.uint8), np.empty(count, np.int32), np.empty(count, np.uint8)
    )
    for part in slices(count, array.shape[1]):
        narrow = as_bytes(array[part], part.start)
        winner, length, status = result.winner[part], result.length[part], result.status[part]
        _core.outcomes(board, narrow, part.start, winner, length, status, workers)
    return result


def check_board(board: object) -> None:
    if not isinstance(board, Board):
        raise TypeError(f"board must be a Board, not {type(board).__name__}")


def slices(count: int, moves: int) -> Iterator[slice]:
    """Short games count as longer ones, since each game has a cost of its own."""
    step = max(1, MOVES_PER_SLICE // max(moves, 32))
    return (slice(start, start + step) for start in range(0, count, step))


def as_bytes(games: NDArray[np.integer], first: int) -> NDArray[np.int8]:
    """Narrowing would wrap a large number round to a hole, so the range is checked first."""
    if games.size and not -1 <= int(games.min()) <= int(games.max()) < MOST_HOLES_A_SIDE:
        is_bad = (games >= MOST_HOLES_A_SIDE) | ((games < 0) & (games + 1 != 0))
        game, move, _ = np.unravel_index(is_bad.argmax(), games.shape)
        hole = tuple(games[game, move].tolist())
        raise ValueError(f"games[{first + game}, {move}] is {hole}, which is on no board")
    return games.astype(np.int8, order="C")
