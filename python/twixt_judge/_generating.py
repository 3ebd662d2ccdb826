"""Seeded suites, with their answers."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import thread_count, whole_number
from ._types import Suite

# A part of this many games is enough to fill the lane engine, and Ctrl-C is seen between parts.
GAMES_PER_PART = 1024
LEAST_SIZE, MOST_SIZE = 3, 63


def generate(
    seed: int,
    count: int,
    *,
    skip: int = 0,
    shape: str = "mixed",
    size: int | tuple[int, int] = (4, 20),
    threads: int | None = None,
) -> Suite:
    """The suite that `twixt gen` prints for the same options, `size` among them, and its answers.

    `size` is N, or the least and the most. A game depends only on the seed, the shape, the size and
    its index, so `skip` can share a large suite among machines.
    """
    seed, skip = whole_number("seed", seed), whole_number("skip", skip)
    end = skip + whole_number("count", count, most=2**64 - 1 - skip)
    ends = size if isinstance(size, tuple | list) else (size, size)
    if len(ends) != 2:
        raise ValueError(f"size must be one number or two, not {size!r}")
    least, most = (whole_number("size", number, LEAST_SIZE, MOST_SIZE) for number in ends)
    answers = np.empty(end - skip, np.bool_)

    def make_part(first: int) -> tuple[bytes, NDArray[np.bool_]]:
        return _core.generate(seed, first, min(GAMES_PER_PART, end - first), shape, (least, most))

    # Even with no games to make, one part checks the options.
    firsts = range(skip, max(end, skip + 1), GAMES_PER_PART)
    texts = []
    pool = ThreadPoolExecutor(thread_count(threads) or os.cpu_count())
    try:
        for first, (text, part) in zip(firsts, pool.map(make_part, firsts), strict=True):
            texts.append(text)
            answers[first - skip :][: len(part)] = part
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return Suite(b"".join([*texts, b"0 0\n"]), answers)
