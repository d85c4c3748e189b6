"""Running pages, side by side and at most once for the same code, library and data."""

import hashlib
import os
import re
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cache
from importlib import metadata
from pathlib import Path

import nbformat
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError
from nbformat import NotebookNode

import helpers
from helpers import DataError, datasets

from ..paths import PACKAGE
from .pages import Page, code_cells, with_outputs

# Pages run one to a core, and a progress bar must not end up in the book.
ENVIRONMENT = {"TQDM_DISABLE": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
CACHE = ".jupyter_cache"  # Where Jupyter Book keeps it, beside the site.
LIBRARIES = ("numpy", "scipy", "pandas", "matplotlib", "seaborn", "scikit-learn", "ipywidgets")


@cache
def surroundings() -> str:
    """A digest of everything but its own code that a page's outputs depend on."""
    found = {*Path(helpers.__file__).parent.rglob("*.*"), *datasets.BUNDLED.rglob("*.csv")}
    files = [file for file in found if file.is_file() and file.suffix not in (".pyc", ".md")]
    digest = hashlib.sha256(repr([metadata.version(name) for name in LIBRARIES]).encode())
    for file in sorted(files):
        digest.update(file.read_bytes())
    return digest.hexdigest()


@cache
def tooling(*without: str) -> str:
    """A digest of the surroundings and of `workbook`, less the folders that it is to be `without`."""
    found = sorted([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.html")])
    files = [file for file in found if file.relative_to(PACKAGE).parts[0] not in without]
    return hashlib.sha256(b"".join([surroundings().encode(), *map(Path.read_bytes, files)])).hexdigest()


def without_colours(text: str) -> str:
    """A terminal's output as plain text."""
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def execute(page: Page, notebook: NotebookNode | None = None) -> NotebookNode:
    """Run a page, or a `notebook` made from it, in an empty folder. An error or a warning stops the build."""
    notebook, started = notebook or page.notebook(), time.perf_counter()
    notebook.cells = code_cells(notebook)
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(notebook, timeout=300, record_timing=False, coalesce_streams=True)
        client.km = client.create_kernel_manager()
        # Whatever "python3" means to Jupyter here, pages run in this Python.
        client.km.kernel_spec.argv[0] = sys.executable  # type: ignore[union-attr]
        if os.name != "nt":  # A private socket, where a TCP port would be open to other users.
            client.km.transport, client.km.ip = "ipc", str(Path(folder, "kernel"))
        try:
            client.execute(cwd=folder, env=os.environ | ENVIRONMENT, cleanup_kc=True)
        except (CellExecutionError, CellTimeoutError) as error:
            raise DataError(f"{page.name} failed:\n{without_colours(str(error))}") from None
    for cell in notebook.cells:
        for output in cell.outputs:
            if output.get("name") == "stderr":
                raise DataError(f"{page.name} gave a warning:\n{output.text}\nin this cell:\n{cell.source}")
    print(f"Ran {page.name} in {time.perf_counter() - started:.0f} s", flush=True)
    return notebook


def cacheable(notebook: NotebookNode) -> NotebookNode:
    """A page's notebook as the cache must see it, which knows one by its code cells and their options.

    So captions are left out, and a hidden cell names the surroundings.
    """
    for cell in notebook.cells:
        cell.metadata = {key: value for key, value in cell.metadata.items() if key in ("tags", "quotes")}
    notebook.cells.append(
        nbformat.v4.new_code_cell(f"# {surroundings()}", metadata={"tags": ["remove-cell"]})
    )
    return notebook


def keep(page: Page, executed: NotebookNode, folder: Path) -> None:
    """Put a page's outputs into the cache in `folder`."""
    bundle = CacheBundleIn(cacheable(with_outputs(page, executed)), page.name)
    kept = get_cache(folder)
    kept.change_cache_limit(100)
    kept.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)


def fill(pages: Sequence[Page], folder: Path) -> None:
    """Run the pages that the cache in `folder` lacks, side by side."""
    kept = get_cache(folder)
    known = {record.hashkey for record in kept.list_cache_records()}
    runnable = [page for page in pages if page.has_code and not page.needs_downloads]
    lacking = [p for p in runnable if kept.create_hashed_notebook(cacheable(p.notebook()))[1] not in known]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = {pool.submit(execute, page): page for page in lacking}
        for run in as_completed(runs):
            if not run.exception():  # One page's failure must not lose the others' work.
                keep(runs[run], run.result(), folder)
    for run in runs:
        run.result()


def stored(page: Page) -> NotebookNode:
    """The outputs that a page should give; an empty notebook if none are stored."""
    return nbformat.read(page.stored, as_version=4) if page.stored.exists() else nbformat.v4.new_notebook()
