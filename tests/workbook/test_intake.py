"""From a download's files to each student's attempt, and from a roster to its students."""

import io
import os
import zipfile

import numpy as np
import pytest
from toy_class import LAB, as_bytes, cells, hand_in, notebook

from helpers import DataError
from workbook.grading import intake
from workbook.grading.attempts import choose
from workbook.grading.roster import read_roster
from workbook.grading.store import Record

GOOD, BLANK = notebook(), notebook(solved=False)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def taken(source):
    with intake.submissions(source, []) as found:
        return {one.student: (one, *choose(one, LAB)) for one in found}


def from_zip(tmp_path, files):
    return taken(hand_in(tmp_path, {"download.zip": zipped(files)}) / "download.zip")


def test_canvas_names(tmp_path):
    found = from_zip(
        tmp_path,
        {
            "leeann_101_5001_01_toy.ipynb": GOOD,
            "müllerjörg_LATE_102_5002_lab_2024_3_x.ipynb": GOOD,
            "LATE_anon_aB3x9_5003_lab.ipynb": GOOD,
            "anon_Zz911_5004_lab.ipynb": GOOD,
            "rossbo_103_text.html": b"<p>Sorry</p>",
            "wuli_104_5005_work.zip": zipped(
                {"01_toy/01_toy.ipynb": BLANK, "01_toy/mine.ipynb": GOOD, "x.py": b""}
            ),
        },
    )
    assert {key: (one.name, one.late, attempt.status) for key, (one, attempt, _) in found.items()} == {
        "101": ("leeann", False, "graded"),
        "102": ("müllerjörg", True, "graded"),
        "anon_aB3x9": ("", True, "graded"),
        "anon_Zz911": ("", False, "graded"),
        "103": ("rossbo", False, "could not grade"),
        "104": ("wuli", False, "graded"),
    }


def test_moodle_names(tmp_path):
    names = [
        "Zoë Lee_11_assignsubmission_file_/a.ipynb",
        "Bo_12_assignsubmission_file/b.ipynb",
        "Cy D_13_assignsubmission_file_c.ipynb",
    ]
    found = from_zip(
        tmp_path,
        dict.fromkeys(names, GOOD) | {"__MACOSX/._x.ipynb": b"", "Di_14_assignsubmission_file/a.png": b"x"},
    )
    assert {key: one.name for key, (one, _, _) in found.items()} == {
        "11": "Zoë Lee",
        "12": "Bo",
        "13": "Cy D",
        "14": "Di",
    }


def test_plain_names_are_not_taken_for_canvas_ids(tmp_path):
    names = [
        "ann_2024_03_lab.ipynb",
        "bo_2024_03_lab.ipynb",
        "cy/01_toy.ipynb",
        "d.e.IPYNB",
        ".ipynb_checkpoints/x.ipynb",
        "list.csv",
    ]
    found = from_zip(tmp_path, {f"week 3/{name}": GOOD for name in names})
    assert set(found) == {"ann_2024_03_lab", "bo_2024_03_lab", "cy", "d.e"}


def test_the_latest_whole_attempt_is_taken_and_the_row_says_so(tmp_path):
    files = {
        "lee_1_9_a.ipynb": notebook("return 1"),
        "lee_1_10_a-1.ipynb": GOOD,
        "lee_1_11_a-2.ipynb": GOOD[:99],
    }
    _, attempt, notes = from_zip(tmp_path, files)["1"]
    assert attempt.content == GOOD
    assert (
        notes[0] == "3 attempts; took the latest whole one" and "a-2.ipynb: the file is damaged" in notes[1]
    )


def test_in_a_folder_the_newer_file_is_the_later_attempt(tmp_path):
    hand_in(tmp_path, {"ann.ipynb": GOOD, "ann (1).ipynb": notebook("return 1")})
    os.utime(tmp_path / "ann (1).ipynb", (0, 0))
    assert taken(tmp_path)["ann"][1].content == GOOD


@pytest.mark.parametrize(
    ("name", "content", "status", "note"),
    [
        ("a.ipynb", b"", "could not grade", "empty"),
        ("a.ipynb", b"[" * 10**5, "could not grade", "damaged"),
        ("a.pdf", b"%PDF", "could not grade", "a .pdf file"),
        ("a.zip", b"PK", "could not grade", "not a zip"),
        ("a.zip", zipped({"b.txt": b""}), "could not grade", "no notebook"),
        ("a.ipynb", as_bytes([("code", "x = 1")]), "could not grade", "none of this lab"),
        ("a.ipynb", as_bytes([("code", 'check = Checker("09_other")')]), "wrong lab", "09_other"),
        ("a.ipynb", BLANK, "untouched", "nothing"),
        ("a.ipynb", GOOD.replace(LAB.version.encode(), b"0ld"), "graded", "from version 0ld"),
        ("a.ipynb.txt", b"\xef\xbb\xbf" + as_bytes(cells()[2:]), "graded", ""),
    ],
    ids=range(10),
)
def test_the_status_says_what_was_handed_in(tmp_path, name, content, status, note):
    _, attempt, _ = taken(hand_in(tmp_path, {name: content}))["a"]
    assert attempt.status == status and note in attempt.note


@pytest.mark.parametrize("stem", ["04_fitting", "Untitled", "Copy of 12_notifications", "Lab 4"])
def test_numbered_copies_of_a_name_that_is_nobodys_are_asked_about(tmp_path, stem):
    hand_in(tmp_path, {f"week/{stem}{copy}.ipynb": GOOD for copy in ("", " (1)", "(12)")})
    with pytest.raises(DataError, match=rf"Whose are .*{stem} \(1\).*Rename"):
        taken(tmp_path)


def test_one_students_folder_keeps_their_name(tmp_path):
    assert set(taken(hand_in(tmp_path, {"late/ann/01_toy/01_toy.ipynb": GOOD}))) == {"ann"}


def test_a_zip_writes_nothing_and_a_link_reads_nothing(tmp_path):
    (tmp_path / "in").mkdir()
    assert set(from_zip(tmp_path / "in", {"../up.ipynb": GOOD, "/abs.ipynb": GOOD})) == {"up", "abs"}
    assert [path.name for path in tmp_path.rglob("*.*")] == ["download.zip"]
    if os.name != "nt":
        hand_in(tmp_path, {"solution.ipynb": GOOD})
        (tmp_path / "in/ann.ipynb").symlink_to(tmp_path / "solution.ipynb")
        assert "link" in taken(tmp_path / "in")["ann"][1].note


def test_oversized_zips_are_refused_before_they_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr(intake, "MAX_BYTES", 10_000)
    found = from_zip(tmp_path, {"a.zip": zipped({"a.ipynb": bytes(10**6)}), "b.ipynb": GOOD})
    assert "too large" in found["a"][1].note and found["b"][1].status == "graded"
    monkeypatch.setattr(intake, "MAX_TOTAL", 1000)
    with pytest.raises(DataError, match="too large"):
        taken(tmp_path / "download.zip")


def test_damaged_downloads_give_only_a_status_or_a_data_error(tmp_path):
    rng, seen = np.random.default_rng(0), set()
    whole = zipped({"a_1_2_x.ipynb": GOOD, "b_3_4_x.zip": zipped({"x.ipynb": GOOD})})
    for trial in range(400):
        name, damaged = ("download.zip", bytearray(whole)) if trial % 2 else ("a.ipynb", bytearray(GOOD))
        for place in rng.integers(len(damaged), size=rng.integers(1, 6)):
            damaged[place] = rng.integers(256)
        try:
            seen |= {
                attempt.status for _, attempt, _ in taken(hand_in(tmp_path, {name: damaged}) / name).values()
            }
        except DataError:
            seen.add("refused")
    assert {"graded", "could not grade", "refused"} <= seen


def matches(tmp_path, text, *submitted):
    roster = read_roster(hand_in(tmp_path, {"roster.csv": text.encode()}) / "roster.csv")
    records = [Record(student, name, system, "graded", [], "", "") for student, name, system in submitted]
    return {student: record.student for student, record in roster.match(records).items()}


def test_a_plain_roster_matches_by_id_email_or_a_name_that_only_one_has(tmp_path):
    text = (
        "Class list\n\nStudent;Name;Email\n007;Ann Lee;al@x.org\nb2;Zoë Roy;zr@x.org\nc3;Li Wu;\nd4;Li Wu;\n"
    )
    assert matches(tmp_path, text, ("007", "", "plain"), ("ZR", "", "plain")) == {"007": "007", "b2": "ZR"}
    assert matches(tmp_path, text, ("9", "royzoe", "canvas"), ("8", "Li Wu", "moodle")) == {"b2": "9"}
    assert matches(tmp_path, text, ("007", "someoneelse", "canvas")) == {}


def test_a_canvas_roster_matches_by_id_alone(tmp_path):
    text = (
        'Student,ID,SIS User ID,Section\n    Points Possible,,,\n"Lee, Ann",101,102,A\n"Student, Test",9,,A\n'
    )
    assert matches(tmp_path, text, ("102", "leeann", "canvas")) == {}
    assert matches(tmp_path, text, ("101", "married", "canvas")) == {"101": "101"}


@pytest.mark.parametrize(
    ("text", "message"), [("who\nann\n", "needs a column"), ("student\nann\nAnn\n", "listed twice")]
)
def test_a_bad_roster_gets_its_cause(tmp_path, text, message):
    with pytest.raises(DataError, match=message):
        matches(tmp_path, text)
