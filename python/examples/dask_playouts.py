"""Shares seeded playouts among the workers of dask.distributed.

    python dask_playouts.py [SCHEDULER_ADDRESS]

Each share has a seed of its own, so the totals do not depend on which worker plays it.
"""

import sys

from distributed import Client

from twixt_judge import Board, Tally, playouts

SHARES = 16
GAMES_PER_SHARE = 20_000


def play_share(seed: int, board: Board) -> Tally:
    """Dask already keeps every core busy, so a share takes one thread."""
    return playouts(board, GAMES_PER_SHARE, seed, threads=1)


def total(tallies: list[Tally]) -> Tally:
    return Tally(*map(sum, zip(*tallies, strict=True)))


def main() -> None:
    board = Board(24)
    board.play("l12")
    if len(sys.argv) > 1:
        client = Client(sys.argv[1])
    else:
        client = Client(n_workers=2, threads_per_worker=1, dashboard_address=None)
    with client:
        shared = total(client.gather(client.map(play_share, range(SHARES), board=board)))
    alone = total([play_share(seed, board) for seed in range(SHARES)])
    print("workers:    ", shared)
    print("one process:", alone)
    sys.exit(shared != alone)


if __name__ == "__main__":
    main()
