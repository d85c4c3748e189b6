"""`workbook build`: run the pages, lay them out as a Jupyter Book, and build it."""

import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import nbformat
import yaml

from helpers import DataError

from ..labs.master import find
from ..paths import COURSE
from . import assets, downloads, generated
from .address import Address
from .execution import finished
from .lab_pages import lab_page
from .pages import all_pages, matching, with_numbers

MARK = ".built-by-workbook"
Files = dict[str, bytes]


def build(out: Path, only: Sequence[str] = (), address: str | None = None, root: Path = COURSE) -> None:
    """Build the site into `out`. With `only`, other pages are left as bare titles, for a quick look."""
    out = out.resolve()
    if out.exists() and (not out.is_dir() or (any(out.iterdir()) and not (out / MARK).exists())):
        raise DataError(f"{out} holds other files. Give `--out` a new or empty folder.")
    work = out.with_name(f".{out.name}-cache")
    source, extras = _files(root, only, Address.of(root, address), work)
    _write(source, work / "source", stale=[f for f in (work / "source").rglob("*") if f.is_file()])
    assets.fetch(work / "scripts")
    built = _jupyter_book(work)
    site = {
        file.relative_to(built).as_posix(): file.read_bytes() for file in built.rglob("*") if file.is_file()
    }
    site |= extras | {".nojekyll": b""}
    # Only what an earlier build wrote may be removed, so a CNAME or a .git folder stays.
    earlier = (out / MARK).read_text(encoding="utf-8").splitlines() if (out / MARK).exists() else []
    _write(
        {MARK: "\n".join(site).encode()} | site,
        out,
        stale=[out / name for name in earlier if ".." not in name],
    )
    print(f"The book is at {(out / 'index.html').as_uri()}")


def _files(root: Path, only: Sequence[str], address: Address, work: Path) -> tuple[Files, Files]:
    """Every file that Jupyter Book reads, and the downloads that go beside its pages."""
    # The glossary and the bibliography are always built, since every chapter links to them.
    wanted = {*matching(only, root), *matching(["/glossary", "/bibliography"], root)}
    copied = [root / "_toc.yml", *(root / "book").rglob("*.bib")]
    source = {file.relative_to(root).as_posix(): file.read_bytes() for file in copied}
    config = yaml.safe_load((root / "_config.yml").read_text(encoding="utf-8"))
    config["html"]["baseurl"] = address.url
    source["_config.yml"] = yaml.safe_dump(config).encode()
    extras = {f"{downloads.FOLDER}/library.zip": downloads.library()} | (
        downloads.binder_files() if address.repository else {}
    )
    runnable = [page for page in all_pages(root) if page in wanted and page.has_code]
    for page, notebook in zip(runnable, map(with_numbers, finished(runnable, work / "outputs")), strict=True):
        file = f"{page.stem}.ipynb"
        extras[f"{downloads.FOLDER}/{file}"] = downloads.page_notebook(page, notebook, address)
        links = {"Download the notebook": file} | ({} if address.url else {"and its library": "library.zip"})
        notebook.cells[0].source = downloads.with_links(notebook.cells[0].source, page, links, file, address)
        source[f"{page.name}.ipynb"] = nbformat.writes(nbformat.from_dict(notebook)).encode()
    for page in [page for page in all_pages(root) if page not in runnable]:
        if page not in wanted:
            text = f"# {page.stem}\n"
        elif page.name.startswith("labs/"):
            lab = find(page.stem, root / "labs")
            extras |= downloads.lab_files(lab, address, work / "labs")
            links = {"Download the lab": f"{lab.name}.zip"}
            text = downloads.with_links(lab_page(lab), page, links, f"lab_{lab.name}.ipynb", address)
        else:
            text = generated.filled(page.text, root)
        source[f"{page.name}.md"] = text.encode()
    return source, extras


def _jupyter_book(work: Path) -> Path:
    """Run Jupyter Book with warnings as errors, and return the folder of its pages."""
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    command += [str(work / "source"), "--path-output", str(work), "--warningiserror", "--keep-going", "-q"]
    # Sphinx would leave the page of a removed source in place, and the other pages' menus as they were.
    contents, last = (work / "source/_toc.yml").read_bytes(), work / "_build/contents"
    if not last.exists() or last.read_bytes() != contents:
        shutil.rmtree(work / "_build", ignore_errors=True)
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode:
        # It warns only about pages that it reads, so a failed build must be read again in full.
        shutil.rmtree(work / "_build", ignore_errors=True)
        warnings = re.sub(r"\x1b\[[\d;]*m", "", result.stderr.split("Traceback (most")[0]).strip()
        raise DataError(f"The book did not build:\n{warnings or result.stderr}")
    last.write_bytes(contents)
    return work / "_build/html"


def _write(files: Mapping[str, bytes], folder: Path, stale: Sequence[Path]) -> None:
    """Write the files, and remove `stale` ones that are not among them. Unchanged files keep their dates."""
    for file in stale:
        if file.is_relative_to(folder) and file.relative_to(folder).as_posix() not in files:
            file.unlink(missing_ok=True)
    for name, content in files.items():
        file = folder / name
        if not file.exists() or file.read_bytes() != content:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
