import gzip
import io
from pathlib import Path

import numpy as np
import pytest
from referee import Referee

from twixt_judge import Board, Status, generate, judge, outcomes, playouts, random_games

SAMPLE = Path(__file__).parents[2] / "examples/sample.in"


def test_every_kind_of_source_gives_the_verdicts():
    text = SAMPLE.read_bytes()
    for source in SAMPLE, str(SAMPLE), text, bytearray(text), io.BytesIO(gzip.compress(text)):
        verdicts = judge(source, threads=2)
        assert verdicts.dtype == bool and verdicts.tolist() == [False, True, True]
    many = b"4 5\n0 2 2 4 4 2 3 2 2 1\n" * 300_000 + b"0 0\n"
    assert judge(io.BytesIO(many)).sum() == 300_000
    assert judge(b"1\n3 2 3 2 2 1 2\n", "three-battles").tolist() == [True]


def test_a_fault_has_its_place_and_keeps_the_earlier_verdicts(tmp_path):
    path = tmp_path / "bad.in"
    path.write_text("4 5\n0 2 2 4 4 2 3 2 2 1\n4 1\n9 9\n0 0\n")
    with pytest.raises(ValueError, match=r"(?s)off the board.*bad\.in:4:1") as raised:
        judge(path)
    assert raised.value.verdicts.tolist() == [True]
    with pytest.raises(FileNotFoundError, match="absent"):
        judge(tmp_path / "absent")
    with pytest.raises(IsADirectoryError):
        judge(tmp_path)
    with pytest.raises(TypeError, match="'rb'"):
        judge(io.StringIO("0 0"))
    with pytest.raises(ValueError, match="shooting-range"):
        judge(b"", "chess")
    with pytest.warns(UserWarning, match="no final"):
        judge(b"4 1\n1 1\n")


@pytest.mark.parametrize("rule", ["block", "cross"])
def test_random_games_end_as_the_referee_and_the_tally_say(rule):
    board = Board(6, 7, rule)
    board.play((2, 3))
    games = random_games(board, 600, 5)
    result = outcomes(board, games)
    for game, winner, length, status in zip(games.tolist(), *result, strict=True):
        referee = Referee(6, 7, rule)
        referee.play((2, 3))
        for hole in map(tuple, game[:length]):
            assert hole in referee.legal_moves()
            referee.play(hole)
        assert not referee.legal_moves() and all(hole == [-1, -1] for hole in game[length:])
        assert (winner, status) == (referee.winner or 0, Status.WON if winner else Status.DRAWN)
    drawn, black, white = np.bincount(result.winner)
    assert playouts(board, 600, 5, threads=1) == (black, white, drawn)


def test_large_calls_are_the_same_in_slices_and_on_any_threads():
    board = Board()
    games = random_games(board, 20_000, 1, threads=2)
    drawn, black, white = np.bincount(outcomes(board, games).winner)
    assert playouts(board, 20_000, 1, threads=3) == (black, white, drawn)


def test_any_integer_type_and_layout_works():
    board = Board(6)
    games = random_games(board, 50, 1)[:, :5]
    layouts = [games.astype(dtype) for dtype in ("i1", "u1", ">i4", "i8", "u8")]
    layouts += [np.asfortranarray(games), games[::-1].copy()[::-1], games.tolist()]
    for layout in layouts:
        assert outcomes(board, layout).length.tolist() == [5] * 50
    assert outcomes(board, games[:, :0]).status.tolist() == [Status.OPEN] * 50
    assert len(outcomes(board, games[:0]).winner) == 0
    result = outcomes(board, [[(1, 1), (1, 1)], [(6, 1), (-1, -1)]])
    assert result.status.tolist() == [Status.ILLEGAL] * 2 and result.length.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("number", "dtype"), [(256, "i2"), (-2, "i1"), (255, "u1"), (2**64 - 1, "u8"), (-1, "i4")]
)
def test_a_bad_coordinate_never_wraps(number, dtype):
    games = np.ones((3, 2, 2), dtype)
    games[2, 1, 0] = number
    with pytest.raises(ValueError, match=r"games\[2, 1\]"):
        outcomes(Board(), games)


def test_bad_arguments_are_named():
    for call, error, words in [
        (lambda: outcomes(Board(), np.ones((1, 1, 2))), TypeError, "integers"),
        (lambda: outcomes(Board(), np.ones((1, 2), int)), ValueError, "shape"),
        (lambda: playouts(Board(), -1, 0), ValueError, "count"),
        (lambda: playouts(Board(), 1, 2**64), ValueError, "seed"),
        (lambda: playouts(Board(), 1, 0, threads=0), ValueError, "threads"),
        (lambda: random_games(None, 1, 0), TypeError, "Board"),
        (lambda: random_games(Board(), 10**14, 0), MemoryError, "allocate"),
        (lambda: random_games(Board(), 10**20, 0), MemoryError, "no room"),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_a_generated_suite_is_rightly_answered_however_it_is_shared_out():
    whole = generate(1, 3000, shape="planted")
    assert judge(whole.text).tolist() == whole.answers.tolist()
    first = generate(1, 1100, shape="planted", threads=1)
    second = generate(1, 1900, skip=1100, shape="planted", size=(4, 20), threads=3)
    assert first.text.removesuffix(b"0 0\n") + second.text == whole.text
    assert generate(1, 0).text == b"0 0\n"
    assert generate(1, 1, size=9).text.startswith(b"9 ")


@pytest.mark.parametrize(
    "options",
    [{"shape": "round"}, {"size": 64}, {"size": (9, 5)}, {"size": (4, 5, 6)}, {"skip": -1}],
)
def test_generate_refuses_bad_options_even_for_no_games(options):
    with pytest.raises(ValueError):
        generate(1, 0, **options)
