"""Checks on numbers, so that a bad one is a ValueError with the argument's name."""

import operator

MOST_THREADS = 1024


def whole_number(name: str, value: int, least: int = 0, most: int = 2**64 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def thread_count(threads: int | None) -> int:
    """The native functions take 0 for one thread on each core."""
    return 0 if threads is None else whole_number("threads", threads, 1, MOST_THREADS)
