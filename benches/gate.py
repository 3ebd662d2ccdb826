#!/usr/bin/env python3
"""How often `run --fail-if-slower` is right, on a quiet machine and beside other work.

usage: gate.py [WORD...]      With words, only the rows whose names hold one of them are measured.
"""

import contextlib
import json
import multiprocessing
import os
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence

from measure import WORK, build, row, save, seconds, shell

TRIES = 20
# The state of this loop is in memory, where other processes disturb it most.
BUSY_LOOP = """#include <cstdio>
#include <cstdlib>
int main(int, char **words) {
  volatile unsigned long long state = 1;
  for (long left = atol(words[1]); left > 0; left--) state = state * 3 + 1;
  puts("no");
}
"""
# Each row has its name, whether there is load, the flags, and the amounts of work to try.
ROWS = [
    ("quiet, stored", False, "--baseline before.jsonl --fail-if-slower", (1, 1.3)),
    ("loaded, in pairs", True, "--fail-if-slower", (1, 1.2)),
    ("loaded, stored", True, "--baseline before.jsonl --fail-if-slower", (1, 1.3)),
    ("loaded, instructions", True, "--metric instructions --fail-if-slower=1", (1, 1.02)),
]


def come_and_go(seed: int) -> None:
    """Works and rests by turns, for up to two seconds each."""
    rng = random.Random(seed)
    while True:
        end = time.monotonic() + rng.uniform(0, 2)
        while time.monotonic() < end:
            pass
        time.sleep(rng.uniform(0, 2))


@contextlib.contextmanager
def load(is_wanted: bool) -> Iterator[None]:
    seeds = range(2 * len(os.sched_getaffinity(0)) * is_wanted)
    others = [multiprocessing.Process(target=come_and_go, args=[s], daemon=True) for s in seeds]
    for other in others:
        other.start()
    yield
    for other in others:
        other.kill()


def try_gate(flags: str, old: str, new: str) -> tuple[str, int]:
    """The comparison and the rounds. Each try has its own baseline, so no lucky one decides."""
    run = "./twixt run --tests one.in --format jsonl"
    if "--baseline" in flags:
        shell(f"{run} --repeat 15 '{old}' > before.jsonl")
    command = f"{run} {flags} " + (f"'{new}'" if "--baseline" in flags else f"'{old}' '{new} -'")
    ended = subprocess.run(command, shell=True, cwd=WORK, capture_output=True, check=False)
    last = json.loads(ended.stdout.splitlines()[-1])
    if ended.returncode != int(last["comparison"] not in ("same", "faster")):
        sys.exit(f"{command} exited {ended.returncode} for {last}")
    return last["comparison"], last["runs"]


def gate(words: Sequence[str] = ()) -> None:
    (WORK / "busy.cpp").write_text(BUSY_LOOP)
    shell("g++ -O2 -o busy busy.cpp")
    save("one.in", b"4 1\n1 1\n")
    steps = 0.05 * 1e8 / seconds(["./busy 100000000"])[0]
    for name, has_load, flags, works in ROWS:
        for work in works if not words or any(word in name for word in words) else ():
            old, new = (f"./busy {round(steps * factor)}" for factor in (1, work))
            with load(has_load):
                tries = [try_gate(flags, old, new) for _ in range(TRIES)]
            counts = Counter(comparison for comparison, _ in tries)
            cells = [counts[it] for it in ("same", "faster", "slower", "inconclusive")]
            rounds = [count for _, count in tries]
            row(name, f"+{work - 1:.0%}", *cells, f"{sum(rounds) / TRIES:.0f}, {max(rounds)}")


if __name__ == "__main__":
    build()
    gate(sys.argv[1:])
