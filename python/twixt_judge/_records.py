"""Reading the records of real games."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from ._core import RecordReader
from ._types import Record, Source

# These are the files of a folder that the command reads too.
EXTENSIONS = (".tsgf", ".sgf", ".t1", ".txt", ".json")
COMPRESSED_EXTENSIONS = (".gz", ".zst", ".zstd")


def read_records(
    source: Source,
    *,
    format: str | None = None,
    size: int | tuple[int, int] | None = None,
    own_links: str | None = None,
    swap: str = "mirror",
    on_error: str = "raise",
) -> Iterator[Record]:
    """The games in a path, a buffer or a binary file, read as they are asked for.

    A folder stands for the records in it and in its subfolders, in the order of their names.
    The format is recognised, unless `format` is "sgf", "json", "t1j", "commentator", "list" or
    "openspiel". `size`, as holes a side or `(rows, columns)`, is for records that give none.
    `own_links` overrides the format's rule, and `swap` says what the word swap does.

    An invalid game raises ValueError with its place and cause. The iterator can then go on. With
    `on_error="warn"`, it is a warning instead.
    """
    sides = size if size is None or isinstance(size, tuple | list) else (size, size)

    def reader(file: Source) -> RecordReader:
        return RecordReader(file, format, sides, own_links, swap, on_error)

    if isinstance(source, str | os.PathLike) and os.path.isdir(source):
        return itertools.chain.from_iterable(map(reader, files_in(Path(os.fsdecode(source)))))
    return reader(source)


def files_in(folder: Path) -> list[Path]:
    def is_record(path: Path) -> bool:
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        unpacked = path.with_suffix("") if path.suffix.lower() in COMPRESSED_EXTENSIONS else path
        return unpacked.suffix.lower() in EXTENSIONS and not is_hidden and not path.is_dir()

    files = sorted(filter(is_record, folder.rglob("*")))
    if not files:
        raise ValueError(f"{folder} has no file whose name ends in one of {EXTENSIONS}")
    return files
