"""Times every command at one and ten times the size. A ratio far above 10 is a fault."""

import shutil
from collections.abc import Callable

from measure import WORK, generated, row, save, seconds, shell

# Each makes the files that the commands below name, in a folder, for a number of cases.
Maker = Callable[[str, int], object]


def suite(folder: str, games: int) -> None:
    save(f"{folder}/a.in", generated(f"--answers {folder}/a.ans", games))
    shell(f"sed s/yes/no/ {folder}/a.ans > {folder}/wrong.ans")


def repeated(text: bytes) -> Maker:
    return lambda folder, count: (WORK / folder / "a.in").write_bytes(text * count)


def tiny_files(text: bytes) -> Maker:
    return lambda folder, count: [
        (WORK / folder / f"{i}.in").write_bytes(text) for i in range(count)
    ]


def impartial(problem: str) -> Maker:
    return lambda folder, count: shell(
        f"./twixt gen --seed 1 --problem {problem} --count {count} > {folder}/a.in"
    )


def nothing(_folder: str, _count: int) -> None:
    pass


ILLEGAL = repeated(b"4 1\n1 9\n")
VALID_FILES = tiny_files(b"4 5\n0 2 2 4 4 2 3 2 2 1\n0 0\n")
FAULTY_FILES = tiny_files(b"4 5\r\n0 2 2 4 4 2 3 2 2 9\r\n")
RECORDS, FAULTY_RECORDS = repeated(b"c1 a2 d3 a3 c5 resign\n"), repeated(b"c1 a2 c1\n")

# The command, its input, the smaller number of cases, and the exit status.
CASES: list[tuple[str, str, Maker, int, int]] = [
    ("judge a.in", "good", suite, 40_000, 0),
    ("judge --keep-going a.in", "every game illegal", ILLEGAL, 40_000, 2),
    ("judge --keep-going .", "tiny faulty files", FAULTY_FILES, 2_000, 2),
    ("judge --problem three-battles a.in", "good", impartial("three-battles"), 200_000, 0),
    ("judge --problem shooting-range a.in", "good", impartial("shooting-range"), 300, 0),
    ("show a.in --game COUNT", "good", suite, 40_000, 0),
    ("show a.in --game COUNT", "every game illegal", ILLEGAL, 40_000, 2),
    ("check a.in a.ans", "good", suite, 40_000, 0),
    ("check a.in wrong.ans", "half wrong", suite, 40_000, 1),
    ("validate .", "tiny files", VALID_FILES, 2_000, 0),
    ("validate .", "tiny faulty files", FAULTY_FILES, 2_000, 1),
    ("audit a.in", "good", suite, 2_000, 1),
    ("audit .", "tiny files", VALID_FILES, 2_000, 1),
    ("audit .", "tiny faulty files", FAULTY_FILES, 2_000, 2),
    ("replay a.in", "good", RECORDS, 40_000, 0),
    ("replay a.in", "every game invalid", FAULTY_RECORDS, 40_000, 2),
    ("gen --seed 1 --count COUNT", "", nothing, 10_000, 0),
    ("run --tests a.in ../twixt", "a right solver", suite, 40_000, 0),
    ("run --tests a.in 'echo no'", "a wrong solver", suite, 40_000, 1),
    ("stress --seed 1 --rounds COUNT -- ../twixt", "a right solver", nothing, 100, 0),
]


def scaling() -> None:
    for command, about, make, count, status in CASES:
        commands = []
        for folder, cases in (("small", count), ("large", 10 * count)):
            shutil.rmtree(WORK / folder, ignore_errors=True)
            (WORK / folder).mkdir()
            make(folder, cases)
            commands.append(f"cd {folder} && ../twixt {command.replace('COUNT', str(cases))}")
        small, large = seconds(commands, status, repeat=3)
        row(f"`{command}`", about, f"{count:,}", f"{1000 * small:.0f}", f"{large / small:.1f}")
