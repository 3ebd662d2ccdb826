"""A fast Twixt referee: a board, bulk judging, playouts, fuzzing and game records.

>>> board = Board(5)
>>> for hole in "c1 a2 d3 a3 c5".split():
...     board.play(hole)
>>> board.winner
<Player.BLACK: 1>
"""

from ._bulk import judge, outcomes, playouts, random_games
from ._core import VERSION as _VERSION
from ._core import Board, IllegalMoveError, hole_name
from ._core import directions as _directions
from ._fuzzing import find_failure
from ._generating import generate
from ._records import read_records
from ._types import Outcomes, Player, Record, Status, Suite, SuiteError, Tally

__version__ = _VERSION

DIRECTIONS = tuple(_directions())
"""The step in row and column that each plane of `Board.link_planes` stands for."""

__all__ = [
    "DIRECTIONS",
    "Board",
    "IllegalMoveError",
    "Outcomes",
    "Player",
    "Record",
    "Status",
    "Suite",
    "SuiteError",
    "Tally",
    "find_failure",
    "generate",
    "hole_name",
    "judge",
    "outcomes",
    "playouts",
    "random_games",
    "read_records",
]
