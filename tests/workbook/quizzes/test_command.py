"""`workbook quiz` as an instructor uses it, and `workbook verify` on a quiz of their own."""

import csv
import io
import re
import shutil
from pathlib import Path

import pytest
from printed_quiz import Printed, plain
from pypdf import PdfReader

from helpers import DataError
from workbook.cli import main
from workbook.grading import quiz_class
from workbook.labs import master, proofs, quiz, quiz_drawing, quiz_pages
from workbook.site import lab_pages, pages
from workbook.site.browser import chromium

CLASS = [("a1", "Ann Lee"), ("b2", "Bo Ng"), ("c3", "Cy Ode")]
PAPERS, KEYS = "papers/03_learning_quiz.html", "keys/03_learning_keys.html"
QUIZ = """
import random
from workbook.labs.quiz import Ask, Fill, question

@question(points=3)
def third({parameters}):
    rewards = {rewards}
    return Ask(f"A player wins {{rewards}}.", Fill("What is the total after trial 3?", {answer}))
"""
SOUND = {
    "parameters": "rng, running_total",
    "rewards": "rng.choices(range(5), k=4)",
    "answer": "running_total(rewards)[2]",
}
EXERCISES = """
from workbook.labs import Exercise

total = Exercise("running_total")
total.mistake("Too early.", replace=("cumsum(rewards)", "cumsum(rewards) - rewards"))
total.mistake("One number.", replace=("cumsum", "sum"))
"""
MASTER = """# Lab 15: Menus

```{code-cell} ipython3
import numpy as np
```

```{code-cell} ipython3
def running_total(rewards):
    ### BEGIN SOLUTION
    return np.cumsum(rewards)
    ### END SOLUTION
```

**Your answer:**
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(students, *more, lab="3", out="out"):
    with Path("class.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([("student", "name"), *students])
    return main(["quiz", lab, "--roster", "class.csv", "--out", out, *more])


def sections(path, out="out"):
    return re.findall(r"<section.*?</section>", Path(out, path).read_text(encoding="utf-8"), re.DOTALL)


def everything():
    return {path: path.read_bytes() for path in Path("out").rglob("*.*") if path.name != ".lock"}


def own_lab(labs="labs", **changes):
    folder = Path(labs, "15_menus")
    folder.mkdir(parents=True, exist_ok=True)
    texts = {"master.md": MASTER, "exercises.py": EXERCISES, "quiz.py": QUIZ.format(**SOUND | changes)}
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return master.find("15", Path(labs))


def test_a_rerun_or_another_roster_changes_no_ones_paper_or_key(capsys):
    assert run(CLASS) == 0
    first, papers, keys = everything(), sections(PAPERS), sections(KEYS)
    assert len(papers) == len(keys) == 3 and run(CLASS) == 0 and everything() == first
    assert run([CLASS[2], ("a0", "Al New"), CLASS[0]]) == 0
    assert sections(PAPERS)[:3] == papers and sections(KEYS)[:3] == keys and "Al New" in sections(PAPERS)[3]
    said = capsys.readouterr().out
    assert "from sheet 4 on are new" in said and "left the roster are kept: 1" in said


def test_the_seed_decides_the_papers_and_is_in_none_of_them():
    for out, seed in [("one", "our secret"), ("two", "our secret"), ("three", "another")]:
        run(CLASS, "--seed", seed, out=out)
    assert sections(PAPERS, "one") == sections(PAPERS, "two") != sections(PAPERS, "three")
    assert "our secret" not in Path("one", PAPERS).read_text(encoding="utf-8")


def test_names_stay_text_and_the_pages_ask_for_nothing():
    names = ["<i>Ann</i> & *Bo*", 'Ó\'Neill "`x`"', "李雷", "-1.0"]
    run([(f"<s{n}>", name) for n, name in enumerate(names)])
    for path in (PAPERS, KEYS):
        shown = [plain(re.search("<bdi>([^<]*)</bdi>", section)[1]) for section in sections(path)]
        text = Path("out", path).read_text(encoding="utf-8")
        assert shown == names and not re.search(r'<s\d|<script|src=|url\(|href="[^#]', text)


def test_each_student_has_their_own_key_with_the_mistakes_hints():
    own_lab()
    assert run([(f"s{n}", "") for n in range(30)], "--labs", "labs", lab="15") == 0
    papers, keys = sections("papers/15_menus_quiz.html"), sections(path := "keys/15_menus_keys.html")
    rows = re.findall(r"<tr><th><a.*?</tr>", Path("out", path).read_text(encoding="utf-8"))
    assert len(papers) == 30
    for n, (paper, key, row) in enumerate(zip(papers, keys, rows, strict=True)):
        a, b, c, _ = Printed(paper).read("wins [#, #, #, #]")
        assert c > 0 and all(f"<bdi>s{n}</bdi>" in one for one in (paper, key, row))
        assert plain(key).endswith(f"1(a) {a + b + c:g}1(a) Not {a + b:g}. Too early.")
        assert row.endswith(f"<td>{a + b + c:g}</td></tr>") and "of 3" in paper and "Too early" not in paper


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (PAPERS, "my edits", "not as this command wrote it"),
        (KEYS, "my marks", "not as this command wrote it"),
        ("seed.txt", "another", "has changed"),
        ("seed.txt", None, "is missing"),
        ("keys/03_learning_sheets.json", "[]", "is damaged"),
        ("keys/03_learning_sheets.json", None, "not as this command wrote it"),
    ],
)
def test_a_folder_that_was_tampered_with_is_left_as_it_is(path, content, cause, capsys):
    run(CLASS)
    Path("out", path).write_text(content) if content else Path("out", path).unlink()
    before = everything()
    assert run([*CLASS, ("d4", "Di")]) == 2 and cause in capsys.readouterr().err and everything() == before


def test_a_stored_folder_gives_the_same_papers_and_takes_a_newcomer():
    shutil.copytree(Path(__file__).with_name("sheets_format_1"), "out")
    before = sections(path := "papers/15_menus_quiz.html")
    own_lab()
    assert run([("a0", "Al New"), *CLASS], "--labs", "labs", lab="15") == 0
    after = sections(path)
    assert len(before) == 3 and "Al New" in after[3]
    assert [Printed(one).text for one in before] == [Printed(one).text for one in after[:3]]


def test_a_changed_quiz_does_not_replace_the_keys_of_printed_papers(capsys):
    own_lab()
    run(CLASS, "--labs", "labs", lab="15")
    before = everything()
    own_lab("edited", rewards="rng.choices(range(50), k=4)")
    assert run(CLASS, "--labs", "edited", lab="15") == 2 and everything() == before
    assert "Use a new folder" in capsys.readouterr().err


@pytest.mark.parametrize(("students", "cause"), [([CLASS[0]] * 2, "twice"), (CLASS, "1 to 2")])
def test_a_bad_roster_makes_no_folder(students, cause, capsys, monkeypatch):
    monkeypatch.setattr(quiz_class, "MAX_STUDENTS", 2)
    assert run(students) == 2 and cause in capsys.readouterr().err and not Path("out").exists()


def test_a_lab_needs_no_quiz(capsys):
    (own_lab().folder / "quiz.py").unlink()
    lab = master.find("15", Path("labs"))
    assert quiz.total(lab) == 0 and not list(proofs.quiz_faults(lab, 2))
    assert run(CLASS, "--labs", "labs", lab="15") == 2 and "has no quiz.py" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"answer": "4"}, "vary between papers"),
        ({"answer": "(sum(rewards) + 0.3) ** 0.5"}, "short decimals"),
        ({"answer": "running_total(rewards)[2] / 1000"}, "differ from those of its slips and mistakes"),
        ({"rewards": "random.choices(range(99), k=4)"}, "from `rng` alone"),
        ({"parameters": "rng, runing_total"}, "no exercise is called 'runing_total'"),
        ({"answer": "rewards[4]"}, "IndexError"),
    ],
)
def test_verify_names_what_is_wrong_with_a_quiz(changes, cause, monkeypatch):
    monkeypatch.setattr(quiz_drawing, "DRAWS", 100)
    assert not list(proofs.quiz_faults(own_lab(), 2))
    (fault,) = proofs.quiz_faults(own_lab("faulty", **changes), 2)
    assert cause in fault and "15_menus, quiz question third" in fault


def test_the_site_has_the_practice_version_with_its_answers_folded():
    lab = master.find("3")
    text = lab_pages.lab_page(pages.Page("labs/03_learning"))
    unfolded = re.sub(r"<details>.*?</details>", "", text)
    for one in quiz_drawing.practice(lab):
        key = quiz_pages.answered("", one)
        assert key in text and key not in unfolded
    assert unfolded.count('class="question"') == 4


def test_every_quiz_fits_one_sheet(lacking):
    """Letter paper is the test, since it is shorter than A4 and the text is as wide."""
    html = "".join(
        quiz_pages.papers_page(lab, [("a1", "Ann Lee", quiz_drawing.practice(lab))])
        for lab in master.all_labs()
    )
    try:
        with chromium() as browser:
            tab = browser.new_page()
            tab.set_content(html.replace("<section", '<section style="break-before: page"'))
            printed = tab.pdf(format="Letter")
    except DataError as error:
        lacking(str(error))
    assert len(PdfReader(io.BytesIO(printed)).pages) == len(master.all_labs())
