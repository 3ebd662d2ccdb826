"""The plain values that the module takes and returns."""

import os
from enum import IntEnum
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._core import Board

Hole: TypeAlias = tuple[int, int]
Move: TypeAlias = Hole | str


class BinaryFile(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Buffer(Protocol):
    def __buffer__(self, flags: int, /) -> memoryview: ...


Source: TypeAlias = str | os.PathLike[str] | os.PathLike[bytes] | Buffer | BinaryFile


class Player(IntEnum):
    """Black moves first, and joins the first row to the last. In arrays, 0 is nobody."""

    BLACK = 1
    WHITE = 2


class Status(IntEnum):
    """How one of the games given to `outcomes` ends."""

    OPEN = 0
    WON = 1
    DRAWN = 2
    ILLEGAL = 3


class SuiteError(ValueError):
    """The first fault in the text of a suite."""

    line: int | None
    """From 1, as is `column`. Both are None if the fault has no place in the text."""
    column: int | None
    verdicts: NDArray[np.bool_]
    """Those of the datasets before the fault."""


class Suite(NamedTuple):
    """Generated datasets."""

    text: bytes
    """In the contest's layout, with `0 0` at the end."""
    answers: NDArray[np.bool_]
    """For each dataset, whether its last move wins."""


class Outcomes(NamedTuple):
    """Arrays with an entry for each game."""

    winner: NDArray[np.uint8]
    """A `Player`, or 0."""
    length: NDArray[np.int32]
    """How many of the game's moves were played: up to its end, or before its illegal move."""
    status: NDArray[np.uint8]
    """A `Status`."""


class Tally(NamedTuple):
    """How many random games ended in each way."""

    black: int
    white: int
    drawn: int


class Record(NamedTuple):
    """A real game, played to its end. Its first player is Black."""

    board: Board | None
    """The last position, unless a player edited links by hand, which a `Board` does not allow."""
    result: str
    """One of connected, resigned, forfeited, drawn and unfinished."""
    winner: Player | None
    moves: list[Move]
    """As they were played, with "swap" as the second if there was one."""
    links: list[tuple[Hole, Hole]]
    players: tuple[str, str] | None = None
    """The names of the first player and the second."""
