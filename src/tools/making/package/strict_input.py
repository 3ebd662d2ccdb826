"""Reads standard input in exactly the contest's layout. Valid input exits 42, and any other 43."""

import re
import sys
from typing import NoReturn

LINE = re.compile(rb"(0|[1-9][0-9]{0,18})( (0|[1-9][0-9]{0,18}))*\n")


class StrictInput:
    def __init__(self) -> None:
        self.line_number = 0

    def refuse(self, cause: str) -> NoReturn:
        print(f"line {self.line_number}: {cause}", file=sys.stderr)
        sys.exit(43)

    def require(self, holds: bool, cause: str) -> None:
        if not holds:
            self.refuse(cause)

    def numbers(self) -> list[int]:
        """The numbers on the next line."""
        self.line_number += 1
        line = sys.stdin.buffer.readline(1 << 16)
        if not LINE.fullmatch(line):
            self.refuse("expected plain numbers, single spaces and a line feed")
        return [int(word) for word in line.split()]

    def fields(self, *limits: tuple[str, int, int]) -> list[int]:
        """The next line, which has a number for each name, from its least to its most."""
        values = self.numbers()
        self.require(len(values) == len(limits), f"expected {len(limits)} numbers")
        for index, (name, least, most) in enumerate(limits):
            self.require(least <= values[index] <= most, f"{name} must be from {least} to {most}")
        return values

    def finish(self) -> NoReturn:
        self.line_number += 1
        self.require(not sys.stdin.buffer.read(1), "expected the end of the file")
        sys.exit(42)
