"""Tests a solver on many seeded games, shared among the workers of dask.distributed.

    python dask_stress.py --games 10000000 --scheduler tcp://HOST:8786 -- ./solver

Each task makes one shard from the seed and a skip, runs the solver on it and compares. A task
depends on nothing else, so if its worker dies, Dask gives it to another and no shard is lost.
Every worker needs `twixt_judge`, and the solver at the same path.

It exits 1 if the solver gets a game wrong, or fails to answer a shard.
"""

import argparse
import subprocess
import sys

from distributed import Client

from twixt_judge import generate


def check_shard(skip: int, options: argparse.Namespace) -> list[str]:
    """Returns a report on each wrong game of a shard, or one on the shard as a whole."""
    count = min(options.shard, options.games - skip)
    # Dask already keeps every core busy, so a shard takes one thread.
    suite = generate(options.seed, count, skip=skip, shape=options.shape, threads=1)
    gen = f"twixt gen --seed {options.seed} --shape {options.shape} --size 4..20"
    shard = f"seed {options.seed}, shard from index {skip}"
    writes_shard = f"{gen} --skip {skip} --count {count}"
    try:
        output = subprocess.run(
            options.solver,
            input=suite.text,
            stdout=subprocess.PIPE,
            timeout=options.timeout,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError) as error:
        return [f"{shard}: {error}\n  {writes_shard}"]
    given = output.lower().split()
    if len(given) != count:
        return [f"{shard}: {len(given)} answers to {count} games\n  {writes_shard}"]
    expected = [b"yes" if is_won else b"no" for is_won in suite.answers]
    # A bug may need the games that came before, so the second command writes those too.
    return [
        f"seed {options.seed}, index {skip + place}: expected {expected[place].decode()}\n"
        f"  alone:        {gen} --skip {skip + place} --count 1\n"
        f"  as it failed: {gen} --skip {skip} --count {place + 1}"
        for place in range(count)
        if given[place] != expected[place]
    ]


def positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise ValueError(text)
    return number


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
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    if options.scheduler:
        client = Client(options.scheduler)
    else:
        client = Client(n_workers=options.workers, threads_per_worker=1, dashboard_address=None)
    failures = 0
    with client:
        skips = range(0, options.games, options.shard)
        for task in client.map(check_shard, skips, options=options):
            for report in task.result():
                print(report, flush=True)
                failures += 1
    print(f"games: {options.games}, failures: {failures}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
