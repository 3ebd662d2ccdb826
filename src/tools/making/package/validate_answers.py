"""Exits 42 if standard input is one verdict a line, and otherwise 43."""

import re
import sys

sys.exit(42 if re.fullmatch(rb"((@yes@|@no@)\n)+", sys.stdin.buffer.read()) else 43)
