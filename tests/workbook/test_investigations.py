"""Investigations, warm-ups and optional real data. `handed_out/` holds what release 0.1.0 gave students."""

import json
import re
import sys
from pathlib import Path

import pytest
from lab_answers import judged
from toy_class import as_bytes, graded, hand_in

from workbook.checking import notebooks
from workbook.checking.checker import Checker
from workbook.checking.earlier import as_handed_out
from workbook.labs import investigations, keys, master
from workbook.running import saved

HANDED_OUT = Path(__file__).parent / "handed_out"
HEADINGS = json.loads((HANDED_OUT / "headings.json").read_text(encoding="utf-8"))
LAB, NAME, WARM_UP = master.find("3"), "creature_of_habit", master.find("3").module["surprise"].name


def test_no_constant_passes():
    for name in LAB.module["NAMES"]:
        verdict = judged("3", NAME, lambda _, name=name: name)
        assert verdict.points == 0 and "in every world" in verdict.hint
    assert "Return one of" in judged("3", NAME, lambda _: 3).detail


def test_a_tempting_method_in_another_form_gets_its_hint():
    def longest_runs(viewers):
        runs = (viewers["choice"].diff() != 0).cumsum().groupby(viewers["participant"])
        return runs.agg(lambda run: run.value_counts().median()).idxmax()

    assert "repeats the most" in judged("3", NAME, longest_runs).hint


def test_the_key_lacks_the_world_that_students_explore():
    own = keys.practice(LAB).tables["viewers.csv"]["choice"].tolist()
    (group,) = keys.public(LAB)["exercises"][-1]["groups"]
    worlds = [table["frame"][2]["series"]["labels"] for ((_, table),) in group["cases"]]
    assert own not in worlds and {len(own)} == set(map(len, worlds))


@pytest.mark.parametrize("name", HEADINGS)
def test_a_released_notebook_keeps_every_exercise_with_its_points(name):
    cells = [("markdown", heading) for heading in HEADINGS[name].values()]
    lab = master.find(name)
    today = [
        {"name": one.name, "points": one.points, "groups": [{} for _ in one.groups]} for one in lab.exercises
    ]
    public = {"exercises": today, "version": lab.version, "replaced": investigations.replaced(lab)}
    (key,), _ = as_handed_out(notebooks.Notebook(cells), public)
    released = {
        one: float(re.findall(r"\((\d+) points?\)$", text)[0]) for one, text in HEADINGS[name].items()
    }
    assert {one["name"]: one["points"] for one in key["exercises"]} == released
    assert sum(exercise.points for exercise in lab.exercises) == sum(released.values())


def test_a_class_with_both_kinds_of_notebook(tmp_path, sandbox):
    old = (HANDED_OUT / "03_learning.ipynb").read_bytes()
    new, version = LAB.framed(LAB.student_cells(solutions=True)), notebooks.read(old).declared[1]
    (group,) = keys.public(LAB)["exercises"][-1]["groups"]
    seen = {
        tuple(table["frame"][2]["series"]["labels"][:99]): right["among"][0]
        for ((_, table),), right in zip(group["cases"], group["right"], strict=True)
    }
    remembered = f"def {NAME}(viewers):\n    return {seen}.get(tuple(viewers.choice[:99]), 'Ana')"
    posing = [(k, t.replace(LAB.version, version)) for k, t in new if NAME not in t and "Warm-up" not in t]
    retitled = [(k, t) for k, t in new if NAME not in t] + [("markdown", HEADINGS[LAB.name][WARM_UP])]
    files = {
        "old.ipynb": old,
        "old_blank.ipynb": old.replace(b"return errors", b"raise NotImplementedError"),
        "new.ipynb": as_bytes([cell for cell in new if "def prediction_errors" not in cell[1]]),
        "posing.ipynb": as_bytes(posing),
        "retitled.ipynb": as_bytes(retitled),
        "remembering.ipynb": as_bytes([*new, ("code", remembered)]),
    }
    rows = graded(hand_in(tmp_path / "in", files), tmp_path / "out", LAB, seed="both")
    scores = {student: (row["score"], row["max_score"]) for student, row in rows.items()}
    assert scores == dict.fromkeys(["old", "new"], ("18", "20")) | dict.fromkeys(
        ["old_blank", "posing", "retitled", "remembering"], ("15", "20")
    )
    assert "counts in its place" in rows["old"]["notes"] and "it lacks" in rows["posing"]["notes"]
    assert "it lacks" in rows["retitled"]["notes"]
    assert "not fresh ones" in (tmp_path / "out/feedback/remembering.html").read_text(encoding="utf-8")


def test_check_counts_a_released_notebook_as_the_grader_does(capsys):
    assert saved.check(HANDED_OUT / "03_learning.ipynb")
    said = capsys.readouterr().out
    assert "18 of 18" in said and NAME not in said


def test_real_data_is_fetched_only_when_asked_and_its_lack_stops_nothing(monkeypatch, capsys):
    check = Checker("03_learning")
    monkeypatch.setitem(sys.modules, "pooch", None)  # As in a Python that cannot download.
    assert check.real_data("zorowitz2023", "data.csv", download=False) is None
    assert "write download=True" in capsys.readouterr().out
    assert check.real_data("zorowitz2023", "data.csv", download=True) is None
    assert "Skip it here" in capsys.readouterr().out


REAL = [lab for lab in master.all_labs() if "check.real_data(" in str(lab.written)]


@pytest.mark.parametrize("lab", REAL, ids=lambda lab: lab.name)
def test_a_section_on_real_people_runs(lab, real):
    code = [text for kind, text in lab.cells if kind == "code"]
    assert not any("download=True" in text for text in code)
    first = next(number for number, text in enumerate(code) if "check.real_data(" in text)

    class check:
        def real_data(name, file, download):
            return real(name, file)

    space = lab.solutions() | {"check": check}
    for text in code[first:]:
        exec(text, space)
