"""Runs a Python solver as the main program, from outside its own folder.

Python looks for modules beside a script before it looks in its own library. In a class folder, one
student's `heapq.py` would then break the others. So the folder goes last, unless it is the solver's own.
"""

import os
import sys

with open(os.path.join(os.path.dirname(__file__), "launcher-target"), "rb") as _target:
    _has_own_folder = _target.read(1) == b"1"
    __file__ = sys.argv[0] = os.fsdecode(_target.read())
sys.dont_write_bytecode = True
sys.path = [
    _folder for _folder in sys.path if not os.path.isfile(os.path.join(_folder, "launcher-target"))
]
sys.path.insert(0 if _has_own_folder else len(sys.path), os.path.dirname(__file__))
with open(__file__, "rb") as _source:
    _code = compile(_source.read(), __file__, "exec")
exec(_code)  # noqa: S102
