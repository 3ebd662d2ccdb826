#!/usr/bin/env python3
"""Scores `gen --test-set` on wrong solvers that played no part in its design.

usage: benches/mutants.py [PATH_TO_TWIXT]

Each plain solver is changed a token at a time. A mutant counts as wrong if a large generated corpus
or any test set refutes it. The score is the share of wrong mutants that each test set refutes.
"""

import os
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
TWIXT = sys.argv[1] if len(sys.argv) > 1 else str(HERE.parent / "target/release/twixt")
SEEDS = (1, 2, 3, 4, 5)
SOLVERS = {
    "connect": (
        "../src/tools/problems/connect/package/accepted.cpp",
        "baselines/textbook.cpp",
        "baselines/tuned.cpp",
    ),
    "three-battles": ("../src/tools/problems/three_battles/package/accepted.cpp",),
    "shooting-range": ("../src/tools/problems/shooting_range/package/accepted.cpp",),
}
CORPUS = {
    "connect": ("--count 20000", "--shape longest --count 2000", "--shape winding --count 5000"),
    "three-battles": ("--count 200000",),
    "shooting-range": ("--count 3000",),
}
GROUPS = (
    ("<", "<=", ">", ">=", "==", "!="),
    ("+", "-", "*"),
    ("/", "%"),
    ("&&", "||"),
    ("+=", "-=", "^=", "|="),
    ("<<=", ">>="),
    ("&", "^", "|"),
    ("true", "false"),
    ("long long", "int"),
    ("continue", "break"),
)
TOKEN = re.compile(r'#.*|//.*|".*?"|long long|\w+|<<=|>>=|\+\+|--|&&|\|\||[-+*^|<>=!]=|\S')

# An input, and its answers.
Test = tuple[Path, bytes]


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """Each mutant's description and source."""
    for match in TOKEN.finditer(source):
        token = match[0]
        options = [other for group in GROUPS if token in group for other in group if other != token]
        if token.isdigit():
            options = [str(int(token) + 1), f"({int(token) - 1})"]
        for option in options + [""] * (token == "!"):
            start, end = match.span()
            line = source.count("\n", 0, start) + 1
            column = start - source.rfind("\n", 0, start)
            yield f"{line}:{column}: {token} -> {option}", source[:start] + option + source[end:]


def generate(problem: str, options: str, folder: Path) -> list[Test]:
    command = [TWIXT, "gen", "--problem", problem, *options.split()]
    if "--test-set" in options:
        subprocess.run([*command, "--out", folder], check=True)
    else:
        folder.mkdir()
        text = subprocess.check_output([*command, "--answers", folder / "all.out"])
        (folder / "all.in").write_bytes(text)
    return [(path, path.with_suffix(".out").read_bytes()) for path in sorted(folder.glob("*.in"))]


def fails(program: Path, test: Test, seconds: int) -> bool:
    with test[0].open("rb") as source, tempfile.TemporaryFile() as output:
        try:
            ended = subprocess.run(
                program,
                stdin=source,
                stdout=output,
                stderr=subprocess.DEVNULL,
                timeout=seconds,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return True
        output.seek(0)
        return ended.returncode != 0 or output.read(len(test[1]) + 1) != test[1]


def refutations(sets: list[list[Test]], corpus: list[Test], source: str) -> list[bool] | None:
    """Whether each test set refutes a solver, or None if nothing does or it does not compile."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "solver")
        build = ["g++", "-O1", "-w", "-x", "c++", "-", "-o", str(program)]
        if subprocess.run(
            build, input=source.encode(), capture_output=True, check=False
        ).returncode:
            return None
        # Every set starts with the sample, so a solver that hangs there need hang only once.
        if fails(program, sets[0][0], 1):
            return [True] * len(sets)
        refuted = [any(fails(program, test, 3) for test in tests) for tests in sets]
        is_wrong = any(refuted) or any(fails(program, test, 60) for test in corpus)
        return refuted if is_wrong else None


def score(problem: str, work: Path) -> None:
    sets = [generate(problem, f"--test-set --seed {seed}", work / f"set{seed}") for seed in SEEDS]
    corpus = [
        test
        for index, options in enumerate(CORPUS[problem])
        for test in generate(problem, f"--seed 99 {options}", work / f"corpus{index}")
    ]
    judge = partial(refutations, sets, corpus)
    for name in SOLVERS[problem]:
        source = (HERE / name).read_text()
        if judge(source) is not None:
            sys.exit(f"{name} is wrong before it is changed")
        descriptions, sources = zip(*mutants(source), strict=True)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results = zip(descriptions, pool.map(judge, sources), strict=True)
        wrong = {description: refuted for description, refuted in results if refuted is not None}
        caught = [sum(column) for column in zip(*wrong.values(), strict=True)]
        print(f"| `{name}` | {len(wrong)} |", ", ".join(map(str, caught)), "|", flush=True)
        for description, refuted in wrong.items():
            if not all(refuted):
                print(f"  {description} survives {refuted.count(False)} sets", flush=True)


def main() -> None:
    # Some mutants print or allocate without end.
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 26, 1 << 26))
    resource.setrlimit(resource.RLIMIT_AS, (1 << 31, 1 << 31))
    for problem in SOLVERS:
        with tempfile.TemporaryDirectory() as work:
            score(problem, Path(work))


if __name__ == "__main__":
    main()
