import copy
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pytest
from referee import Referee

from twixt_judge import Board, IllegalMoveError, Player


def after(moves, *arguments):
    board = Board(*arguments)
    for move in moves.split():
        board.play(move)
    return board


@pytest.mark.parametrize("rule", ["block", "cross"])
def test_every_position_matches_the_naive_referee(rule):
    rng, winners = random.Random(1), set()
    for _ in range(150):
        size = rng.randint(3, 10), rng.randint(3, 10)
        board, referee = Board(*size, rule), Referee(*size, rule)
        while moves := referee.legal_moves():
            assert board.legal_moves() == moves and not board.is_over
            assert list(map(tuple, np.argwhere(board.legal_mask()))) == moves
            before = board.copy()
            if len(board.moves) == 1 and not board.is_swapped and size[0] == size[1]:
                board.swap()
                referee.swap()
            else:
                hole = rng.choice(moves)
                board.play(hole)
                referee.play(hole)
            pegs = {hole: peg for hole, peg in np.ndenumerate(board.pegs()) if peg}
            assert (pegs, set(board.links())) == (referee.pegs, referee.links)
            assert (board.winner, board.to_move) == (referee.winner, referee.mover)
            undone = pickle.loads(pickle.dumps(board))
            assert undone == board != before and undone.moves == board.moves
            assert undone.undo() == board.moves[-1] and undone == before
        assert board.is_over and not board.legal_moves()
        assert board.can_connect(board.winner) if board.winner else True
        winners.add(board.winner)
    assert winners == {None, Player.BLACK, Player.WHITE}


@pytest.mark.parametrize("hole", ["c1", "C1", (0, 2), [0, 2], np.array([0, 2], np.uint8)])
def test_a_hole_has_many_spellings(hole):
    board = Board(5)
    board.play(hole)
    assert board.moves == [(0, 2)] and board.to_move is Player.WHITE


@pytest.mark.parametrize(
    "hole", [(256, 2), (-2, 2), (-255, 2), (2**70, 2), (5, 2), (0, 0), "a2", "c0", ""]
)
def test_an_illegal_move_changes_nothing(hole):
    board = Board(5)
    with pytest.raises(IllegalMoveError):
        board.play(hole)
    assert board == Board(5)


@pytest.mark.parametrize("hole", [None, 7, (1.0, 2), (1, 2, 3), b"\1\2"])
def test_what_is_no_hole_is_a_type_error(hole):
    with pytest.raises(TypeError, match="a hole is"):
        Board().play(hole)


@pytest.mark.parametrize("arguments", [(2,), (65,), (280,), (-1,), (5, 2**70), (5, 5, "pp")])
def test_bad_boards_are_refused(arguments):
    with pytest.raises(ValueError, match=r"3 to 64|own_links"):
        Board(*arguments)


def test_copies_keep_a_rotating_swap_and_are_independent():
    board = after("c2", 6)
    board.swap("rotate")
    for other in copy.copy(board), copy.deepcopy(board), pickle.loads(pickle.dumps(board)):
        assert other.undo() == (2, 4) and other.moves == [(1, 2)] and board.is_swapped
    with pytest.raises(IllegalMoveError, match="cannot swap"):
        board.swap()
    with pytest.raises(IndexError):
        Board().undo()


def test_a_stored_pickle_opens():
    stored = b"\x80\x02ctwixt_judge\nBoard\n(K\x05K\x05Vcross\nt\x81Vc1 swap d3\nb."
    assert repr(pickle.loads(stored)) == "<Board(5, 5, 'cross') after c1 swap d3>"


def test_it_is_drawn_with_names():
    board = after("c1 a2 d3 a3 c5", 5, 7)
    assert "7x5" in str(board) and "C1 D3 C5" in str(board)
    assert ElementTree.fromstring(board._repr_svg_()).tag.endswith("svg")
