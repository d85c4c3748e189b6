"""Downloads and rosters as Canvas and Moodle write them, and the files that go back."""

import csv
import io
import json
import re

import numpy as np
import openpyxl
import pytest
from toy_class import LAB, LABS, hand_in, notebook, read_csv

from helpers import DataError
from workbook.cli import main
from workbook.grading.lms import Mark, canvas, moodle
from workbook.grading.owners import owners
from workbook.grading.roster import read_roster
from workbook.grading.run import Job, grade
from workbook.grading.store import Record

ENGLISH = "Identifier,Full name,Email address,Status,Group,Marker,Grade,Maximum Grade,Grade can be changed,"
ENGLISH += "Last modified (submission),Online text,Last modified (grade),Feedback comments"
GERMAN = "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewerter/in,Bewertung,Bestwertung,Änderbar,"
GERMAN += "Zuletzt geändert (Abgabe),Texteingabe online,Zuletzt geändert (Bewertung),Feedback als Kommentar"
FRENCH = "Identifiant,Nom complet,Courriel,Statut,Groupe,Évaluateur,Note,Note maximale,Modifiable,"
FRENCH += (
    "Dernière modification (travail),Texte en ligne,Dernière modification (note),Feedback par commentaires"
)
LANGUAGES = [
    (ENGLISH, "Participant ", "100.00"),
    (GERMAN, "Teilnehmer/in", "100,00"),
    (FRENCH, "Participant", "100"),
]
CLASS = [
    (5, "Ann Lee", "Team A", "Sent - 2 hours 5 mins late", "- good start"),
    (6, "Zoë Roy", "Team A", "Sent - Graded", " <p>Cafe\u0301,\n; =ok</p> "),
    (7, "Li Wu", "R&D_2", "Sent", "'+1"),
    (8, "Bo Ek", "Default group", "None", ""),
    (9, "Cy Oz", "Default group", "None", ""),
]
GRADEBOOK = """\
LastName,FirstName,ID,SIS Login ID,Section,Lab 1 (77),Lab 10 (78),Lab 1 quiz (79),Current Score
,,,,,Manual Posting,,,
    Points Possible,,,,,100.00,5.00,5.00,(read only)
Lee,Ann,104,al,A,,,,
Roy,Zoë,105,zr,A,,,,
Wu,Li,2,lw,B,EX,,,
Student,Test,9,,A,,,,
"""
GROUP_SET = """\
nombre,canvas_user_id,user_id,login_id,secciones,group_name,canvas_group_id,group_id
"Lee, Ann",104,,al,A,Team_2,31,
"Roy, Zoë",105,,zr,A,Team_2,31,
"Wu, Li",2,,lw,B,,,
"""


def worksheet(language=LANGUAGES[0], blind=False, teams=False):
    head, word, top = language
    rows = [head.split(",")]
    for number, name, group, status, comment in CLASS:
        who = [f"{word}{number}", name, f"s{number}@x.org", status, group, "Li Wu"]
        rows.append([*who, "", top, "Yes", "Monday, 4 May 2026, 10:15", "=1+1", "-", comment])
    dropped = [1, 2] * blind + [4] * (not teams)
    text = io.StringIO()
    csv.writer(text).writerows([cell for i, cell in enumerate(row) if i not in dropped] for row in rows)
    return "\ufeff" + text.getvalue()


def roster(tmp_path, text):
    return read_roster(hand_in(tmp_path, {"roster.csv": text.encode()}) / "roster.csv")


def placed(tmp_path, text, *files):
    """The place among `files` of the one that each student's mark comes from."""
    pairs = zip(owners(list(files)), files, strict=True)
    records = [Record(one.student, one.name, one.system, "graded", [], file, "") for one, file in pairs]
    return {
        student: files.index(record.file) for student, record in roster(tmp_path, text).match(records).items()
    }


def folders(*names):
    return [f"{name}_assignsubmission_file/a.ipynb" for name in names]


@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize("language", LANGUAGES)
def test_moodles_folders_go_to_their_student_or_group_and_never_by_number_alone(tmp_path, language, blind):
    teams = folders("Team A_7", "Ramp;D 2_5", "Default group", "Renamed_8")
    assert placed(tmp_path, worksheet(language, blind, teams=True), *teams) == {"5": 0, "6": 0, "7": 1}
    assert placed(tmp_path, worksheet(language, blind), *teams) == {}
    hidden = language[1].strip().replace("/", "")
    alone = folders(f"{hidden}_6", f"{hidden}_7") if blind else folders("zr Zoë Roy_6", "Li Wu_7")
    assert placed(tmp_path, worksheet(language, blind), *alone) == {"6": 0, "7": 1}
    entries = roster(tmp_path, worksheet(language, blind)).entries
    assert [entry.name for entry in entries] == ["" if blind else name for _, name, *_ in CLASS]
    assert [entry.notes for entry in entries] == [("Moodle: 2 hours 5 mins late",), (), (), (), ()]


@pytest.mark.parametrize("language", LANGUAGES)
def test_comments_come_back_as_they_were_and_ours_are_added_once(tmp_path, language):
    text, head = worksheet(language), language[0].split(",")
    for _ in range(2):
        sheet = roster(tmp_path, text)
        given = zip(sheet.entries, [0.9, None, 1.2, 0, None], ["", "", "", "=A < B", ""], strict=True)
        text, lines = moodle.export([Mark(*mark) for mark in given], sheet.layout)
        rows = list(csv.DictReader(io.StringIO(text)))
        assert [row[head[-1]] for row in rows] == ["- good start", CLASS[1][4], "+1", "<p>=A &lt; B</p>", ""]
        assert [row[head[6]].replace(",", ".") for row in rows] == ["90.00", "", "100.00", "0.00", ""]
        assert rows[0][head[10]].startswith("'") and "nearest for 7" in lines[0]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_worksheet_with_a_scale_is_refused(tmp_path, language):
    head = language[0].replace("Maximum Grade", "Scale")
    with pytest.raises(DataError, match="grade type to 'Point'"):
        roster(tmp_path, worksheet((head, language[1], "Fail\nPass")))


def test_a_file_named_after_a_group_counts_for_its_members_and_one_named_after_a_marker_for_no_one(tmp_path):
    text = "student,name,group\n１,Ann,Team A\n2,Bo,Team A\n3,Cy,Team B\n"
    assert placed(tmp_path, text, "team_a.ipynb") == {"１": 0, "2": 0}
    assert placed(tmp_path, text, "team_a.ipynb", "1.ipynb") == {"2": 0}
    assert placed(tmp_path, worksheet(LANGUAGES[1], blind=True), "Li Wu.ipynb") == {}


def test_a_plain_list_with_a_constant_number_is_no_worksheet(tmp_path):
    text = "id,name,email,room,mark,year,a,b\nst1,Ann,a@x,A,,2026,x,y\nst2,Bo,b@x,A,,2026,x,y\n"
    assert [entry.student for entry in roster(tmp_path, text).entries] == ["st1", "st2"]


@pytest.mark.parametrize(
    ("file", "student", "name"),
    [
        ("team_2_104_9002_lab.ipynb", "104", "team_2"),
        ("team_2_LATE_104_9002_12_notifications.ipynb", "104", "team_2"),
        ("7_104_9002_lab.ipynb", "104", "7"),
        ("team_2_104_text.html", "104", "team_2"),
        ("leeann_104_9002_12_notifications.ipynb", "104", "leeann"),
        ("leeann_2_9002_04_fitting.ipynb", "2", "leeann"),
        ("शर्माप्रिया_104_9002_lab.ipynb", "104", "शर्माप्रिया"),
        ("i\u0307nceali_104_9002_lab.ipynb", "104", "i\u0307nceali"),
    ],
)
def test_canvas_names_with_digits_and_combining_marks(file, student, name):
    assert [(one.student, one.name) for one in canvas.readings(file)] == [(student, name)]


def test_a_canvas_mark_never_goes_to_another_student(tmp_path):
    rng = np.random.default_rng(0)
    for _ in range(20):
        ids = rng.choice(range(100, 130), 8, replace=False)
        names = [rng.choice([f"lab_{rng.choice(ids)}", f"team_{i}", f"lee{'a' * i}"]) for i in range(8)]
        own = rng.choice(["lab", "04_fitting", "12_rules", "20261234_lab"], 8)
        files = [f"{names[i]}_{ids[i]}_{9000 + i}_{own[i]}.ipynb" for i in range(8)]
        text = "name,canvas_user_id,group_name\n" + "".join(f"P,{n},G{n}\n" for n in ids)
        found = placed(tmp_path, text, *files)
        assert len(found) >= sum(not name.startswith("lab") for name in names)
        assert all(student == str(ids[place]) for student, place in found.items())


def test_a_canvas_group_gets_its_mark_only_from_a_file_with_its_name(tmp_path):
    assert placed(tmp_path, GROUP_SET, "team_2_104_9002_lab.ipynb") == {"104": 0, "105": 0}
    assert placed(tmp_path, GROUP_SET, "leeann_104_9002_lab.ipynb") == {"104": 0}
    assert placed(tmp_path, GRADEBOOK, "team_2_104_9002_lab.ipynb") == {"104": 0}
    assert placed(tmp_path, GRADEBOOK, "room_104_105_9002_lab.ipynb") == {}
    assert placed(tmp_path, GRADEBOOK, "room_333_105_9002_lab.ipynb") == {"105": 0}


@pytest.mark.parametrize("shown", [True, False])
def test_canvas_gets_the_same_share_of_its_own_maximum(tmp_path, shown):
    listed = roster(tmp_path, GRADEBOOK if shown else GRADEBOOK.replace("Lab 1 (", "Week 3 ("))
    assert [entry.name for entry in listed.entries] == ["Ann Lee", "Zoë Roy", "Li Wu"]
    marks = [Mark(*mark) for mark in zip(listed.entries, [18 / 20, None, 1 / 3], strict=True)]
    text, lines = canvas.export("Lab 1: A toy lab", "01_toy", 20, marks, listed.layout.maximums)
    assert text.splitlines() == (
        ["Student,ID,Section,Lab 1 (77)", "Points Possible,,,100", "Ann Lee,104,A,90"]
        if shown
        else [
            "Student,ID,Section,Lab 1: A toy lab",
            "Points Possible,,,20",
            "Ann Lee,104,A,90%",
            "Li Wu,2,B,33.333333%",
        ]
    )
    assert ("leaves out 2, excused" in lines[-1]) == shown


def test_a_moodle_teams_mark_reaches_its_members_alone(tmp_path):
    hand_in(tmp_path / "in", dict.fromkeys(folders("Team A_7"), notebook()) | {folders("Renamed_8")[0]: b"{"})
    hand_in(tmp_path, {"sheet.csv": worksheet(teams=True).encode()})
    grade(Job(LAB, tmp_path / "in", tmp_path / "out", tmp_path / "sheet.csv"))
    assert [row["Grade"] for row in read_csv(tmp_path / "out/moodle.csv")] == ["80.00", "80.00", "", "", ""]
    assert "5 mins late" in read_csv(tmp_path / "out/grades.csv")[0]["notes"]
    # Participant 8 has the number of the folder that was placed nowhere, and can still be given a total.
    book = openpyxl.load_workbook(tmp_path / "out/marks.xlsx")
    head, *rows = book.worksheets[0].iter_rows()
    row = next(row for row in rows if "Bo Ek" in [cell.value for cell in row])
    row[[cell.value for cell in head].index("override")].value = 5
    book.save(tmp_path / "out/marks.xlsx")
    assert "1 submissions match no one" in grade(Job(LAB, tmp_path / "in", tmp_path / "out"))
    assert [row["Grade"] for row in read_csv(tmp_path / "out/moodle.csv")][2:] == ["", "50.00", ""]


@pytest.mark.parametrize(
    ("files", "text", "said"),
    [
        (["anon_aB3x9_9002_lab.ipynb"], GRADEBOOK, "1 files are anonymous"),
        (["room_104_105_9002_lab.ipynb"], "", "leaves out room_104_105"),
        (["team_2_104_9002_lab.ipynb"], GRADEBOOK, "team_2 do not bear"),
        (["team_2_104_9002_a.ipynb", "team_2_105_9003_a.ipynb"], GROUP_SET, "104.*105, so none is placed"),
    ],
    ids=range(4),
)
def test_the_summary_says_what_was_placed_nowhere(tmp_path, files, text, said):
    hand_in(tmp_path, {f"in/{file}": b"{" for file in files} | {"list.csv": text.encode()})
    summary = grade(Job(LAB, tmp_path / "in", tmp_path / "out", tmp_path / "list.csv" if text else None))
    assert re.search(said, summary) and not (tmp_path / "out/canvas.csv").exists()


def test_marks_typed_blind_reach_canvas_once_it_shows_the_names(tmp_path):
    work, out = notebook(written="Rewards are never negative."), tmp_path / "out"
    grade(Job(LAB, hand_in(tmp_path / "blind", {"anon_aB3x9_9002_lab.ipynb": work}), out))
    assert not (out / "canvas.csv").exists()
    hand_in(out, {"written.csv": b"student,mark\nanon_aB3x9,1.5\n"})
    grade(Job(LAB, tmp_path / "blind", out))
    summary = grade(Job(LAB, hand_in(tmp_path / "named", {"leeann_104_9002_lab.ipynb": work}), out))
    assert (out / "canvas.csv").read_text().splitlines()[2:] == ["leeann,104,,95%"]
    assert len(read_csv(out / "grades.csv")) == 1 and "anonymous" not in summary
    hand_in(out, {"marks.csv": b"student,adjustment\n104,50\n"})  # The score is held back.
    grade(Job(LAB, tmp_path / "named", out))
    assert not (out / "canvas.csv").exists()


@pytest.mark.parametrize(
    ("files", "score", "said"),
    [
        (
            {"01_toy.ipynb": notebook(), "report.pdf": b"%PDF", "old/01_toy.ipynb": notebook(solved=False)},
            8,
            "graded",
        ),
        ({"report.pdf": b"%PDF", "photo.png": b""}, 0, "not a notebook"),
        ({}, 0, "holds no notebooks"),
    ],
    ids=range(3),
)
def test_gradescope_always_gets_its_results(tmp_path, files, score, said):
    (source := tmp_path / "submission").mkdir()
    hand_in(source, files)
    main(["grade", "1", str(source), "--out", str(tmp_path / "results"), "--labs", str(LABS), "--gradescope"])
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert results["score"] == score and said in results["output"]
