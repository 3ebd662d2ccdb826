import doctest
import importlib.metadata
import io
import os
import pickle
from pathlib import Path

import pytest

import twixt_judge
from twixt_judge import Board, Player, find_failure, read_records

ROOT = Path(__file__).parents[2]


def test_the_examples_in_the_manual_work(monkeypatch):
    monkeypatch.chdir(ROOT)
    text = (ROOT / "docs/python.md").read_text().replace("```", "")
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    result = runner.run(doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0))
    assert result.failed == 0 and result.attempted > 15
    assert doctest.testfile(str(ROOT / "python/README.md"), False) == (0, 2)
    assert doctest.testmod(twixt_judge) == (0, 3)


def test_a_failure_keeps_the_start_and_may_need_the_swap():
    start = Board(8)
    start.play("d4")
    found = find_failure(lambda board: board.winner == Player.WHITE, start)
    assert found.moves[0] == (3, 3) and len(found.moves) <= 16 and len(start.moves) == 1
    assert find_failure(lambda board: board.is_swapped, Board(8)) is None
    assert len(find_failure(lambda board: board.is_swapped, Board(8), swap=True).moves) == 2


def test_an_exception_is_shrunk_and_passed_on():
    with pytest.raises(ZeroDivisionError) as raised:
        find_failure(lambda board: len(board.links()) > 0 and 1 / 0, Board(8))
    assert len(raised.value.board.moves) == 3


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (b"c1 a2 d3 a3 c5", {"size": 5}),
        (b"(;FF[4]SZ[5];b[ca];r[ab];b[dc];r[ac];b[ce])", {}),
        (b"(;GM[21]SZ[5];W[c1];B[a2];W[d3];B[a3];W[c5])", {}),
        (b"14 3 17 2 10", {"size": (5, 5), "format": "openspiel"}),
    ],
)
def test_a_record_reads_the_same_in_each_format(text, options):
    (record,) = read_records(io.BytesIO(text), **options)
    assert (record.result, record.winner) == ("connected", Player.BLACK)
    assert record.board.moves == record.moves == [(0, 2), (1, 0), (2, 3), (2, 0), (4, 2)]


def test_reading_goes_on_after_an_invalid_game():
    records = read_records(b"c3 c3\nc3 d3 resign\nc3 a2 d5 a3 h8-c3/d5\n")
    with pytest.raises(ValueError, match="1:4"):
        next(records)
    resigned, edited = records
    assert (resigned.winner, edited.board, edited.links) == (Player.WHITE, None, [])


def test_a_files_own_error_is_passed_on():
    class Broken:
        def read(self, size):
            raise ConnectionError("gone")

    for call in twixt_judge.judge, lambda file: list(read_records(file)):
        with pytest.raises(ConnectionError, match="gone"):
            call(Broken())


def test_a_folder_is_read_with_names_and_past_a_bad_game(tmp_path):
    (tmp_path / "a.tsgf").write_bytes(b"(;FF[4]PB[Ren\xe9 \\]]PW[two]SZ[24];b[ei];r[swap])")
    (tmp_path / "b.sgf").write_text("(;GM[21]PB[two]PW[one]SZ[5];W[c1])")
    (tmp_path / "c.T1").write_text("1\none\ntwo\n24\n24\nH\nH\n1\nV\nN\nN\nc3\n")
    (tmp_path / "d.txt").write_text("c3 c3\nc3 d3\n")
    (tmp_path / "notes.md").write_text("not a record")
    with pytest.warns(UserWarning, match="d.txt:1:4"):
        records = list(read_records(tmp_path, on_error="warn"))
    names = [("Ren\xe9 ]", "two"), ("one", "two"), ("one", "two"), None]
    assert [record.players for record in records] == names
    assert records[0].moves == [(8, 4), "swap"] == records[0].board.moves
    with pytest.raises(ValueError, match="d.txt"):
        list(read_records(str(tmp_path)))


def test_any_path_or_buffer_is_a_source_and_errors_name_arguments():
    sample = ROOT / "examples/sample.in"
    entry = next(it for it in os.scandir(bytes(sample.parent)) if it.name == b"sample.in")
    for source in entry, memoryview(sample.read_bytes()):
        assert twixt_judge.judge(source).tolist() == [False, True, True]
    with pytest.raises(ValueError, match="`format` names") as raised:
        list(read_records(b"what is this"))
    assert "--from" not in str(raised.value)


def test_the_wheel_has_its_version_licence_and_readme():
    wheel = importlib.metadata.distribution("twixt-judge")
    assert wheel.version == twixt_judge.__version__ and "referee" in wheel.metadata["Description"]
    assert wheel.read_text("licenses/LICENSE") == (ROOT / "LICENSE").read_text()


def test_a_result_is_explained():
    board = Board.from_moves([(0, 2), (2, 4), (4, 2), (3, 2), (2, 3)], 5)
    assert board.blocked_links() == [(((2, 3), (4, 2)), ((2, 4), (3, 2)))]
    assert board.is_blocked((4, 2), "d3") and not board.is_blocked((4, 2), (2, 1))
    assert board.winning_path() is None
    board.undo()
    board.play((2, 1))
    assert board.winning_path() == [(0, 2), (2, 1), (4, 2)]
    with pytest.raises(ValueError, match="knight"):
        board.is_blocked((1, 1), (1, 2))


def test_a_suites_error_has_its_place_even_in_another_process():
    with pytest.raises(twixt_judge.SuiteError, match="corner") as raised:
        twixt_judge.judge(b"4 1\n1 1\n4 1\n  0 0\n")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.line, error.column, error.verdicts.tolist()) == (4, 3, [False])
    assert isinstance(error, ValueError)
