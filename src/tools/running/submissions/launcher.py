"""Runs a Python solver as the main program, from outside its own folder.

Python looks for modules beside a script before it looks in its own library. In a class folder, one
student's `heapq.py` would then break the others. So the folder goes last, unless it is the solver's own.

The solver gets a new `__main__` module, in which it finds none of this file's names.
"""

import builtins
import os
import sys

with open(os.path.join(os.path.dirname(__file__), "launcher-target"), "rb") as target:
    has_own_folder, folder, script = os.fsdecode(target.read()).split("\0")
with open(script, "rb") as source:
    code = compile(source.read(), script, "exec")

sys.argv[0] = script
sys.dont_write_bytecode = True
sys.path = [
    entry for entry in sys.path if not os.path.isfile(os.path.join(entry, "launcher-target"))
]
sys.path.insert(0 if has_own_folder == "true" else len(sys.path), folder)

solver = sys.modules["__main__"] = type(sys)("__main__")
vars(solver).update(__file__=script, __builtins__=builtins, __annotations__={}, __cached__=None)
exec(code, vars(solver))  # noqa: S102
