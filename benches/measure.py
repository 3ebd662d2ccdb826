"""What the benchmarks share: building, making suites, and timing through `twixt run`."""

import json
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TWIXT = ROOT / "target/release/twixt"
WORK = Path(tempfile.gettempdir()) / "twixt-report"
# The distinct games in each headline suite, and the options of `gen` that make games like them.
SUITES = {
    "full": (5_000, "--shape longest"),
    "mixed": (20_000, "--size 4..20"),
    "tiny": (100_000, "--size 4..7"),
}


@dataclass
class Timing:
    seconds: float
    moves: int
    mebibytes: float

    @property
    def ns_a_move(self) -> float:
        return 1e9 * self.seconds / self.moves


def build() -> None:
    """Afterwards a command can name `./twixt`, `./tuned`, `./textbook` and `./suite`."""
    WORK.mkdir(exist_ok=True)
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    (WORK / "twixt").unlink(missing_ok=True)
    (WORK / "twixt").symlink_to(TWIXT)
    for source in (ROOT / "benches/suite.cpp", *ROOT.glob("benches/baselines/*.cpp")):
        shell(f"g++ -O3 -march=native -o {source.stem} {shlex.quote(str(source))}")


def shell(command: str) -> bytes:
    return subprocess.check_output(command, shell=True, cwd=WORK)


def save(name: str, text: bytes, copies: int = 1) -> str:
    """Saves some copies of a suite's games as one suite, and returns its name."""
    with (WORK / name).open("wb") as file:
        file.writelines([text.removesuffix(b"0 0\n")] * copies + [b"0 0\n"])
    return name


def generated(options: str, games: int) -> bytes:
    return shell(f"./twixt gen --seed 1 --count {games} {options}")


def independent(shape: str) -> bytes:
    """A suite from `suite.cpp`, whose own answers `twixt` must agree with."""
    return shell(
        f"./suite {shape} {SUITES[shape][0]} 1 once"
        " && ./twixt once.in | cmp - once.ans >&2 && cat once.in"
    )


def judge(threads: int, arguments: str = "") -> str:
    return f"./twixt judge --threads {threads} {arguments}".strip()


def race(test: str, solvers: list[str], repeat: int = 9) -> list[Timing]:
    """The median for each solver. They take turns, and all their answers must be right."""
    options = f"--tests {test} --repeat {repeat} --timeout 600 --format jsonl".split()
    command = [str(TWIXT), "run", *options, *solvers]
    ended = subprocess.run(command, cwd=WORK, stdout=subprocess.PIPE, check=False)
    if ended.returncode:
        sys.exit(f"{shlex.join(command)} failed:\n{ended.stdout.decode()}")
    rows = map(json.loads, ended.stdout.splitlines())
    return [Timing(row["seconds"], row["units"], row["peak_bytes"] / 2**20) for row in rows]


def seconds(commands: list[str], status: int = 0, repeat: int = 5) -> list[float]:
    """Times commands that solve nothing. Each passes a one-game test by exiting with `status`."""
    solvers = [f"({each}) > /dev/null 2>&1; [ $? = {status} ] && echo no" for each in commands]
    return [timing.seconds for timing in race(save("one.in", b"4 1\n1 1\n"), solvers, repeat)]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
