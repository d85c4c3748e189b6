"""`workbook release`: what students get."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers import DataError, datasets

from ..doctor import REQUIREMENTS
from ..paths import KEYS, write_files
from ..running.sandbox import copy_runtime
from . import keys
from .files import zipped
from .master import Lab
from .personal import People

README = """\
# {title}

1. Unzip this folder, and open a terminal in it. You need Python 3.11 or later.
2. `python -m pip install -r requirements.txt`
3. `python -m jupyterlab {name}.ipynb`, or open the folder in VS Code.

In Colab, open `{name}.ipynb` (File, Upload notebook), then upload `{name}.zip` in the Files pane.

If something does not work, run `python -m workbook doctor`. Before you hand in, save the notebook and run
`python -m workbook check {name}.ipynb`.
"""
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


def as_notebook(cells: Sequence[tuple[str, str]]) -> NotebookNode:
    """A plain notebook, the same bytes for the same cells."""
    made = [
        (new_code_cell if kind == "code" else new_markdown_cell)(text, id=f"cell-{number}")
        for number, (kind, text) in enumerate(cells)
    ]
    return new_notebook(cells=made, metadata=METADATA)


def bundle(lab: Lab, solutions: bool = False, people: People | None = None) -> dict[str, bytes]:
    """Every file of a lab's bundle, by its path in the lab's folder. `people` are one student's own."""
    return libraries(lab) | coursework(lab, solutions, people)


def libraries(lab: Lab) -> dict[str, bytes]:
    """The code and the data sets in a lab's bundle, which are the same for everyone."""
    code = "\n".join(text for _, text in lab.cells)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        copy_runtime(folder, [data for data in datasets.names() if data in code])
        return {
            f.relative_to(folder).as_posix(): f.read_bytes() for f in sorted(folder.rglob("*")) if f.is_file()
        }


def coursework(lab: Lab, solutions: bool = False, people: People | None = None) -> dict[str, bytes]:
    """The rest of the bundle."""
    key = keys.with_conclusions(lab, keys.public(lab), None) if people else keys.public(lab)
    texts = {
        f"{lab.name}.ipynb": nbformat.writes(
            as_notebook(lab.framed(lab.student_cells(solutions), people.tag if people else ""))
        ),
        f"workbook/{KEYS.name}/{lab.name}.json": json.dumps(key, separators=(",", ":")),
        "requirements.txt": "".join(f"{name}>={least}\n" for name, least in REQUIREMENTS.items())
        + "jupyterlab\n",
        "README.md": README.format(title=lab.title, name=lab.name),
    }
    return keys.files(lab, people) | {name: text.encode() for name, text in texts.items()}


def write_new(out: Path, files: Mapping[str, bytes]) -> None:
    """Write files under `out`, or nothing at all if one is there already with other content."""
    for name, content in files.items():
        if (out / name).exists() and (out / name).read_bytes() != content:
            raise DataError(
                f"{out / name} exists and differs. Nothing was written. Release into a new folder."
            )
    write_files(files, out)


def release(labs: Sequence[Lab], out: Path, solutions: bool = False) -> None:
    """Write each lab's folder, and the same as a zip."""
    files: dict[str, bytes] = {}
    for lab in labs:
        contents = bundle(lab, solutions)
        files |= {f"{lab.name}/{name}": content for name, content in contents.items()}
        files[f"{lab.name}{'_solutions' * solutions}.zip"] = zipped(lab.name, contents)
    write_new(out, files)
