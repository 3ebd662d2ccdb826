"""Finding a small game on which another engine goes wrong."""

import hashlib
from collections.abc import Callable

from . import _core
from ._arguments import whole_number
from ._bulk import check_board
from ._core import Board


def find_failure(
    fails: Callable[[Board], object],
    board: Board,
    games: int = 1000,
    seed: int = 0,
    swap: bool | str = False,
) -> Board | None:
    """A position with few moves for which `fails` is true, or None if random games show none.

    The games go on from `board`, whose moves are kept. Half are played to their end, and half stop
    earlier. With `swap`, which may also be "mirror" or "rotate", some begin with a swap. `fails`
    gets a board of its own each time.

    If `fails` raises an exception, the game is shrunk for as long as it raises one of that type.
    The smallest game's exception is then passed on, with that game as its `board`.
    """
    check_board(board)
    games, seed = whole_number("games", games), whole_number("seed", seed)
    kind = swap if isinstance(swap, str) else "mirror" if swap else None
    holes = board.rows * board.columns
    for index in range(games):
        # A hash gives the same bytes in every version of Python.
        data = hashlib.shake_128(f"{seed} {index}".encode()).digest(4 + 2 * holes)
        if index % 2 == 0:
            # Cubing a fraction makes short games common, and they show bugs in the opening.
            data = data[: 1 + int(len(data) * (data[-1] / 255) ** 3)]
        game = _core.game_from_bytes(board, kind, data)
        failure = attempt(fails, game)
        if isinstance(failure, Exception):
            raise shrunk_exception(fails, board, game, failure)
        if failure:
            return _core.shrink(game, board, lambda smaller: attempt(fails, smaller) is True)
    return None


def attempt(fails: Callable[[Board], object], game: Board) -> bool | Exception:
    try:
        return bool(fails(game.copy()))
    except Exception as error:  # noqa: BLE001
        return error


def shrunk_exception(
    fails: Callable[[Board], object], start: Board, game: Board, error: Exception
) -> Exception:
    def fails_alike(smaller: Board) -> bool:
        nonlocal error
        failure = attempt(fails, smaller)
        if not isinstance(failure, Exception) or type(failure) is not type(error):
            return False
        error = failure
        return True

    smallest = _core.shrink(game, start, fails_alike)
    # Python prints an exception's notes under its traceback.
    notes = [*getattr(error, "__notes__", []), f"The game is {smallest!r}"]
    vars(error).update(board=smallest, __notes__=notes)
    return error
