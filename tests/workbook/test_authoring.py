"""What a lab's author gets: points in the headings, mistakes as edits, edge cases on every seed, mutants."""

import pytest

from helpers import DataError
from workbook.checking.verdicts import judge
from workbook.cli import main
from workbook.labs import keys, master, mutants, survivors

MASTER = """\
# Lab

## Exercise 1: counting

```{code-cell} ipython3
def share_above(values, bar):
    ### BEGIN SOLUTION
    if len(values) < 1:
        return 0
    return (values > bar).sum() / len(values)
    ### END SOLUTION
```

```{code-cell} ipython3
check("share_above")
```

## Written question

**Your answer:**
"""
EXERCISES = """\
import numpy as np
from workbook.labs import Exercise

share = Exercise("share_above", points=1)
share.mistake("Which side counts?", replace=("values > bar", "values < bar"))
share.mistake("A share is wanted.", replace=(" / len(values)", ""))
share.alternative(lambda values, bar: sum(v > bar for v in values) / max(1, len(values)))

@share.cases("ordinary")
def _(rng):
    return {"values": rng.random(rng.integers(5, 30)), "bar": rng.random()}
"""
EDGES = """
@share.cases("edge")
def _(rng):
    yield "there are no values", {"values": np.array([]), "bar": 0}
    yield "there is one value", {"values": np.array([1]), "bar": 0}
    yield "a value is on the bar", {"values": np.arange(rng.integers(3, 99)), "bar": 1}
"""


def lab(folder, exercises):
    (folder / "01_own").mkdir(parents=True)
    (folder / "01_own" / "master.md").write_text(MASTER)
    (folder / "01_own" / "exercises.py").write_text(exercises)
    return master.find("1", folder)


def test_points_are_put_into_the_headings(tmp_path):
    prose = "\n".join(text for _, text in lab(tmp_path, EXERCISES).student_cells())
    assert "## Exercise 1: counting (1 point)\n" in prose and "## Written question (2 points)\n" in prose


def test_an_edit_of_the_solution_is_a_mistake(tmp_path):
    (key,) = keys.public(lab(tmp_path, EXERCISES))["exercises"]
    assert judge(key, keys.outcomes(key, lambda v, bar: sum(v > bar))).hint == "A share is wanted."
    with pytest.raises(DataError, match="once, and is there 4 times"):
        keys.public(lab(tmp_path / "bad", EXERCISES.replace('"values > bar"', '"values"')))


def test_every_seed_has_every_edge_case(tmp_path):
    own = lab(tmp_path, EXERCISES + EDGES)
    for key in [keys.public(own), *(keys.secret(own, str(seed)) for seed in range(10))]:
        assert len(set(key["exercises"][0]["groups"][1]["when"])) == 3


def test_mutants_survive_until_a_case_tells_them_apart(tmp_path, capsys):
    _, faults = survivors.report(lab(tmp_path / "weak", EXERCISES))
    assert {fault.rpartition("marks: ")[2] for fault in faults} >= {
        "values > bar -> values >= bar",
        "if len(values) < 1: -> pass",
        "len(values) < 1 -> len(values) < 2",
        "return 0 -> return 1",
    }
    lab(tmp_path / "strong", EXERCISES + EDGES)
    assert main(["verify", "--thorough", "--labs", str(tmp_path / "strong")]) == 0, capsys.readouterr().out
    stale = lab(tmp_path / "stale", EXERCISES + EDGES + 'share.equivalent("No.", "return 0 -> return 1")')
    assert "is no surviving mutant" in "".join(survivors.report(stale)[1])


def test_each_kind_of_mutant_is_made():
    source = "def f(xs, i):\n    total = xs[i] + 2\n    return min(total, 9)"
    found = mutants.mutants(source, {2, 3})
    results = {}
    for name, code in found.items():
        exec(code, space := {})
        if "pass" not in name:
            results[name] = [space["f"]([1, 3, 5], i) for i in (1, 2)]
    assert "total = xs[i] + 2 -> pass" in found
    assert (
        results.items()
        >= {
            "xs[i] + 2 -> xs[i] - 2": [1, 3],
            "xs[i] + 2 -> xs[i] + 3": [6, 8],
            "xs[i] -> xs[i - 1]": [3, 5],
            "min(total, 9) -> max(total, 9)": [9, 9],
            "f ignores i": [5, 5],
        }.items()
    )
