"""Reading a saved notebook by its content alone, since editors and students lose the metadata."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from helpers import DataError

from . import scripts

MAX_BYTES = 50_000_000
MAX_CODE = 1_000_000
MAX_ANSWER = 20_000
OWN_DATA = "my_data"
ANSWER_MARK = "**Your answer:**"
ANSWER_STUB = "*Double-click here, and write your answer in place of this line.*"
MARKED = re.compile(r"^[ \t*_#]{0,20}your answer[*_]{0,3}:[*_]{0,3} *", re.IGNORECASE | re.MULTILINE)
SETUP = re.compile(r"""Checker\(\s*["']([\w-]{1,80})["'](?:\s*,\s*version\s*=\s*["'](\w{0,40})["'])?""")


@dataclass(frozen=True)
class Notebook:
    """A notebook's cells, each as (kind, text)."""

    cells: list[tuple[str, str]]

    @property
    def code(self) -> list[str]:
        """The text of each code cell."""
        return [text for kind, text in self.cells if kind == "code"]

    @property
    def declared(self) -> tuple[str, str]:
        """The lab and the version that the first cell names, or empty strings."""
        found = SETUP.search("\n".join(self.code))
        return (found[1], found[2] or "") if found else ("", "")

    @property
    def people(self) -> str:
        """The tag of the simulated people that this notebook was issued with, if it has its own."""
        found = re.search(r"""Checker\([^()]{0,200}people\s*=\s*["'](\w{1,40})""", "\n".join(self.code))
        return found[1] if found else ""

    @property
    def defined(self) -> set[str]:
        """The names that the code seems to define."""
        pattern = r"^(?:(?:def|class)[ \t]+(\w+)|(\w+)[ \t]*=(?!=))"
        return {a or b for a, b in re.findall(pattern, "\n".join(self.code), re.MULTILINE)}

    def written_answer(self, given: list[str]) -> str:
        """The student's prose from "Your answer:" on, or else from the question. It must begin right there.

        `given` is the lab's own prose. It is known a paragraph at a time, since exports join cells.
        """
        theirs = [_plain(part) for text in given for part in text.split("\n\n") if part.strip()]
        at = theirs.index(ANSWER_MARK)
        question, later = theirs[at - 1], set(theirs[at + 1 :]) - {*theirs[:at], ANSWER_STUB}
        known = {*theirs, "YOUR ANSWER HERE"}  # The last is nbgrader's.
        prose = [text[:MAX_CODE].strip() for kind, text in self.cells if kind != "code"]
        parts = [part for text in prose for part in text.split("\n\n")]

        def own(below: Iterable[str]) -> str:
            kept = [
                MARKED.sub("", part).replace(ANSWER_STUB, "") for part in below if _plain(part) not in known
            ]
            return "\n\n".join(part for part in kept if part.strip()).strip()[:MAX_ANSWER]

        marks = [i for i, part in enumerate(parts) if MARKED.search(part)]
        asked = [i for i, part in enumerate(parts) if _plain(part) == question][:1]
        starts = ([i for i in marks if asked and i > asked[0]] or marks)[:1] + asked
        # With neither left, it can only be below the last of the lab's text that comes before them.
        earlier = [i for i, part in enumerate(parts) if _plain(part) in theirs[:at]]
        for start in starts or earlier[-1:] or [0]:
            if own(takewhile(lambda part: _plain(part) not in later, parts[start:])):
                return own(parts[start:])
        return ""


def _plain(text: str) -> str:
    return " ".join(text.split())


def read(content: bytes) -> Notebook:
    """A notebook, from the bytes of an .ipynb file or of its export as Python."""
    if len(content) > MAX_BYTES:
        raise DataError(
            f"the file is larger than {MAX_BYTES // 10**6} MB; clear its outputs and save it again"
        )
    if not content.strip():
        raise DataError("the file is empty")
    try:
        if len(content) <= MAX_CODE and scripts.is_script(text := content.decode("utf-8-sig", "replace")):
            cells = scripts.cells(text)
        else:
            cells = [(str(cell["cell_type"]), _text(cell["source"])) for cell in json.loads(content)["cells"]]
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise DataError("the file is damaged, or is not a Jupyter notebook") from error
    notebook = Notebook(cells)
    if len(cells) > 5000 or sum(map(len, notebook.code)) > MAX_CODE:
        raise DataError(f"the notebook has more than 5,000 cells or {MAX_CODE:,} characters of code")
    return notebook


def _text(source: Any) -> str:
    # JSON can hold half of a character, which no file could be written with.
    return "".join(source).encode(errors="replace").decode()
