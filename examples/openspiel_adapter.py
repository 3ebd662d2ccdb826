"""Lets `twixt stress --records --size 8 --swap=rotate` test OpenSpiel's Twixt.

OpenSpiel plays square boards from 5 to 24, and keeps one table of crossings for
the whole process. So give `stress` one size at a time.
"""

import json
import sys

import pyspiel

for line in sys.stdin:
    size_word, *moves = line.split()
    size = int(size_word.split("x")[0])
    state = pyspiel.load_game("twixt", {"board_size": size}).new_initial_state()
    for move in moves:
        if move == "swap":
            # OpenSpiel's swap is the first action, played again.
            state.apply_action(state.history()[0])
        else:
            # An action counts holes up each column in turn, from the bottom left.
            column, row = ord(move[0]) - ord("a"), int(move[1:])
            state.apply_action(column * size + size - row)

    # The protocol does not list the swap among the legal moves.
    swap = state.history() if len(moves) == 1 else []
    actions = [action for action in state.legal_actions() if action not in swap]
    winner = {1: "first", -1: "second", 0: None}[int(state.returns()[0])]
    ending = "connected" if winner else "drawn"
    reply = {
        "winner": winner,
        "result": ending if state.is_terminal() else "unfinished",
        "legal_moves": [
            f"{chr(ord('a') + action // size)}{size - action % size}" for action in actions
        ],
    }
    print(json.dumps(reply))
