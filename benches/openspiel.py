"""Times OpenSpiel's twixt on a suite, and prints the nanoseconds a move.

usage: openspiel.py SUITE ANSWERS

Only cloning a state and applying the moves is timed, not reading. Each board size gets a process
of its own, because OpenSpiel keeps one crossing table for the whole process.
"""

import multiprocessing
import sys
import time
from collections import defaultdict
from pathlib import Path

import pyspiel  # type: ignore[import-not-found, import-untyped, unused-ignore]

# The actions, and whether the last one wins.
Game = tuple[list[int], bool]


def play(size: int, games: list[Game]) -> tuple[float, int]:
    """The seconds taken, and the number of verdicts that differ from ours."""
    initial = pyspiel.load_game("twixt", {"board_size": size + 1}).new_initial_state()
    start, differing = time.perf_counter(), 0
    for actions, won in games:
        state = initial.clone()
        for action in actions:
            state.apply_action(action)
        differing += (state.returns()[0] > 0) != won
    return time.perf_counter() - start, differing


def main() -> None:
    numbers = iter(map(int, Path(sys.argv[1]).read_bytes().split()))
    by_size: dict[int, list[Game]] = defaultdict(list)
    for answer in Path(sys.argv[2]).read_text().split():
        size, moves = next(numbers), next(numbers)
        actions = [next(numbers) + next(numbers) * (size + 1) for _ in range(moves)]
        by_size[size].append((actions, answer == "yes"))
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        results = pool.starmap(play, by_size.items(), chunksize=1)
    if differing := sum(count for _, count in results):
        sys.exit(f"OpenSpiel disagrees on {differing} games")
    total = sum(len(actions) for games in by_size.values() for actions, _ in games)
    print(1e9 * sum(taken for taken, _ in results) / total)


if __name__ == "__main__":
    main()
