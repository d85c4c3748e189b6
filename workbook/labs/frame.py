"""The cells that open and close every lab's notebook."""

SETUP = """\
# Run this cell first. It loads the checker.
import os
import shutil
import sys
from pathlib import Path

if not Path("helpers").is_dir() and Path("{name}.zip").exists():  # In Colab, upload the zip.
    shutil.unpack_archive("{name}.zip", "bundle")
# Safari unzips what it downloads, and Windows unzips into a second folder.
for _folder in ("bundle/{name}", "{name}", "{name}/{name}"):
    if not Path("helpers").is_dir() and Path(_folder, "helpers").is_dir():
        os.chdir(_folder)
        sys.path.insert(0, os.getcwd())
        if "google.colab" in sys.modules:
            os.system(f"{{sys.executable}} -m pip install -qr requirements.txt")

from workbook.checking.checker import Checker

check = Checker("{name}", version="{version}"{people})"""

CLOSING = """\
## Before you hand in

Run the next cell to see where you stand. Then save this notebook and hand in the `.ipynb` file alone.
To see what the grader will see, run `python -m workbook check {name}.ipynb` in a terminal, in this folder."""


def framed(cells: list[tuple[str, str]], name: str, version: str, people: str) -> list[tuple[str, str]]:
    """The `cells` with the cell that loads the checker, and the closing check."""
    tag = f', people="{people}"' if people else ""
    setup = ("code", SETUP.format(name=name, version=version, people=tag))
    return [cells[0], setup, *cells[1:], ("markdown", CLOSING.format(name=name)), ("code", "check()")]
