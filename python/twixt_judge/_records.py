"""Reading the records of real games."""

from collections.abc import Iterator

from ._core import RecordReader
from ._types import Record, Source


def read_records(
    source: Source,
    *,
    format: str | None = None,
    size: int | tuple[int, int] | None = None,
    own_links: str | None = None,
    swap: str = "mirror",
) -> Iterator[Record]:
    """The games in a path, bytes or a binary file, read as they are asked for.

    The format is recognised, unless `format` is "sgf", "json", "t1j", "commentator", "list" or
    "openspiel". `size`, as holes a side or `(rows, columns)`, is for records that give none.
    `own_links` overrides the format's rule, and `swap` says what the word swap does.

    An invalid game raises ValueError with its place and cause. The iterator can then go on.
    """
    sides = size if size is None or isinstance(size, tuple | list) else (size, size)
    return RecordReader(source, format, sides, own_links, swap)
