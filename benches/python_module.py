#!/usr/bin/env python3
"""Times the Python module beside OpenSpiel, and beside the same calls from Rust.

usage: benches/python_module.py SUITE

It needs `twixt_judge` and `open_spiel` installed.
"""

import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import pyspiel
from measure import ROOT, row
from openspiel import rollouts_a_second

from twixt_judge import Board, judge, playouts, random_games

SIDE = 24
GAMES = 30
PLAYOUTS = 50_000
# OpenSpiel takes far longer to make a new state than to play a game, so both sides copy one.
INITIAL_STATE = pyspiel.load_game("twixt", {"board_size": SIDE}).new_initial_state()
EMPTY_BOARD = Board(SIDE)


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def compare(name: str, ours: Callable[[], object], their_seconds: Callable[[], float]) -> None:
    """The two take turns."""
    rounds = [(seconds(ours), their_seconds()) for _ in range(9)]
    times = (f"{1000 * statistics.median(side):.1f} ms" for side in zip(*rounds, strict=True))
    row(name, *times, f"{statistics.median(theirs / own for own, theirs in rounds):.2f}x")


def play(games: list[list[tuple[int, int]]]) -> None:
    for game in games:
        board = EMPTY_BOARD.copy()
        for hole in game:
            board.play(hole)


def apply_actions(games: list[list[int]]) -> None:
    for game in games:
        state = INITIAL_STATE.clone()
        for action in game:
            state.apply_action(action)


def our_random_games() -> None:
    rng = random.Random(1)
    for _ in range(GAMES):
        board = EMPTY_BOARD.copy()
        while not board.is_over:
            board.play(rng.choice(board.legal_moves()))


def their_random_games() -> None:
    rng = random.Random(1)
    for _ in range(GAMES):
        state = INITIAL_STATE.clone()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))


def compare_observations(game: list[tuple[int, int]], actions: list[int]) -> None:
    """Both sides describe one position, 200 moves into a game, a thousand times."""
    board = Board.from_moves(game[:200], SIDE)
    state = INITIAL_STATE.clone()
    for action in actions[:200]:
        state.apply_action(action)

    def observe_ours() -> None:
        for _ in range(1000):
            board.link_planes()
            board.pegs()

    def observe_theirs() -> None:
        for _ in range(1000):
            state.observation_tensor(0)

    compare("observation", observe_ours, partial(seconds, observe_theirs))


def from_rust(*arguments: str) -> float:
    command = ["cargo", "bench", "--quiet", "--bench", "calls", "--"]
    return float(subprocess.check_output([*command, *arguments], cwd=ROOT))


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    padded = random_games(Board(SIDE), GAMES, 1).tolist()
    games = [[(x, y) for x, y in game if x >= 0] for game in padded]
    actions = [[y * SIDE + SIDE - 1 - x for x, y in game] for game in games]
    compare("play", partial(play, games), partial(seconds, partial(apply_actions, actions)))
    compare_observations(games[0], actions[0])
    compare("random games", our_random_games, partial(seconds, their_random_games))
    our_playouts = partial(playouts, Board(SIDE), PLAYOUTS, 1, threads=1)
    compare("playouts, OpenSpiel", our_playouts, lambda: PLAYOUTS / rollouts_a_second(300))
    compare("playouts, Rust", our_playouts, partial(from_rust, "playouts", str(PLAYOUTS)))
    our_judge = partial(judge, sys.argv[1], threads=1)
    compare("judge, Rust", our_judge, partial(from_rust, "judge", sys.argv[1]))


if __name__ == "__main__":
    main()
