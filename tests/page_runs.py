"""Each page runs once in a test run. That one run checks its claims, is compared, and feeds the site."""

import json
from pathlib import Path

import claims
import nbformat
from filelock import FileLock, Timeout

from workbook.site import execution, pages

JUDGE = """\
__import__("sys").path.insert(0, {folder!r})
print("\\n" + __import__("json").dumps(__import__("claims").verdicts_at({page!r}, {cell!r}, globals())))"""


def _run(page):
    notebook = page.notebook()
    judged = {cell.id for cell, own in claims.placed(page) if own}
    cells = []
    for cell in notebook.cells:
        code = JUDGE.format(folder=str(Path(__file__).parent), page=page.name, cell=cell.id)
        cells += [cell, *[nbformat.v4.new_code_cell(code, metadata={"judge": True})] * (cell.id in judged)]
    notebook.cells = cells
    notebook = execution.execute(page, notebook)
    judges = [cell for cell in notebook.cells if cell.metadata.get("judge")]
    printed = ["".join(output.get("text", "") for output in cell.outputs) for cell in judges]
    notebook.metadata["claims"] = [pair for text in printed for pair in json.loads(text.splitlines()[-1])]
    notebook.cells = [cell for cell in notebook.cells if not cell.metadata.get("judge")]
    return notebook


def executed(page, shared, wait=True):
    """A page's code cells with their outputs. `metadata.claims` holds each claim's words and verdict."""
    file = shared / f"{page.stem}.ipynb"
    try:
        with FileLock(file.with_suffix(".lock"), timeout=-1 if wait else 0):
            if not file.exists():
                nbformat.write(nbformat.from_dict(_run(page)), file)
    except Timeout:
        return None
    return nbformat.read(file, as_version=4)


def fill_cache(shared, folder):
    """Run what no worker has yet, and hand every run to the build's cache."""
    runnable = [page for page in pages.all_pages() if page.has_code and not page.needs_downloads]
    for page in runnable:
        executed(page, shared, wait=False)
    with FileLock(shared / "cache.lock"):
        for page in runnable if not (shared / "cache.filled").exists() else []:
            execution.keep(page, executed(page, shared), folder)
        (shared / "cache.filled").touch()
