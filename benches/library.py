"""The library as its users call it: `Board` before and after its bitboards, and from Python."""

import shlex
import shutil
import statistics
import sys
from importlib.util import find_spec
from pathlib import Path

from measure import ROOT, WORK, independent, row, save, shell

# This commit is version 0.2.0, whose `Board` walks its list of moves in place of bitboards.
BEFORE_BITBOARDS = "cc5293e"
# Each kind of work in calls.rs, and for how many games it is done.
GAMES = {"play": 20_000, "pick": 1000, "search": 2000, "links": 40, "one-playout": 5000}


def calls_program(name: str, library: Path) -> str:
    """calls.rs, built as a user's program is."""
    folder = WORK / f"calls-{name}"
    folder.mkdir(exist_ok=True)
    shutil.copy2(ROOT / "benches/calls.rs", folder)
    shutil.copy(library / "Cargo.lock", folder)
    (folder / "Cargo.toml").write_text(
        '[package]\nname = "calls"\nedition = "2024"\n[[bin]]\nname = "calls"\npath = "calls.rs"\n'
        f'[dependencies]\ntwixt-judge = {{ path = "{library}", default-features = false }}\n'
    )
    shell(f"cd {folder.name} && cargo build --release --quiet --target-dir target")
    return shlex.quote(str(folder / "target/release/calls"))


def bitboards() -> None:
    archive = shlex.join(["git", "-C", str(ROOT), "archive", BEFORE_BITBOARDS])
    shell(f"mkdir -p before && {archive} | tar x -C before")
    programs = [calls_program("before", WORK / "before"), calls_program("now", ROOT)]
    for work, games in GAMES.items():
        rounds = [[float(shell(f"{each} {work} {games}")) for each in programs] for _ in range(7)]
        times = (f"{1e9 * statistics.median(side):.4g} ns" for side in zip(*rounds, strict=True))
        row(work, *times, f"{statistics.median(old / new for old, new in rounds):.2f}x")


def python() -> None:
    if not (find_spec("twixt_judge") and find_spec("pyspiel")):
        print("This section needs `pip install ./python open_spiel`.")
        return
    script = shlex.join([sys.executable, str(ROOT / "benches/python_module.py")])
    suite = WORK / save("big.in", independent("full"), 20)
    print(shell(f"{script} {shlex.quote(str(suite))} {calls_program('now', ROOT)}").decode())
