#!/usr/bin/env python3
"""Measures the figures in RESULTS.md, prints them as tables and redraws the chart.

usage: benches/report.py [headline] [inputs] [tools] [criterion]     (default: all four)

Needs Linux, cargo, g++, GNU time and 2 GB in the temporary folder. OpenSpiel is measured if
`open_spiel` is installed. Every timed run of a judge has its answers checked.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from chart import draw

ROOT = Path(__file__).resolve().parent.parent
TWIXT = ROOT / "target/release/twixt"
WORK = Path(tempfile.gettempdir()) / "twixt-report"
ROUNDS = 5
SUITES = {
    "full": ("--shape longest", 5_000),
    "mixed": ("--size 4..20", 20_000),
    "tiny": ("--size 4..7", 100_000),
}

Command = list[str | Path]


@dataclass
class Suite:
    path: Path
    answers: bytes
    moves: int


def generate(name: str, options: str, games: int, copies: int) -> Suite:
    answers, path = WORK / f"{name}.ans", WORK / f"{name}.in"
    command: Command = [TWIXT, "gen", "--seed", "1", "--count", str(games), "--answers", answers]
    text = subprocess.check_output(command + list(options.split())).removesuffix(b"0 0\n")
    path.write_bytes(text * copies + b"0 0\n")
    return Suite(path, answers.read_bytes() * copies, (len(text.split()) // 2 - games) * copies)


def seconds(
    command: Command, source: Path = Path(os.devnull), expect: bytes | None = None
) -> float:
    output = WORK / "output"
    with source.open("rb") as stdin, output.open("wb") as stdout:
        start = time.perf_counter()
        subprocess.run(command, stdin=stdin, stdout=stdout, stderr=subprocess.DEVNULL, check=True)
        elapsed = time.perf_counter() - start
    if expect is not None and output.read_bytes() != expect:
        sys.exit(f"wrong answers from {command}")
    return elapsed


def solve(command: Command, suite: Suite) -> Callable[[], float]:
    return lambda: seconds(command, suite.path, suite.answers)


def twixt(threads: int) -> Command:
    return [TWIXT, "judge", "--threads", str(threads)]


def medians(runs: Iterable[Callable[[], float]], rounds: int = ROUNDS) -> list[float]:
    """The runs take turns, so that a noisy spell falls on all of them."""
    runs = list(runs)
    times = [[run() for run in runs] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def headline() -> None:
    results: dict[str, dict[str, float]] = {}
    for name, (options, games) in SUITES.items():
        suite, once = generate(name, options, games, 20), generate("once", options, games, 1)
        runs: dict[str, Callable[[], float]] = {
            "textbook.cpp": solve([WORK / "textbook"], once),
            "tuned.cpp": solve([WORK / "tuned"], suite),
            "twixt, 1 thread": solve(twixt(1), suite),
            "twixt, 2 threads": solve(twixt(2), suite),
            "wc -l": partial(seconds, ["wc", "-l"], suite.path),
        }
        times = zip(runs, medians(runs.values()), strict=True)
        results[name] = {who: 1e9 * taken / suite.moves for who, taken in times}
        results[name]["textbook.cpp"] *= suite.moves / once.moves
        if find_spec("pyspiel"):
            rival: Command = [
                sys.executable,
                ROOT / "benches/openspiel.py",
                once.path,
                WORK / "once.ans",
            ]
            results[name] = {"OpenSpiel": float(subprocess.check_output(rival)), **results[name]}
        print(f"{name}: {suite.moves} moves, {suite.path.stat().st_size} bytes")
    for who in results["full"]:
        row(who, *(f"{r['tuned.cpp'] / r[who]:.3g}x ({r[who]:.3g} ns)" for r in results.values()))
    (ROOT / "docs/speed.svg").write_text(draw(results))


def peak_mebibytes(command: Command) -> float:
    timed: Command = ["time", "-f", "%M", "-o", WORK / "peak"]
    seconds(timed + command)
    return int((WORK / "peak").read_text()) / 1024


def inputs() -> None:
    full = generate("full", *SUITES["full"], 20)
    layouts(full)
    piped: Command = ["sh", "-c", 'cat | "$0" --threads "$1"', TWIXT]
    for threads, taken in enumerate(medians(solve([*piped, t], full) for t in "12"), 1):
        row(f"pipe, {threads} threads", f"{1e9 * taken / full.moves:.2f} ns a move")

    tangle = generate("tangle", "--shape tangle", 1024, 40)
    tuned, ours = medians([solve([WORK / "tuned"], tangle), solve(twixt(1), tangle)])
    row("tangle", f"{tuned / ours:.1f}x tuned.cpp")

    sizes = {20: 8000, 21: 8000, 23: 6000, 40: 2000, 63: 1000}
    boards = [generate(f"n{n}", f"--size {n}", games, 12) for n, games in sizes.items()]
    for size, suite, taken in zip(sizes, boards, medians(solve(twixt(1), s) for s in boards)):
        row(f"N = {size}", f"{1e9 * taken / suite.moves:.2f} ns a move")
    row("N = 63, 2 threads", f"{peak_mebibytes([*twixt(2), boards[-1].path]):.0f} MiB")

    many_files()
    large = generate("large", *SUITES["full"], 200)
    for suite, taken in zip((full, large), medians(solve(twixt(2), s) for s in (full, large))):
        peak = peak_mebibytes([*twixt(2), suite.path])
        row(
            f"{suite.path.stat().st_size / 1e6:.0f} MB", f"{1000 * taken:.0f} ms", f"{peak:.0f} MiB"
        )
    large.path.unlink()


def layouts(clean: Suite) -> None:
    text = generate("once", *SUITES["full"], 1).path.read_bytes()
    padded = (b"".join(word.rjust(4) for word in line.split()) for line in text.splitlines())
    forms = {
        "clean": text,
        "CRLF": text.replace(b"\n", b"\r\n"),
        "tabs": text.replace(b" ", b"\t"),
        "padded columns": b"\n".join(padded) + b"\n",
        "one line": text.replace(b"\n", b" "),
        "a comment on every line": text.replace(b"\n", b" # c\n"),
    }
    suites = [Suite(WORK / f"form{i}.in", clean.answers, clean.moves) for i in range(len(forms))]
    for suite, form in zip(suites, forms.values()):
        suite.path.write_bytes(form * 20)
    for name, suite, taken in zip(forms, suites, medians(solve(twixt(1), s) for s in suites)):
        row(name, f"{1e9 * taken / suite.path.stat().st_size:.2f} ns a byte")
        suite.path.unlink()


def many_files() -> None:
    folder, whole = WORK / "many", generate("whole", "", 200_000, 1)
    seconds([TWIXT, "gen", "--seed", "1", "--count", "200000", "--out", folder])
    tuned, ours = medians([solve([WORK / "tuned"], whole), solve([*twixt(2), folder], whole)])
    row("10,000 files", f"{1000 * ours:.0f} ms", f"{tuned / ours:.1f}x tuned.cpp")
    one = min(folder.glob("*.in"))
    empty, ours = medians([lambda: seconds(["true"]), lambda: seconds([TWIXT, one])], 201)
    row("one file", f"{1000 * (ours - empty):.2f} ms more than an empty process")


def tools() -> None:
    suite = generate("whole", "", 400_000, 1)
    answers = WORK / "whole.ans"
    make: Command = [TWIXT, "gen", "--seed", "1", "--threads", "2"]
    gen, strong, judge, check = medians(
        [
            lambda: seconds([*make, "--count", "400000"]),
            lambda: seconds([*make, "--strong"]),
            solve(twixt(2), suite),
            lambda: seconds([TWIXT, "check", "--threads", "2", suite.path, answers, answers]),
        ]
    )
    row("gen", f"{suite.moves / gen / 1e6:.1f} million moves a second")
    row("gen --strong", f"{strong:.2f} s")
    row(
        "gen --shape tangle",
        f"{512 / seconds([*make, '--shape', 'tangle', '--count', '512']):.0f} games a second",
    )
    row("check", f"{check / judge:.2f} times the time of judge")

    # Real games are about as long as the first 27 moves of these.
    numbers = iter(map(int, generate("real", "--size 23", 20_000, 1).path.read_bytes().split()))
    games = []
    while next(numbers):
        games.append([(next(numbers), next(numbers)) for _ in range(next(numbers))][:27])
    lists = (" ".join(f"{chr(65 + y)}{x + 1}" for x, y in game) + " resign\n" for game in games)
    nodes = (
        "".join(f";{'br'[i % 2]}[{chr(97 + y)}{chr(97 + x)}]" for i, (x, y) in enumerate(game))
        for game in games
    )
    texts = {"move lists": "".join(lists), "tsgf": "".join(f"(;FF[4]SZ[24]{n})\n" for n in nodes)}
    for name, text in texts.items():
        (WORK / "records").write_text(text * 30)
        for form in ("text", "jsonl"):
            replay: Command = [TWIXT, "replay", "--threads", "2", "--format", form]
            taken = statistics.median(seconds(replay, WORK / "records") for _ in range(ROUNDS))
            row(
                f"replay, {name}, {form}",
                f"{30 * sum(map(len, games)) / taken / 1e6:.1f} million moves a second",
            )


def criterion() -> None:
    subprocess.run(
        ["cargo", "bench", "--quiet", "--bench", "criterion", "--", "--quiet"],
        cwd=ROOT,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    for path in sorted(ROOT.glob("target/criterion/*/*/new")):
        about = json.loads((path / "benchmark.json").read_text())
        ((unit, count),) = about["throughput"].items()
        taken = json.loads((path / "estimates.json").read_text())["median"]["point_estimate"]
        row(
            about["full_id"],
            f"{taken / count:.3g} ns a{' byte' if unit == 'Bytes' else 'n element'}",
        )


def main() -> None:
    parts = {part.__name__: part for part in (headline, inputs, tools, criterion)}
    if any(name not in parts for name in sys.argv[1:]):
        sys.exit(__doc__)
    WORK.mkdir(exist_ok=True)
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    for name in ("textbook", "tuned"):
        source = ROOT / f"benches/baselines/{name}.cpp"
        subprocess.run(["g++", "-O3", "-march=native", "-o", WORK / name, source], check=True)
    for name in sys.argv[1:] or parts:
        print(f"\n## {name}\n", flush=True)
        parts[name]()


if __name__ == "__main__":
    main()
