import copy
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pytest
from referee import Referee

from twixt_judge import DIRECTIONS, Board, IllegalMoveError, Player, hole_name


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
            assert board.moves[-1] in (undone.undo(), "swap") and undone == before
            planes = board.link_planes()
            ends = {
                ((row, column), (row + DIRECTIONS[way][0], column + DIRECTIONS[way][1])): owner
                for (way, row, column), owner in zip(
                    np.argwhere(planes), planes[planes > 0], strict=True
                )
            }
            both_ways = [pair for link in referee.links for pair in (link, link[::-1])]
            assert ends == {pair: referee.pegs[pair[0]] for pair in both_ways}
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
    board = Board.from_moves("c2", 6)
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
    board = Board.from_moves("c1 a2 d3 a3 c5", 5, 7)
    assert "7x5" in str(board) and "C1 D3 C5" in str(board)
    assert ElementTree.fromstring(board._repr_svg_()).tag.endswith("svg")


def test_the_moves_of_any_game_give_that_game_again():
    rng = random.Random(1)
    swaps = 0
    for _ in range(10_000):
        shape = rng.randint(4, 9), rng.choice([None, 7]), rng.choice(["block", "cross"])
        board = Board(*shape)
        for _ in range(rng.randrange(60)):
            move = rng.choice(["swap", "rotate", None])
            if not (move and board.is_legal(move)) and not board.is_over:
                move = rng.choice(board.legal_moves())
            if not board.is_over:
                wins = board.would_win(move)
                board.play(move)
                assert wins == (board.winner is not None)
        again = Board.from_moves(board.moves, *shape)
        assert (again, again.moves, again.key) == (board, board.moves, board.key)
        swaps += board.is_swapped
    assert 3000 < swaps < 7000


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_every_protocol_pickles_a_board(protocol):
    board = Board.from_moves("c1 swap d3", 5, 7, "cross")
    assert repr(pickle.loads(pickle.dumps(board, protocol))) == repr(board)


def test_a_key_tells_positions_apart_and_ignores_the_order_of_play():
    games = ["c1 a2 d3", "d3 a2 c1", "c1 a2", "c1 a3 d3", "c2 swap", "b3"]
    keys = [Board.from_moves(game, 5).key for game in games]
    assert keys[0] == keys[1] and len(set(keys)) == 5 and all(0 <= key < 2**64 for key in keys)


def test_questions_about_a_bad_move_raise_nothing_but_playing_it_does():
    board = Board.from_moves("c1", 5)
    assert not any(map(board.is_legal, ["c1", "a1", "zz9", (-1, 2), (2, 900)]))
    with pytest.raises(IllegalMoveError, match="move 3: cannot play 'swap'"):
        Board.from_moves("c1 a2 swap", 5)
    assert (hole_name((0, 2)), hole_name((9, 26))) == ("C1", "AA10")
    with pytest.raises(ValueError, match="no board"):
        hole_name((64, 0))


@pytest.mark.parametrize("rule", ["block", "cross"])
@pytest.mark.parametrize("moves", ["", "c1 swap d3", "c2 rotate e4 b2"])
def test_a_line_parses_back_with_its_history(rule, moves):
    board = Board.from_moves(moves, 5, 7, rule)
    assert board.line == f"7x5 {rule} {moves}".strip()
    parsed = Board.parse(board.line)
    assert parsed == board and parsed.moves == board.moves


def test_a_bad_line_names_the_move():
    with pytest.raises(ValueError, match="move 3, `c1`: the hole was taken"):
        Board.parse("5x5 c1 a2 c1")
