"""`workbook slides`: a deck for each chapter, from the outputs that the build keeps."""

import copy
import json
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from jupyter_cache import get_cache
from nbformat import NotebookNode

from helpers.errors import DataError, check_count
from helpers.writing import write_whole

from ...grading.store import digest, edited
from ...paths import COURSE
from .. import execution, quotes
from ..pages import Page, code_cells, matching
from .deck import deck
from .outline import outline

MADE = ".made-by-workbook"


def slides(out: Path, only: Sequence[str], minutes: int, cache: Path, root: Path = COURSE) -> None:
    """Write the decks into `out`. Chapters that the `cache` lacks are run first."""
    check_count("--minutes", minutes, most=600)
    chapters = [page for page in matching(only, root) if page.is_chapter]
    if not chapters:
        raise DataError("No chapter has that in its name. Try its number, as in `--only 04_`.")
    out.mkdir(parents=True, exist_ok=True)
    execution.fill(chapters, cache)
    for page in chapters:
        content = deck(outline(page, finished(page, cache)), minutes)
        if (path := _save(out, page.stem, content)).stem != page.stem:
            print(f"{page.stem}.pptx was edited, and is kept. The new deck is {path.name}.")
    print(f"Wrote {len(chapters)} deck{'s' * (len(chapters) > 1)} to {out}")


def finished(page: Page, cache: Path) -> NotebookNode:
    """A chapter's notebook with its outputs, and with its numbers in its prose."""
    notebook = page.notebook()
    if page.has_code:
        _, kept = get_cache(cache).merge_match_into_notebook(execution.cacheable(copy.deepcopy(notebook)))
        for cell, done in zip(code_cells(notebook), code_cells(kept), strict=False):
            cell.outputs = done.outputs
        notebook.metadata = kept.metadata
    printed = [cell.outputs[0].text for cell in code_cells(notebook) if cell.metadata.get("quotes")]
    return quotes.filled(notebook, [value for text in printed for value in json.loads(text)])


def _save(out: Path, stem: str, content: bytes) -> Path:
    """Replace a deck only if it is just as a run wrote it. Otherwise take the first name that is free."""
    with (out / MADE).open("a+", encoding="utf-8") as made:
        made.write(digest(content) + "\n")
        made.seek(0)
        ours = made.read().split()
    names = (out / f"{stem}{f'.new-{number}' * bool(number)}.pptx" for number in count())
    write_whole(path := next(path for path in names if not edited(path, ours)), content)
    return path
