"""The Dask example, on clusters that the tests start. Time limits only turn a hang into a failure."""

import subprocess
import sys
import time
from pathlib import Path

import pytest

distributed = pytest.importorskip("distributed")
EXAMPLE = Path(__file__).parents[1] / "examples/dask_stress.py"
RIGHT = f"""exec {sys.executable} -c 'import sys, twixt_judge
for won in twixt_judge.judge(sys.stdin.buffer.read()): print("yes" if won else "no")'"""


def write_solver(folder, script):
    folder.mkdir(exist_ok=True)
    (folder / "solver").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "solver").chmod(0o755)


def stress(folder, status, *options):
    command = [sys.executable, EXAMPLE, "--games", "200", "--shard", "100", *options, "./solver"]
    run = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=600, check=False
    )
    assert run.returncode == status, run.stdout + run.stderr
    return run.stdout + run.stderr


def cluster(workers):
    return distributed.LocalCluster(n_workers=workers, dashboard_address=None, host="127.0.0.1")


def test_a_replaced_solver_is_run_again_and_not_one_in_the_workers_folder(tmp_path, monkeypatch):
    write_solver(tmp_path / "worker", RIGHT)
    write_solver(tmp_path, RIGHT)
    monkeypatch.chdir(tmp_path / "worker")
    with cluster(1) as shared, distributed.Client(shared) as other:
        # This plugin stands for a client that still holds the first run's results.
        class KeepResults(distributed.SchedulerPlugin):
            def update_graph(self, scheduler, *, keys, **_):
                scheduler.client_desires_keys(keys=keys, client="keeper")

        other.register_plugin(KeepResults())
        stress(tmp_path, 0, "--scheduler", shared.scheduler_address)
        write_solver(tmp_path, "yes no | head -100")
        printed = stress(tmp_path, 1, "--scheduler", shared.scheduler_address)
    assert printed.count("as it failed") == 20 and " more\n" in printed


def test_a_flood_is_cut_off_and_a_timeout_ends_the_whole_group(tmp_path):
    write_solver(tmp_path, "yes | head -c 9000000")
    assert "it printed more than" in stress(tmp_path, 1)
    write_solver(tmp_path, f"sleep 100 & echo $! >> {tmp_path}/pids; wait")
    assert "still running" in stress(tmp_path, 1, "--timeout", "1")
    states = [Path(f"/proc/{pid}/stat") for pid in (tmp_path / "pids").read_text().split()]
    time.sleep(0.2)
    assert states and all(not state.exists() or ") Z " in state.read_text() for state in states)


def test_what_could_not_be_run_is_named_and_exits_2(tmp_path):
    assert "shard from index 100 could not be run" in stress(tmp_path, 2)
    # Only the last shard has one game, and its solver kills the example's own worker every time.
    write_solver(tmp_path, "[ $(wc -l) -lt 50 ] && kill -KILL $PPID; echo no")
    printed = stress(tmp_path, 2, "--games", "101", "--wait", "60")
    assert "index 100 could not be run: KilledWorker" in printed and "1 answers to 100" in printed
    with cluster(0) as empty:
        assert "no worker" in stress(
            tmp_path, 2, "--scheduler", empty.scheduler_address, "--wait", "2"
        )
