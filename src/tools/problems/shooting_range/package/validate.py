"""Checks the layout and the limits."""

from strict_input import StrictInput

MOST_VALUE = 10**18
MOST_CELLS = 10**6

file = StrictInput()
(cases,) = file.fields(("T", 1, 20))
for _ in range(cases):
    grid = ("n", 1, MOST_CELLS), ("m", 1, MOST_CELLS)
    state = [(name, 1, MOST_VALUE) for name in "abc"]
    rows, columns = file.fields(("k", 1, MOST_VALUE), *grid, *state)[1:3]
    file.require(rows * columns <= MOST_CELLS, f"n times m must be at most {MOST_CELLS}")
file.finish()
