"""Threads, signals and child processes. Time limits here only turn a hang into a failure."""

import multiprocessing
import re
import subprocess
import sys
from pathlib import Path

import pytest

from twixt_judge import Board, generate, judge, outcomes, playouts, random_games


def use_everything(board):
    wins = outcomes(board, random_games(board, 5000, 1, threads=2), threads=2).winner.sum()
    return playouts(board, 200_000, 1, threads=2), wins, judge(b"4 1 1 1 0 0").tolist()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_child_works_after_its_parent_has(method):
    expected = use_everything(Board(8))
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(use_everything, [Board(8)]).get(120) == expected


@pytest.mark.parametrize(
    "call",
    [
        "playouts(Board(), 10**15, 1)",
        "outcomes(Board(), numpy.broadcast_to(random_games(Board(), 1, 1), (10**8, 572, 2)))",
        "judge(open(os.pipe()[0], 'rb'))",
        "judge(f'/dev/fd/{os.pipe()[0]}')",
    ],
)
def test_another_thread_can_interrupt_an_endless_call(call):
    script = f"""
import numpy, os, signal, threading
from twixt_judge import *
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    print(sum(playouts(Board(), 2000, 1)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=120) == b"2000\n"


def test_dask_gets_the_totals_of_one_process():
    pytest.importorskip("distributed")
    example = Path(__file__).parents[1] / "examples/dask_playouts.py"
    shared, alone = subprocess.check_output([sys.executable, example], timeout=300).splitlines()
    assert shared[13:] == alone[13:] and b"black=" in shared


def test_dask_finds_the_same_wrong_games_with_any_workers_even_if_one_dies(tmp_path):
    pytest.importorskip("distributed")
    root = Path(__file__).parents[2]
    solver, killed = tmp_path / "solver", tmp_path / "killed"
    source = root / "tests/data/wrong-solvers/narrow-counters.cpp"
    subprocess.run(
        ["g++", "-O2", "-std=c++17", "-DEPOCH=uint8_t", "-o", solver, source], check=True
    )
    # The first run of this solver kills its parent, which is a worker of the example's own cluster.
    kills_once = [
        "sh",
        "-c",
        'mkdir "$1" 2> /dev/null && kill -KILL $PPID; exec "$0"',
        solver,
        killed,
    ]

    def stress(workers, command, games=400_000):
        example = [sys.executable, root / "python/examples/dask_stress.py"]
        options = ["--games", str(games), "--shard", "50000", "--workers", str(workers), "--"]
        run = subprocess.run(
            [*example, *options, *command], capture_output=True, timeout=600, check=False
        )
        assert run.returncode == 1, run.stderr
        return run.stdout.decode()

    found = stress(1, [solver])
    assert found == stress(2, [solver]) == stress(2, kills_once) and killed.exists()
    skip, count = map(
        int, re.search(r"as it failed: .* --skip (\d+) --count (\d+)", found).groups()
    )
    suite = generate(1, count, skip=skip, shape="planted")
    last = subprocess.check_output([solver], input=suite.text).split()[-1]
    assert (last == b"yes") != suite.answers[-1]
    assert "0 answers to 5 games" in stress(1, ["true"], games=5)
