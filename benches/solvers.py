"""How fast `stress` goes."""

from measure import row, seconds, shell

GAMES = 100_000
ROUNDS = 20


def stress() -> None:
    """Two copies of the solver alone read the games of one round, as often as `stress` has rounds."""
    shell(f"./twixt gen --seed 1 --shape planted --count {GAMES} > round.in")
    alone = f"for i in $(seq {ROUNDS // 2}); do ./tuned < round.in; done"
    options = f"--seed 1 --shape planted --count {GAMES} --rounds {ROUNDS} --jobs 2"
    times = seconds([f"{alone} & {alone}; wait", f"./twixt stress {options} ./tuned"], repeat=3)
    rates = (f"{GAMES * ROUNDS / taken:,.0f} games a second" for taken in times)
    row("tuned.cpp alone, and under stress", *rates, f"{times[0] / times[1]:.2f}")
