"""The two commands that run solvers: how fast `stress` goes, and how surely `run` gates."""

import json
import statistics
import subprocess

from measure import WORK, row, seconds, shell

GAMES = 100_000
ROUNDS = 20
# This solver is a busy loop. Its argument multiplies its work on the test with N = 5.
BUSY_LOOP = """#include <cstdio>
#include <cstdlib>
int main(int, char **words) {
  int n = 0;
  if (scanf("%d", &n) != 1) return 1;
  QUALIFIER unsigned long long state = n;
  for (long left = 3e7 * (n == 5 ? atof(words[1]) : 1); left > 0; left--) state = STEP;
  puts(state ? "no" : "yes");
}
"""
# These compiler flags fill in `QUALIFIER` and `STEP`. The gate is tried on both loops, because on a
# shared core the one through memory can take twice as long in one run as in the next.
LOOPS = {
    "in a register": "-DQUALIFIER= -D'STEP=(state ^ state >> 7) * 1000003 + 1'",
    "through memory": "-DQUALIFIER=volatile -D'STEP=state * 3 + 1'",
}


def stress() -> None:
    """Two copies of the solver alone read the games of one round, as often as `stress` has rounds."""
    shell(f"./twixt gen --seed 1 --shape planted --count {GAMES} > round.in")
    alone = f"for i in $(seq {ROUNDS // 2}); do ./tuned < round.in; done"
    options = f"--seed 1 --shape planted --count {GAMES} --rounds {ROUNDS} --jobs 2"
    times = seconds([f"{alone} & {alone}; wait", f"./twixt stress {options} ./tuned"], repeat=3)
    rates = (f"{GAMES * ROUNDS / taken:,.0f} games a second" for taken in times)
    row("tuned.cpp alone, and under stress", *rates, f"{times[0] / times[1]:.2f}")


def gate() -> None:
    (WORK / "busy.cpp").write_text(BUSY_LOOP)
    shell("mkdir -p three; for n in 4 5 6; do echo $n 1 1 1 0 0 > three/$n.in; done")
    for name, definitions in LOOPS.items():
        shell(f"g++ -O2 {definitions} -o busy busy.cpp")
        try_gate(name)


def try_gate(loop: str) -> None:
    """Each try has a baseline of its own, so that no one lucky baseline decides the figure."""
    run = "./twixt run --tests three --repeat 15"
    failures: dict[float, list[bool]] = {1: [], 1.3: []}
    spreads = []
    for attempt in range(20):
        shell(f"{run} --format jsonl './busy 1' > before.jsonl")
        for test in map(json.loads, (WORK / "before.jsonl").read_text().splitlines()):
            lower, upper = test["quartiles"]
            spreads.append((upper - lower) / 2 / test["seconds"])
        for work in (1, 1.3) if attempt < 10 else (1,):
            command = f"{run} --baseline before.jsonl --fail-if-slower './busy {work}'"
            ended = subprocess.run(command, shell=True, cwd=WORK, capture_output=True, check=False)
            failures[work].append(ended.returncode == 1)
    counts = (f"{work}x fails {sum(each)} of {len(each)}" for work, each in failures.items())
    row(f"the gate, on a loop {loop}", f"±{statistics.median(spreads):.0%}", *counts)
