"""Checks the layout and the limits."""

from strict_input import StrictInput

BILLION = 10**9

file = StrictInput()
(cases,) = file.fields(("T", 1, 10))
for _ in range(cases):
    cells = ("n1", 1, BILLION), ("n2", 1, BILLION), ("n3", 1, 1000)
    file.fields(*cells, ("a", 2, BILLION), ("b", 2, BILLION), ("c", 1, 1000), ("d", 1, 1000))
file.finish()
