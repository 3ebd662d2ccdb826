#!/usr/bin/env python3
"""Measures the figures in RESULTS.md, prints them as tables and redraws the charts.

usage: benches/report.py [SECTION]...

The sections are headline, inputs, tools, stress, gate, scaling, stages, emulated, python and
criterion, and the default is all of them. It needs Linux, cargo, g++, gzip, zstd, perf, valgrind
and 4 GB in the temporary folder. `emulated` needs QEMU, and Rust and gcc for 64-bit ARM.
OpenSpiel is measured if `open_spiel` is installed, and Python if `twixt_judge` is too.
"""

import json
import shlex
import subprocess
import sys
from importlib.util import find_spec

from chart import draw_headline, draw_widths
from gate import gate
from measure import (
    ROOT,
    SUITES,
    WORK,
    build,
    generated,
    independent,
    judge,
    race,
    row,
    save,
    seconds,
    shell,
)
from scaling import scaling
from solvers import stress
from stages import emulated, stages

OPENSPIEL = shlex.join([sys.executable, str(ROOT / "benches/openspiel.py")])


def rivals(text: bytes) -> dict[str, float]:
    """The nanoseconds a move of each program. The two slowest get one copy of the games."""
    once, times = save("once.in", text), {}
    if find_spec("pyspiel"):
        shell("./twixt once.in > once.ans")
        times["OpenSpiel"] = float(shell(f"{OPENSPIEL} judge once.in once.ans"))
    times["textbook.cpp"] = race(once, ["./textbook"], 3)[0].ns_a_move
    solvers = {
        "tuned.cpp": "./tuned",
        "twixt, 1 thread": judge(1),
        "twixt, 2 threads": judge(2),
    }
    timings = race(save("big.in", text, 20), list(solvers.values()))
    times |= {who: timing.ns_a_move for who, timing in zip(solvers, timings, strict=True)}
    return times | {"wc -l": 1e9 * seconds(["wc -l big.in"])[0] / timings[0].moves}


def headline() -> None:
    results = {name: rivals(independent(name)) for name in SUITES}
    for who in results["full"]:
        row(who, *(f"{r['tuned.cpp'] / r[who]:.3g}x ({r[who]:.3g} ns)" for r in results.values()))
    (ROOT / "docs/speed.svg").write_text(draw_headline(results))

    for name, (games, options) in SUITES.items():
        suite = save("big.in", generated(options, games), 20)
        tuned, *ours = race(suite, ["./tuned", judge(1), judge(2)])
        row(f"{name}, from gen", *(f"{tuned.seconds / each.seconds:.1f}x" for each in ours))


def inputs() -> None:
    text = independent("full")
    full = save("big.in", text, 20)
    layouts(full, text)
    compressed()
    for threads, timing in enumerate(race(full, [f"cat | {judge(t)}" for t in (1, 2)]), 1):
        row(f"pipe, {threads} threads", f"{timing.ns_a_move:.2f} ns a move")

    tangle = save("big.in", generated("--shape tangle", 1024), 40)
    tuned, ours = race(tangle, ["./tuned", judge(1)])
    row("tangle", f"{tuned.seconds / ours.seconds:.1f}x tuned.cpp")

    for size, games in {20: 8000, 21: 8000, 23: 6000, 40: 2000, 63: 1000}.items():
        suite = save("big.in", generated(f"--size {size}", games), 12)
        one, two = race(suite, [judge(1), judge(2)])
        row(f"N = {size}", f"{one.ns_a_move:.2f} ns a move", f"{two.mebibytes:.0f} MiB on two")

    many_files()
    for copies in (20, 200):
        (timing,) = race(save("big.in", text, copies), [judge(2)], 5)
        megabytes = f"{len(text) * copies / 1e6:.0f} MB"
        row(megabytes, f"{1000 * timing.seconds:.0f} ms", f"{timing.mebibytes:.0f} MiB")
    (WORK / "big.in").unlink()


def layouts(clean: str, text: bytes) -> None:
    lines = [line.split() for line in text.splitlines()]
    pairs = ([b"(%s,%s)" % pair for pair in zip(line[::2], line[1::2])] for line in lines)
    forms = {
        "clean": text,
        "CR LF": text.replace(b"\n", b"\r\n"),
        "tabs": text.replace(b" ", b"\t"),
        "padded columns": b"".join(b"".join(n.rjust(4) for n in line) + b"\n" for line in lines),
        "one line": text.replace(b"\n", b" "),
        "a comment on every line": text.replace(b"\n", b" # c\n"),
        "pairs in brackets": b"".join(b" ".join(line) + b"\n" for line in pairs),
    }
    paths = [WORK / f"form{index}.in" for index in range(len(forms))]
    for path, form in zip(paths, forms.values()):
        path.write_bytes(form * 20)
    # A solver's standard input is always clean, so these read their files by name.
    for name, path, timing in zip(forms, paths, race(clean, [judge(1, p.name) for p in paths])):
        row(name, f"{1e9 * timing.seconds / path.stat().st_size:.2f} ns a byte")
        path.unlink()


def compressed() -> None:
    """No game is repeated here, because zstd would find the repeats."""
    make = "./twixt gen --seed 1 --shape planted --count 400000 --force --threads 2 --out planted"
    forms = {"plain": "planted.in", "zstd from gen": "planted.in.zst", "gzip": "planted.in.gz"}
    writes = [make + name.removeprefix("planted") for name in forms.values()]
    for form, write in zip(forms, writes):
        # Writing one form would rewrite the others beside it, so each has the folder to itself.
        shell("rm -f planted.in*")
        row(f"writing {form}", f"{seconds([f'rm -f planted.in*; {write}'], repeat=3)[0]:.2f} s")
        shell(f"mv {forms[form]} saved-{forms[form]}")
    shell("zstd -qf saved-planted.in -o saved-one.zst; pzstd -qf saved-planted.in -o saved-p.zst")
    files = {form: f"saved-{name}" for form, name in forms.items()}
    files |= {"zstd": "saved-one.zst", "pzstd": "saved-p.zst"}
    times = iter(seconds([judge(threads, name) for name in files.values() for threads in (1, 2)]))
    for form, name in files.items():
        megabytes = f"{(WORK / name).stat().st_size / 1e6:.0f} MB"
        row(form, megabytes, *(f"{1000 * next(times):.0f} ms on {threads}" for threads in (1, 2)))


def many_files() -> None:
    shell("rm -rf many; ./twixt gen --seed 1 --count 200000 --out many")
    tuned, ours = race(save("big.in", generated("", 200_000)), ["./tuned", judge(2, "many")])
    ratio = f"{tuned.seconds / ours.seconds:.1f}x tuned.cpp"
    row("10,000 files", f"{1000 * ours.seconds:.0f} ms", ratio)
    empty, one = seconds(["/bin/true", "./twixt " + min(WORK.glob("many/*.in")).as_posix()], 0, 201)
    row("one file", f"{1000 * (one - empty):.2f} ms more than an empty process")


def tools() -> None:
    make = "./twixt gen --seed 1 --threads 2"
    shapes = [f"{make} --count 200000 --shape {shape}" for shape in ("mixed", "planted", "playout")]
    for command, taken in zip(shapes, seconds(shapes)):
        row(command, f"{len(shell(command)) / taken / 1e6:.0f} MB a second")
    for shape, count in {"tangle": 512, "dense": 20_000}.items():
        (taken,) = seconds([f"{make} --shape {shape} --count {count}"], repeat=3)
        row(f"gen --shape {shape}", f"{count / taken:.0f} games a second")
    sets = [f"{make} --strong"] + [
        f"{make} --test-set --problem {problem} --out {problem}"
        for problem in ("connect", "three-battles", "shooting-range")
    ]
    for command, taken in zip(sets, seconds(sets, repeat=3)):
        row(command, f"{taken:.2f} s")

    check()
    confinement()
    replay()
    if find_spec("pyspiel"):
        row("OpenSpiel's rollouts", f"{float(shell(f'{OPENSPIEL} rollouts')):.0f} a second")


def check() -> None:
    """The last output has one wrong answer in 2,000, so that there is something to save."""
    save("big.in", generated("--shape planted --answers big.ans", 1_000_000))
    shell("sed -E '0~2000 { s/yes/no/; t; s/no/yes/ }' big.ans > wrong.ans")
    marking = "./twixt check --threads 2"
    commands = {
        "check, with an answer file": f"{marking} big.in big.ans big.ans",
        "check --save": f"rm -f saved.in; ! {marking} --save saved.in big.in wrong.ans",
    }
    plain, *times = seconds([judge(2, "big.in"), *commands.values()])
    for name, taken in zip(commands, times, strict=True):
        row(name, f"{taken / plain:.2f} times the time of judge")


def confinement() -> None:
    tests = 500
    shell(f"rm -rf small; ./twixt gen --seed 1 --size 4 --count {20 * tests} --out small")
    run = "./twixt run --tests small ./tuned"
    confined, unconfined = seconds([run, f"{run} --unconfined"])
    row("confining a solver", f"{1000 * (confined - unconfined) / tests:.2f} ms a test")


def replay() -> None:
    # Real games are about as long as the first 27 moves of these.
    numbers = iter(map(int, generated("--size 23", 20_000).split()))
    games = []
    while next(numbers):
        games.append([(next(numbers), next(numbers)) for _ in range(next(numbers))][:27])
    lists = (" ".join(f"{chr(65 + y)}{x + 1}" for x, y in game) + " resign\n" for game in games)
    nodes = (
        "".join(f";{'br'[i % 2]}[{chr(97 + y)}{chr(97 + x)}]" for i, (x, y) in enumerate(game))
        for game in games
    )
    texts = {"move lists": "".join(lists), "tsgf": "".join(f"(;FF[4]SZ[24]{n})\n" for n in nodes)}
    commands = [f"./twixt replay --threads 2 --format {form} records" for form in ("text", "jsonl")]
    for name, text in texts.items():
        (WORK / "records").write_text(text * 30)
        speeds = (30 * sum(map(len, games)) / taken / 1e6 for taken in seconds(commands))
        row(f"replay, {name}", *(f"{speed:.1f} million moves a second" for speed in speeds))


def python() -> None:
    if not (find_spec("twixt_judge") and find_spec("pyspiel")):
        print("This section needs `pip install ./python open_spiel`.")
        return
    suite = WORK / save("big.in", independent("full"), 20)
    subprocess.run([sys.executable, ROOT / "benches/python_module.py", suite], check=True)


def criterion() -> None:
    subprocess.run(
        ["cargo", "bench", "--quiet", "--bench", "criterion", "--", "--quiet"],
        cwd=ROOT,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    costs = {}
    for path in sorted(ROOT.glob("target/criterion/*/*/new")):
        about = json.loads((path / "benchmark.json").read_text())
        ((unit, count),) = about["throughput"].items()
        taken = json.loads((path / "estimates.json").read_text())["median"]["point_estimate"]
        row(
            about["full_id"],
            f"{taken / count:.3g} ns a{' byte' if unit == 'Bytes' else 'n element'}",
        )
        costs[about["full_id"]] = taken / count
    (ROOT / "docs/width.svg").write_text(draw_widths(costs))


def main() -> None:
    sections = [headline, inputs, tools, stress, gate, scaling, stages, emulated]
    sections += [python, criterion]
    parts = {part.__name__: part for part in sections}
    if any(name not in parts for name in sys.argv[1:]):
        sys.exit(__doc__)
    build()
    for name in sys.argv[1:] or parts:
        print(f"\n## {name}\n", flush=True)
        parts[name]()


if __name__ == "__main__":
    main()
