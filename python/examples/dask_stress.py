"""Tests a solver on many seeded games, shared among the workers of dask.distributed.

    python dask_stress.py --games 10000000 --scheduler tcp://HOST:8786 -- ./solver

Each task makes one shard from the seed and a skip, runs the solver on it and compares. A task
depends on nothing else, so if its worker dies, Dask gives it to another and no shard is lost.
Every worker needs `twixt_judge`, and the solver at the same absolute path.

It exits 1 if the solver gets a game wrong or fails to answer a shard, and 2 if some shard could
not be run.
"""

import argparse
import contextlib
import os
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import CancelledError

from distributed import Client

from twixt_judge import generate

MOST_REPORTS = 20
OUTPUT_BYTES_PER_GAME = 32
BASE_OUTPUT_BYTES = 1 << 20


class SolverFailure(Exception):
    """The solver started, and did not end as it should."""


def run_solver(command: list[str], suite: bytes, most_bytes: int, timeout: float) -> bytes:
    """Returns what the solver printed. No process of its group outlives the call."""
    with tempfile.TemporaryFile() as source:
        source.write(suite)
        source.seek(0)
        solver = subprocess.Popen(
            command,
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    assert solver.stdout is not None
    deadline, output = time.monotonic() + timeout, bytearray()
    with solver:
        try:
            while select.select([solver.stdout], [], [], max(0, deadline - time.monotonic()))[0]:
                if not (chunk := os.read(solver.stdout.fileno(), 1 << 16)):
                    if status := solver.wait(max(0, deadline - time.monotonic())):
                        raise SolverFailure(f"it ended with status {status}")
                    return bytes(output)
                output += chunk
                if len(output) > most_bytes:
                    raise SolverFailure(f"it printed more than {most_bytes} bytes")
        except subprocess.TimeoutExpired:
            pass
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(solver.pid, signal.SIGKILL)
    raise SolverFailure(f"it was still running after {timeout} s")


def gen_command(options: argparse.Namespace, skip: int, count: int) -> str:
    games = f"--seed {options.seed} --shape {options.shape} --size 4..20"
    return f"twixt gen {games} --skip {skip} --count {count}"


def check_shard(skip: int, options: argparse.Namespace) -> tuple[int, list[str]]:
    """Returns the number of failures in a shard, and reports on the first few."""
    count = min(options.shard, options.games - skip)
    # Dask already keeps every core busy, so a shard takes one thread.
    suite = generate(options.seed, count, skip=skip, shape=options.shape, threads=1)
    most_bytes = BASE_OUTPUT_BYTES + OUTPUT_BYTES_PER_GAME * count
    try:
        given = run_solver(options.solver, suite.text, most_bytes, options.timeout).lower().split()
        if len(given) != count:
            raise SolverFailure(f"{len(given)} answers to {count} games")
    except SolverFailure as failure:
        shard = f"seed {options.seed}, shard from index {skip}"
        return 1, [f"{shard}: {failure}\n  {gen_command(options, skip, count)}"]
    expected = [b"yes" if is_won else b"no" for is_won in suite.answers]
    wrong = [place for place in range(count) if given[place] != expected[place]]
    # A bug may need the games that came before, so the second command writes those too.
    return len(wrong), [
        f"seed {options.seed}, index {skip + place}: expected {expected[place].decode()}\n"
        f"  alone:        {gen_command(options, skip + place, 1)}\n"
        f"  as it failed: {gen_command(options, skip, place + 1)}"
        for place in wrong[:MOST_REPORTS]
    ]


def positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise ValueError(text)
    return number


def with_absolute_paths(command: list[str]) -> list[str]:
    """A worker has a folder and a PATH of its own, in which a name could find another file."""
    program, *arguments = command
    if "/" in program or (program := shutil.which(program) or ""):
        return [
            os.path.abspath(program),
            *(os.path.abspath(word) if os.path.exists(word) else word for word in arguments),
        ]
    raise FileNotFoundError(f"{command[0]} is not on the PATH")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("solver", nargs="+", help="its command, which reads standard input")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--shape", default="planted")
    parser.add_argument("--games", type=positive, default=1_000_000, help="in all")
    parser.add_argument("--shard", type=positive, default=100_000, help="the games in a task")
    parser.add_argument("--timeout", type=float, default=120, help="in seconds, for a shard")
    parser.add_argument("--scheduler", help="its address; the default is a cluster on this machine")
    parser.add_argument("--workers", type=positive, default=2, help="on this machine")
    parser.add_argument("--wait", type=float, default=10, help="in seconds, for a worker to appear")
    return parser.parse_args()


def wait_for_worker(client: Client, seconds: float) -> None:
    try:
        client.wait_for_workers(1, timeout=seconds)
    except TimeoutError:
        raise OSError(f"the scheduler has had no worker for {seconds} s") from None


def check_shards(client: Client, options: argparse.Namespace) -> int:
    """Prints the reports in the order of the shards, and returns the exit status."""
    skips = range(0, options.games, options.shard)
    failures = shown = games_not_run = 0
    # A pure task would get an earlier client's result, even if the solver has been replaced since.
    tasks = client.map(check_shard, skips, options=options, pure=False)
    for skip, task in zip(skips, tasks, strict=True):
        while not task.done():
            wait_for_worker(client, options.wait)
            time.sleep(0.05)
        if error := task.exception():
            print(f"the shard from index {skip} could not be run: {error!r:.300}", flush=True)
            games_not_run += min(options.shard, options.games - skip)
            continue
        count, reports = task.result()
        failures += count
        for report in reports[: MOST_REPORTS - shown]:
            print(report, flush=True)
            shown += 1
    if failures > shown:
        print(f"and {failures - shown} more")
    print(f"games: {options.games - games_not_run}, failures: {failures}")
    return 2 if games_not_run else int(failures > 0)


def main() -> int:
    options = parse_options()
    try:
        options.solver = with_absolute_paths(options.solver)
        if options.scheduler:
            client = Client(options.scheduler, timeout=options.wait)
        else:
            client = Client(n_workers=options.workers, threads_per_worker=1, dashboard_address=None)
        with client:
            return check_shards(client, options)
    except (OSError, CancelledError) as error:
        print(f"the solver could not be run: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
