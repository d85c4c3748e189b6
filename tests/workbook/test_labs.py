"""Every public lab: its proofs, and its bundle as a student gets it."""

import ast
import io
import json
import re
import sys
import zipfile

import pytest
from clean_python import run, run_notebook
from solution_leaks import leaks, squeezed

from workbook.labs import master, proofs, release

LABS = pytest.mark.parametrize("lab", master.all_labs(), ids=lambda lab: lab.name)


def unzipped(lab, tmp_path, solutions=False):
    zipfile.ZipFile(io.BytesIO(release.zipped(lab.name, release.bundle(lab, solutions)))).extractall(
        tmp_path / "mý labs"
    )
    return tmp_path / "mý labs" / lab.name


@LABS
def test_every_exercise_grades_as_it_should(lab):
    assert list(proofs.faults(lab, seeds=1)) == []


@LABS
def test_a_lab_has_its_shape(lab):
    assert 5 <= len(lab.exercises) <= 7
    prose = "\n".join(text for kind, text in lab.cells if kind == "markdown")
    assert not re.search(r"\{\w+(:\w+)?\}`|^:::|```\{", prose, re.MULTILINE), (
        "MyST does not render in a notebook"
    )
    assert not re.search(r"^## .*points?\)$", (lab.folder / "master.md").read_text("utf-8"), re.MULTILINE)
    stated = [float(points) for points in re.findall(r"^## .*\(([\d.]+) points?\)$", prose, re.MULTILINE)]
    assert stated == [*(exercise.points for exercise in lab.exercises), lab.written_points]
    notes = (lab.folder / "notes.md").read_text(encoding="utf-8")
    assert all(
        f"## {part}" in notes for part in ("Objectives", "Timed plan", "Misconceptions", "Sample answers")
    )


@LABS
@pytest.mark.parametrize("solved", [False, True], ids=["blank", "solved"])
def test_the_notebook_runs_from_its_zip_without_the_project(lab, solved, tmp_path, student_python):
    last = run_notebook(student_python, unzipped(lab, tmp_path, solved) / f"{lab.name}.ipynb")
    assert f"{len(lab.exercises) * solved} of {len(lab.exercises)} exercises passed" in last


def test_check_and_doctor_work_from_the_bundle(tmp_path, student_python):
    lab = master.find("1")
    folder = unzipped(lab, tmp_path, solutions=True)
    (folder / f"{lab.name}.ipynb").rename(folder / "mÿ work.ipynb")
    done = run(student_python, folder, "-m", "workbook", "check", "mÿ work.ipynb")
    assert done.returncode == 0 and "18 of 18 points" in done.stdout, done.stderr
    assert "You are ready" in run(student_python, folder, "-m", "workbook", "doctor").stdout
    bare = run(sys.executable, folder, "-S", "-m", "workbook", "doctor")
    assert bare.returncode == 1 and "numpy is missing" in bare.stdout and "requirements.txt" in bare.stdout


def test_in_colab_the_first_cell_unpacks_the_zip(tmp_path, student_python):
    lab = master.find("1")
    (tmp_path / f"{lab.name}.zip").write_bytes(release.zipped(lab.name, release.bundle(lab)))
    done = run(student_python, tmp_path, "-c", lab.framed(lab.cells)[1][1] + "\ncheck()")
    assert "0 of 18 points" in done.stdout, done.stderr


@LABS
def test_a_bundle_holds_no_solution_and_no_mistake(lab):
    files = release.bundle(lab)
    assert not {"master.md", "exercises.py", "notes.md"} & {name.rpartition("/")[2] for name in files}
    texts = [content.decode(errors="replace") for content in files.values()]
    cells = json.loads(files[f"{lab.name}.ipynb"])["cells"]
    assert not leaks(lab, "\n".join([*texts, *("".join(cell["source"]) for cell in cells)]))
    assert leaks(lab, "\n".join(text for _, text in lab.student_cells(solutions=True)))
    source = (lab.folder / "exercises.py").read_text(encoding="utf-8")
    everything = squeezed("".join(texts))
    for node in ast.parse(source).body:
        if (
            ".mistake(" in "".join(map(ast.unparse, getattr(node, "decorator_list", [])))
            and len(node.body) > 1
        ):
            assert (
                squeezed("".join(ast.get_source_segment(source, line) for line in node.body))
                not in everything
            )
