import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from toy_class import LAB, LABS, as_bytes, cells

from workbook.checking import notebooks, outcomes
from workbook.checking.arguments import decode, encode
from workbook.checking.showing import laid_out
from workbook.checking.values import plain, same
from workbook.labs import keys, master, proofs


@pytest.mark.parametrize(
    ("right", "given", "agree"),
    [
        (0.3, np.float32(0.3), True),
        (1, np.array([True]), True),
        (math.nan, pd.NA, True),
        (-math.inf, -np.inf, True),
        ({"a": 1, "b": 2}, pd.Series({"b": 2, "a": 1}), True),
        (pd.Series({1: 5, 2: 6}), {1.0: 5, 2.0: 6}, True),
        (pd.Series([5, 6], [7, 3]), [5, 6], True),
        ([5, 6], pd.Series({"a": 5, "b": 6}), True),
        ([5, 6], pd.DataFrame({"a": [5, 6]}), True),
        (np.array([[1, 2], [3, 4]]), pd.DataFrame({"a": [1, 3], "b": [2, 4]}, ["p", "q"]), True),
        (np.array([[1], [3]]), pd.DataFrame({"a": [1, 3]}), True),
        (np.zeros((0, 2)), pd.DataFrame({"a": [], "b": []}), True),
        (pd.DataFrame({"a": {"p": 1, "q": 2}}), {"a": {"q": 2, "p": 1}}, True),
        ([(1, 2)], np.array([[1.0, 2.0]]), True),
        ({2, 10}, [10.0, 2.0], True),
        (np.array([[1, 2], [3, 4]]), pd.DataFrame({"a": [1, 2], "b": [3, 4]}), False),
        (pd.Series({"a": 5, "b": 6}), [5, 6], False),
        ({"a": 1, "b": 2}, pd.Series([1, 1], ["a", "a"]), False),
        ([1, 2], {1, 2}, False),
        ([5, 6], pd.Series({1: 6, 0: 5}), False),
        (pd.DataFrame({"a": [1, 2]}), {"a": [1, 2]}, True),
        (pd.Series({"a": 5, "b": 6}), pd.Series({"b": 5, "a": 6}), False),
        (math.nan, None, False),
        (math.nan, 0, False),
        (1e-4, 0, False),
        (1, "1", False),
        ([1, 2], [1, 2, 3], False),
        ([1, 1], 1, False),
        (math.inf, -math.inf, False),
    ],
)
def test_which_answers_agree(right, given, agree):
    assert same(plain(right), plain(given), 1e-6) is agree


def test_a_right_answer_is_shown_as_it_would_be_written():
    assert laid_out(plain([("a",), ("a", "b")])) == "[('a',), ('a', 'b')]"
    assert laid_out(plain(np.arange(240))) == "[0, 1, 2, 3, …, 238, 239] (240 values)"
    table = pd.DataFrame({"comedy": {"Ana": 0.5, "Ben": 0.25}})
    assert laid_out(plain(table)).split() == ["this", "DataFrame:", "comedy", "Ana", "0.5", "Ben", "0.25"]


def test_arguments_arrive_as_they_were_made():
    frame = pd.DataFrame({"n": [1, 2], "x": [0.5, np.nan], "s": ["a", None], "b": [True, False]}, ["p", "q"])
    frame["t"] = pd.to_datetime(["2025-01-01 08:30", None])
    pd.testing.assert_frame_equal(decode(encode(frame)), frame)
    pd.testing.assert_series_equal(decode(encode(frame["x"])), frame["x"])
    assert decode(encode({(1, "a"): [{2}, None]})) == {(1, "a"): [{2}, None]}


def test_the_distance_between_samples_is_scipys():
    rng = np.random.default_rng(0)
    one, other = rng.poisson(3, (2, 400))
    assert outcomes.distance(one, other) == pytest.approx(stats.ks_2samp(one, other).statistic)
    assert stats.kstwobign.sf(outcomes.FAR_APART * math.sqrt(200)) == pytest.approx(1e-9, rel=0.01)


def test_the_written_answer_is_found_however_it_was_typed():
    def found(made):
        return notebooks.read(as_bytes(made)).written_answer(keys.public(LAB)["prose"])

    assert found(cells()) == ""
    assert found([("markdown", "My notes"), *cells(written="One."), ("markdown", "Two.")]) == "One.\n\nTwo."
    assert found([(k, "Only this." if "Your answer" in t else t) for k, t in cells()]) == "Only this."


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("list(itertools.accumulate(rewards))", "rewards", "a right answer fails"),
        ("return np.cumsum(rewards) - rewards", "return 1 / 0", "always raises"),
        ("points=4", "points=9", "exercises.py gives 9 points to"),
        ("@total.alternative", "", "needs two known mistakes and an alternative"),
    ],
)
def test_verify_finds_a_faulty_lab(tmp_path, old, new, fault):
    (tmp_path / "01_toy").mkdir()
    for name in ("master.md", "exercises.py"):
        (tmp_path / "01_toy" / name).write_text((LABS / "01_toy" / name).read_text().replace(old, new))
    assert fault in "".join(proofs.faults(master.find("1", tmp_path)))
    assert not list(proofs.faults(LAB))
