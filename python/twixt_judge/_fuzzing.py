"""Finding a small game on which another engine goes wrong."""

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
    failure: bool | Exception = False

    def fails_alike(game: Board) -> bool:
        """Shrinking keeps to the first kind of failure: a true result, or one type of exception."""
        nonlocal failure
        outcome: bool | Exception
        try:
            outcome = bool(fails(game))
        except Exception as error:  # noqa: BLE001
            outcome = error
        if outcome is False or (failure is not False and type(outcome) is not type(failure)):
            return False
        failure = outcome
        return True

    smallest = _core.find_failure(board, kind, games, seed, fails_alike)
    if isinstance(failure, Exception):
        # Python prints an exception's notes under its traceback.
        notes = [*getattr(failure, "__notes__", []), f"The game is {smallest!r}"]
        vars(failure).update(board=smallest, __notes__=notes)
        raise failure
    return smallest
