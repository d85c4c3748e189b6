"""Every public lab: its proofs, and its bundle as a student gets it."""

import ast
import io
import json
import re
import sys
import zipfile
from functools import reduce

import pytest
from clean_python import run, run_notebook
from solution_leaks import leaked_mistakes, leaks

from workbook.labs import Conclusion, master, proofs, release
from workbook.labs.files import zipped


def labs(*usual):
    """A lab's tests go to one worker, which draws its key once. If some are `usual`, the rest are swept."""
    cases = []
    for lab in master.all_labs():
        swept = [pytest.mark.sweep] * bool(usual and lab.name[:2] not in usual)
        cases.append(pytest.param(lab, id=lab.name, marks=[pytest.mark.xdist_group(lab.name), *swept]))
    return pytest.mark.parametrize("lab", cases)


LABS = labs()


def unzipped(lab, files, tmp_path):
    zipfile.ZipFile(io.BytesIO(zipped(lab.name, files))).extractall(tmp_path / "mý labs")
    return tmp_path / "mý labs" / lab.name


@LABS
def test_every_exercise_grades_as_it_should(lab):
    assert list(proofs.faults(lab, seeds=1)) == []


@LABS
def test_a_lab_has_its_shape(lab):
    assert 5 <= len(lab.exercises) + len(lab.parts) <= 9
    prose = "\n".join(text for kind, text in lab.cells if kind == "markdown")
    assert not re.search(r"\{\w+(:\w+)?\}`|^:::|```\{", prose, re.MULTILINE), (
        "MyST does not render in a notebook"
    )
    assert not re.search(r"^## .*points?\)$", (lab.folder / "master.md").read_text("utf-8"), re.MULTILINE)
    stated = [float(points) for points in re.findall(r"^## .*\(([\d.]+) points?\)$", prose, re.MULTILINE)]
    assert sorted(stated) == sorted(one.points for one in (*lab.exercises, *lab.parts) if one.points)
    notes = (lab.folder / "notes.md").read_text(encoding="utf-8")
    assert all(
        f"## {part}" in notes for part in ("Objectives", "Timed plan", "Misconceptions", "Sample answers")
    )


@labs("03", "08", "12", "14", "16")
def test_the_notebook_runs_from_its_zip_without_the_project(lab, tmp_path, student_python):
    name, total = f"{lab.name}.ipynb", sum(exercise.points > 0 for exercise in lab.exercises)
    blank, solved = release.bundle(lab), release.bundle(lab, solutions=True)
    assert solved == blank | {name: solved[name]}
    folder = unzipped(lab, blank, tmp_path)
    (tmp_path / name).write_bytes(solved[name])
    first, second, _ = run_notebook(student_python, folder / name, tmp_path / name).split("\f")
    assert f"0 of {total} exercises passed" in first
    assert f"{total} of {total} exercises passed" in second


def test_check_and_doctor_work_from_the_bundle(tmp_path, student_python):
    lab = master.find("1")
    folder = unzipped(lab, release.bundle(lab, solutions=True), tmp_path)
    (folder / f"{lab.name}.ipynb").rename(folder / "mÿ work.ipynb")
    done = run(student_python, folder, "-m", "workbook", "check", "mÿ work.ipynb")
    assert done.returncode == 0 and "18 of 18 points" in done.stdout, done.stderr
    assert "You are ready" in run(student_python, folder, "-m", "workbook", "doctor").stdout
    bare = run(sys.executable, folder, "-S", "-m", "workbook", "doctor")
    assert bare.returncode == 1 and "numpy is missing" in bare.stdout and "requirements.txt" in bare.stdout


def test_in_colab_the_first_cell_unpacks_the_zip(tmp_path, student_python):
    lab = master.find("1")
    (tmp_path / f"{lab.name}.zip").write_bytes(zipped(lab.name, release.bundle(lab)))
    done = run(student_python, tmp_path, "-c", lab.framed(lab.cells)[1][1] + "\ncheck()")
    assert "0 of 18 points" in done.stdout, done.stderr


@LABS
def test_a_bundle_holds_no_solution_and_no_mistake(lab):
    files = release.bundle(lab)
    assert not {"master.md", "exercises.py", "notes.md"} & {name.rpartition("/")[2] for name in files}
    assert not [name for name in files if "quiz" in name]
    texts = [content.decode(errors="replace") for content in files.values()]
    cells = json.loads(files[f"{lab.name}.ipynb"])["cells"]
    assert not leaks(lab, "\n".join([*texts, *("".join(cell["source"]) for cell in cells)]))
    if not all(isinstance(one, Conclusion) for one in lab.exercises):  # A finding is too short to search for.
        assert leaks(lab, "\n".join(text for _, text in lab.student_cells(solutions=True)))
    assert not leaked_mistakes(lab, "\n".join(texts))


@LABS
def test_every_mistake_would_be_found_in_a_key(lab):
    planted, hints = [(lab.folder / "exercises.py").read_text(encoding="utf-8")], []
    for exercise in lab.exercises:
        for hint, wrong in exercise.mistakes:
            hints.append(hint)
            if isinstance(wrong, list):
                planted.append(
                    reduce(lambda code, edit: code.replace(*edit), wrong, lab.sources[exercise.name])
                )
    assert leaked_mistakes(lab, json.dumps(planted, ensure_ascii=False)) == hints
    assert leaked_mistakes(lab, json.dumps([ast.unparse(ast.parse(code)) for code in planted])) == hints


def test_an_edit_would_be_found_as_a_pair():
    lab = master.find("3")
    hint, edits = next(one for one in lab.exercises[0].mistakes if isinstance(one[1], list))
    assert hint in leaked_mistakes(lab, json.dumps(edits))
