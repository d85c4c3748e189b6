"""Storing each page's outputs, for the tests to compare with. Run by `python make.py baselines`."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import nbformat

from helpers import DataError

from .execution import execute
from .pages import Page, matching


def store(page: Page) -> None:
    """Run a page and store its outputs. Pictures are kept only where the build needs them."""
    notebook = execute(page)
    notebook.metadata = {
        key: value
        for key, value in notebook.metadata.items()
        if key == "kernelspec" or (key == "widgets" and page.needs_downloads)
    }
    for cell in notebook.cells:
        cell.metadata = {}
        for output in cell.outputs:
            if "data" in output and not page.needs_downloads:
                output.data = {kind: value for kind, value in output.data.items() if kind.startswith("text/")}
    page.stored.parent.mkdir(parents=True, exist_ok=True)
    page.stored.write_text(
        nbformat.writes(nbformat.from_dict(notebook)) + "\n", encoding="utf-8", newline="\n"
    )


if __name__ == "__main__":
    try:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(store, [page for page in matching(sys.argv[1:]) if page.has_code]))
    except DataError as error:
        sys.exit(str(error))
