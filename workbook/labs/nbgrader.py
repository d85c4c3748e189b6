"""Source notebooks for courses that grade with nbgrader."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nbformat

from ..checking.notebooks import ANSWER_MARK
from ..checking.outcomes import Key
from . import keys
from .master import SOLUTION, Lab
from .release import as_notebook, bundle, write_new

TEST = """\
# {name}, {group} cases. The hidden test draws fresh ones too.
### BEGIN HIDDEN TESTS
from workbook.checking.checker import require
require({public!r}, globals())
require({secret!r}, globals())
### END HIDDEN TESTS"""


def _marks(name: str, *, solution: bool, points: float | None = None) -> dict[str, Any]:
    marks = {
        "schema_version": 3,
        "grade_id": name,
        "solution": solution,
        "locked": not solution,
        "task": False,
    }
    return marks | ({"grade": False} if points is None else {"grade": True, "points": points})


def _one_group(key: Key, number: int) -> str:
    """A key for one group. Without the mistakes, since one group cannot tell them apart."""
    return json.dumps(key | {"hints": [], "groups": [key["groups"][number] | {"mistakes": []}]})


def source(lab: Lab, seed: str) -> bytes:
    """The lab with nbgrader's marks, and a test cell for each group of cases."""
    cells: list[tuple[str, str]] = []
    marks = {}
    pairs = list(zip(keys.public(lab)["exercises"], keys.secret(lab, seed)["exercises"], strict=True))
    for kind, text in lab.framed(lab.cells):
        if kind == "code" and SOLUTION.search(text):
            marks[len(cells)] = _marks(f"answer-{len(cells)}", solution=True)
        elif text.startswith(ANSWER_MARK):
            marks[len(cells)] = _marks("written", solution=True, points=lab.written_points)
        cells.append((kind, text))
        for public, secret in [
            pair for pair in pairs if kind == "code" and f'check("{pair[0]["name"]}")' in text
        ]:
            pairs.remove((public, secret))
            for number, group in enumerate(public["groups"]):
                marks[len(cells)] = _marks(
                    f"{public['name']}-{number}", solution=False, points=group["points"]
                )
                hidden = {"public": _one_group(public, number), "secret": _one_group(secret, number)}
                cells.append(("code", TEST.format(name=public["name"], group=group["name"], **hidden)))
    notebook = as_notebook(cells)
    for number, mark in marks.items():
        notebook.cells[number].metadata["nbgrader"] = mark
    return str(nbformat.writes(notebook)).encode()


def release(labs: Sequence[Lab], out: Path, seed: str) -> None:
    """Write `source/NN_name/` for each lab, as nbgrader expects it in a course's folder."""
    files: dict[str, bytes] = {}
    for lab in labs:
        contents = bundle(lab) | {f"{lab.name}.ipynb": source(lab, seed)}
        files |= {f"source/{lab.name}/{name}": content for name, content in contents.items()}
    write_new(out, files)
