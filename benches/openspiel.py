"""Compares with OpenSpiel's twixt, which is `open_spiel` on PyPI.

usage: openspiel.py judge SUITE ANSWERS    prints its nanoseconds a move, leaving out reading
       openspiel.py rollouts               prints its random games a second on 24x24, in C++
       openspiel.py agree TWIXT            checks that the two end random games alike

Each board size gets a process of its own, because OpenSpiel keeps one crossing table for the whole
process.
"""

import json
import multiprocessing
import random
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import pyspiel

T = TypeVar("T")
# The actions, and whether the last one wins.
Game = tuple[list[int], bool]
SIDES = range(5, 25)


def start(side: int) -> Any:
    return pyspiel.load_game("twixt", {"board_size": side}).new_initial_state()


def separately(job: Callable[..., T], arguments: Iterable[tuple[Any, ...]]) -> list[T]:
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        return pool.starmap(job, arguments, chunksize=1)


def read_suite(text: bytes, answers: bytes) -> Iterator[tuple[int, Game]]:
    """Each game, after its board's holes a side."""
    numbers = iter(map(int, text.split()))
    for answer in answers.split():
        side, moves = next(numbers) + 1, next(numbers)
        yield side, ([next(numbers) + next(numbers) * side for _ in range(moves)], answer == b"yes")


def play(side: int, games: list[Game]) -> float:
    """The seconds taken."""
    initial, began = start(side), time.perf_counter()
    for actions, won in games:
        state = initial.clone()
        for action in actions:
            state.apply_action(action)
        if (state.returns()[0] != 0) != won:
            raise ValueError(f"OpenSpiel disagrees on {actions}, with {side} holes a side")
    return time.perf_counter() - began


def judge(suite: str, answers: str) -> None:
    by_side: dict[int, list[Game]] = defaultdict(list)
    for side, game in read_suite(Path(suite).read_bytes(), Path(answers).read_bytes()):
        by_side[side].append(game)
    moves = sum(len(actions) for games in by_side.values() for actions, _ in games)
    print(1e9 * sum(separately(play, by_side.items())) / moves)


def rollouts_a_second(count: int = 5000) -> float:
    """Python can reach the C++ rollouts only through a search, here one that visits the root once."""
    state = start(24)
    evaluator = pyspiel.RandomRolloutEvaluator(count, 1)
    bot = pyspiel.MCTSBot(state.get_game(), evaluator, 2.0, 1, 1000, False, 1, False)
    began = time.perf_counter()
    if bot.mcts_search(state).explore_count != 1:
        raise ValueError("the search did not make exactly one visit")
    return count / (time.perf_counter() - began)


def winner(state: Any) -> str | None:
    return {1: "first", -1: "second"}.get(state.returns()[0])


def compare_our_games(twixt: str, side: int) -> Counter[str | None]:
    """Plays games of the lane engine in OpenSpiel, and counts the winners."""
    options = f"gen --seed 1 --shape playout --count 250 --size {side - 1}".split()
    text = subprocess.check_output([twixt, *options])
    winners: Counter[str | None] = Counter()
    for _, (actions, won) in read_suite(text, subprocess.check_output([twixt], input=text)):
        state = start(side)
        for action in actions:
            if state.is_terminal() or action not in state.legal_actions():
                raise ValueError(f"OpenSpiel refuses {action} in {actions}")
            state.apply_action(action)
        expected = ["second", "first"][len(actions) % 2] if won else None
        if not state.is_terminal() or winner(state) != expected:
            raise ValueError(f"OpenSpiel does not end {actions} with the winner {expected}")
        winners[expected] += 1
    return winners


def compare_its_games(twixt: str, side: int) -> Counter[str | None]:
    """Replays games of OpenSpiel, every other one with a swap, and counts the winners."""
    rng, expected = random.Random(side), []
    lines: list[str] = []
    while len(lines) < 50:
        state = start(side)
        while not state.is_terminal():
            history, legal = state.history(), state.legal_actions()
            if len(history) == 1 and history[0] in legal:
                legal = history if len(lines) % 2 else [a for a in legal if a != history[0]]
            state.apply_action(rng.choice(legal))
        history = state.history()
        if (history[0] == history[1]) == (len(lines) % 2 == 1):
            lines.append(" ".join(map(str, history)) + "\n")
            expected.append(
                ("connected" if winner(state) else "drawn", winner(state), len(history))
            )
    options = f"replay --from openspiel --size {side} --format jsonl".split()
    rows = subprocess.check_output([twixt, *options], input="".join(lines).encode()).splitlines()
    for line, wanted, row in zip(lines, expected, map(json.loads, rows), strict=True):
        if (row["result"], row["winner"], row["moves"]) != wanted:
            raise ValueError(f"OpenSpiel has {wanted} and replay has {row} for {line}")
    return Counter(who for _, who, _ in expected)


def agree(twixt: str) -> None:
    for whose, compare in {"our": compare_our_games, "its": compare_its_games}.items():
        winners = sum(separately(compare, ((twixt, side) for side in SIDES)), Counter())
        print(f"{winners.total()} of {whose} games agree. Winners: {dict(winners)}")


def main() -> None:
    match sys.argv[1:]:
        case ["judge", suite, answers]:
            judge(suite, answers)
        case ["rollouts"]:
            print(rollouts_a_second())
        case ["agree", twixt]:
            agree(twixt)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
