"""A file for each person, as PsychoPy and jsPsych write them, and files with no header."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from helpers import DataError
from helpers.bandits import read_trials
from helpers.notifications import read_log
from helpers.preferences import read_gaze, read_ratings

PSYCHOPY = {"trial": "trials.thisN", "choice": "key.keys", "reward": "won", "missing": "None"}


def played(person):
    rng = np.random.default_rng(person)
    return [(t, "fj"[rng.integers(2)], int(rng.integers(2))) for t in range(12)]


def psychopy(path, person, name=None, extra=""):
    """With its byte order mark, trailing commas, and rows for the screens before and after."""
    name = f"P{person}" if name is None else name
    rows = [f",,,{name},", *(f"{t},{key},{won},{name}," for t, key, won in played(person)), f",,,{name},"]
    lines = [f"trials.thisN,key.keys,won,participant,{extra}", *rows]
    path.write_text("\n".join(lines) + "\n", "utf-8-sig")
    return path


def assert_played(trials, people):
    assert trials["participant"].unique().tolist() == list(people)
    for name, person in people.items():
        own = trials[trials["participant"] == name]
        expected = [("fj".index(key), won) for _, key, won in played(person)]
        assert list(zip(own["choice"], own["reward"], strict=True)) == expected


@pytest.fixture
def folder(tmp_path):
    for person in (1, 2, 10):
        psychopy(tmp_path / f"s{person}.csv", person, extra="frameRate," * (person == 2))
    (tmp_path / "s1.psydat").write_bytes(b"\x80\x04")
    return tmp_path


def test_a_folder_a_pattern_and_a_list_are_the_same(folder):
    listed = [folder / f"s{person}.csv" for person in (1, 2, 10)]
    for source in (folder, str(folder / "*.csv"), listed, folder.glob("*.csv")):
        assert_played(read_trials(source, **PSYCHOPY), {"P1": 1, "P2": 2, "P10": 10})


def test_the_files_name_is_the_person_where_no_column_says(folder):
    psychopy(folder / "s2.csv", 2, name="")
    assert_played(read_trials(folder, **PSYCHOPY), {"P1": 1, "s2": 2, "P10": 10})
    assert_played(read_trials(folder, participant="file", **PSYCHOPY), {"s1": 1, "s2": 2, "s10": 10})


def test_a_folder_for_each_person(tmp_path):
    for name, person in {"ann": 1, "bo": 2}.items():
        (tmp_path / name).mkdir()
        psychopy(tmp_path / name / "data.csv", person, name="")
    assert_played(read_trials(tmp_path / "*" / "data.csv", **PSYCHOPY), {"ann": 1, "bo": 2})


def test_jspsych_as_json_and_as_csv(tmp_path):
    def rows(person):
        yield {"task": "welcome", "response": {"Q0": "hi"}, "stimulus": '<p class="a">\n' + "x" * 200_000}
        yield {"task": "choice", "practice": True, "response": "f", "won": 1, "id": f"P{person}"}
        for _, key, won in played(person):
            yield {"task": "fixation", "response": None}
            yield {"task": "choice", "practice": False, "response": key, "won": won}

    (tmp_path / "a.json").write_text(json.dumps(list(rows(1))))
    (tmp_path / "b.json").write_text(json.dumps({"trials": list(rows(2))}))
    pd.DataFrame(rows(3)).to_csv(tmp_path / "c.csv", index=False, na_rep="null", quoting=1)
    picks = {"only": {"task": "choice"}, "skip": {"practice": True}}
    trials = read_trials(tmp_path, participant="id", choice="response", reward="won", **picks)
    assert_played(trials, {"P1": 1, "P2": 2, "P3": 3})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r"x.csv is empty.*1 of the 4 files: x.csv"),
        ("participant,date,\nP4,today,\n", r"x.csv has no column.*files: x.csv"),
        ("trials.thisN,key.keys,won,participant\n,,,P4\n", "x.csv has no rows of data"),
        ("trials.thisN,key.keys,won\n0,f,1\n1,j,lots\n", r"x.csv, column 'won', row 3 \('lots'\)"),
        ("trials.thisN,key.keys,won,participant\n0,f,1,p2\n", r"s2.csv and x.csv are the same person's"),
    ],
)
def test_a_bad_file_is_named(folder, text, message):
    (folder / "x.csv").write_text(text)
    with pytest.raises(DataError, match=message):
        read_trials(folder, **PSYCHOPY)


def test_a_file_twice_and_no_file(folder):
    with pytest.raises(DataError, match=r"s1.csv and s1.csv are the same file"):
        read_trials([folder, folder / "s1.csv"], **PSYCHOPY)
    psychopy(folder / "t.csv", 1)
    with pytest.raises(DataError, match=r"s1.csv and t.csv are the same file"):
        read_trials(folder, **PSYCHOPY)
    with pytest.raises(DataError, match="no CSV"):
        read_trials(folder / "*.tsv")


def test_two_files_can_be_one_persons_games(folder):
    psychopy(folder / "t.csv", 5, name="P1")
    trials = read_trials(folder, reset="file", **PSYCHOPY)
    assert trials.query("participant == 'P1'")["game"].tolist() == [1] * 12 + [2] * 12


@pytest.mark.parametrize("separator", [",", ";", "\t", "  "])
def test_files_with_no_header(tmp_path, separator):
    for person in (1, 2):
        lines = [separator.join(map(str, row)) for row in played(person)]
        (tmp_path / f"{person}.txt").write_text("\n".join(lines))
    assert_played(read_trials(tmp_path, header=["trial", "choice", "reward"]), {1: 1, 2: 2})
    with pytest.raises(DataError, match=r"header=|single column"):
        read_trials(tmp_path)
    with pytest.raises(DataError, match="more cells than column names"):
        read_trials(tmp_path, header=["choice", "reward"])
    with pytest.raises(DataError, match="`header` names 4"):
        read_trials(tmp_path, header=["trial", "choice", "reward", "rt"])


def test_gaze_logs_and_ratings_come_the_same_way(tmp_path):
    for kind in ("gaze", "log", "rated"):
        (tmp_path / kind).mkdir()
    for n, name in enumerate(["ann", "bo"]):
        (tmp_path / "gaze" / f"{name}.csv").write_text(f"null,null,null\n0,{100 + n},50\n0.02,null,None\n")
        (tmp_path / "log" / f"{name}.json").write_text(
            json.dumps(
                [{"screen": "consent"}, {"time": f"2025-03-0{n + 1} 09:00", "title": [None, "null"][n]}]
            )
        )
        (tmp_path / "rated" / f"{name}.csv").write_text(f"item,rating\nJaws,{n + 3}\n")
    gaze = read_gaze(tmp_path / "gaze", header=["time", "x", "y"])
    assert gaze.dropna()[["user", "x"]].to_numpy().tolist() == [["ann", 100], ["bo", 101]]
    assert len(gaze) == 4
    log = read_log(tmp_path / "log")
    assert log[["user", "title"]].to_numpy().tolist() == [["ann", ""], ["bo", ""]]
    assert read_log(tmp_path / "log", user=False)["user"].nunique() == 1
    assert read_ratings(tmp_path / "rated").to_numpy().tolist() == [["ann", "Jaws", 3], ["bo", "Jaws", 4]]
    with pytest.raises(DataError, match="stimulus='file'"):
        read_gaze(tmp_path / "gaze", header=["time", "x", "y"], user=False)


@pytest.mark.parametrize(
    ("column", "early", "late"),
    [("phase", "Practice", "main"), ("is_practice", "true", "false"), ("practice.thisN", "0", "")],
)
def test_practice_is_asked_about_and_the_answer_works(tmp_path, column, early, late):
    rows = [f"{column},choice,reward", f"{early},f,1", *(f"{late},{k},{won}" for _, k, won in played(1))]
    (file := tmp_path / "t.csv").write_text("\n".join(rows))
    with pytest.raises(DataError, match=re.escape(f"skip={ {column: [early]} }")):
        read_trials(file)
    assert_played(read_trials(file, skip={column: [early]}), {0: 1})
    assert len(read_trials(file, participant=False, skip={})) == 13


@pytest.mark.parametrize("early", ["practice_1", "choice_practice", "Practice block", "prac", "warm-up"])
def test_practice_is_asked_about_in_a_dataframe_and_whatever_else_is_skipped(early):
    raw = pd.DataFrame(played(1), columns=["trial", "choice", "reward"])
    raw["part"], raw["rt"] = [early] * 2 + ["main"] * 10, [0.5] * 11 + [0]
    with pytest.raises(DataError, match=re.escape(f"skip={ {'rt': 0, 'part': [early]} }")):
        read_trials(raw, skip={"rt": 0})
    assert len(read_trials(raw, skip={"rt": 0, "part": [early]})) == 9
    assert len(read_trials(raw, skip={"rt": 0, "part": []})) == 11


def test_a_long_practice_is_noticed_and_a_title_is_none():
    gaze = pd.DataFrame({"time": np.arange(3000) / 500, "x": 5, "y": 5, "practice": np.arange(3000) < 2500})
    with pytest.raises(DataError, match=re.escape("skip={'practice': [True]}")):
        read_gaze(gaze)
    assert len(read_log(pd.DataFrame({"time": "2025-03-01 09:00", "title": ["Practice", "Hello"]}))) == 2


def test_a_misspelt_keyword_is_named():
    with pytest.raises(TypeError, match="no keyword 'participants'. Did you mean 'participant'"):
        read_trials(pd.DataFrame(), participants="id")


def test_the_samples_that_jspsych_keeps_in_one_cell(tmp_path):
    def rows(x):
        yield {"stimulus": "Welcome", "rt": None}
        for shift, picture in enumerate(["cat.png", "dog.png"]):
            samples = [{"x": x + shift + t, "y": 300, "t": 40 * t} for t in range(3)]
            yield {"stimulus": picture, "webgazer_data": samples, "webgazer_targets": {"#a": {"x": 1}}}

    (tmp_path / "ann.json").write_text(json.dumps(list(rows(100))))
    table = pd.DataFrame(rows(200)).map(lambda v: json.dumps(v) if isinstance(v, list | dict) else v)
    table.to_csv(tmp_path / "bo.csv", index=False)
    gaze = read_gaze(tmp_path, time="t", time_unit="ms")
    assert gaze["x"].tolist() == [x + shift + t for x in (100, 200) for shift in (0, 1) for t in range(3)]
    assert gaze.iloc[-1][["user", "stimulus", "time"]].tolist() == ["bo", "dog.png", 0.08]


def test_where_each_file_is_a_viewing_its_folder_is_the_person(tmp_path):
    viewings = [("Ana", "car"), ("Ana", "game"), ("Bo", "car")]
    for n, (person, advert) in enumerate(viewings):
        (tmp_path / person).mkdir(exist_ok=True)
        (tmp_path / person / f"{advert}.csv").write_text(f"time,x,y\n0,{n + 100},50\n0.02,300,60\n")
    samples = read_gaze(tmp_path / "*/*.csv", stimulus="file")
    assert list(samples.groupby(["user", "stimulus"]).groups) == viewings
    with pytest.raises(DataError, match="nothing says whose they are.*`user=False`"):
        read_gaze(tmp_path / "Ana", stimulus="file")
    assert read_gaze(tmp_path / "Ana", stimulus="file", user=False)["user"].nunique() == 1


def test_an_unknown_separator_is_named_as_the_cause(tmp_path):
    (tmp_path / "choices.dat").write_text("0::1\n1::0\n")
    with pytest.raises(DataError, match="has no commas, semicolons, tabs or spaces"):
        read_trials(tmp_path / "choices.dat", header=["choice", "reward"])
