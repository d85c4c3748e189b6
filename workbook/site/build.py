"""`workbook build`: run the pages side by side into Jupyter Book's cache, then call Jupyter Book."""

import filecmp
import multiprocessing
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import yaml

from helpers import DataError

from ..labs.master import Lab
from ..paths import COURSE, write_files
from . import assets, downloads, execution
from .address import Address
from .lite.building import NO_RUNTIME
from .pages import wanted

MARK = ".built-by-workbook"
USUAL = ("_build", "html")


def build(out: Path, only: Sequence[str] = (), address: str | None = None, root: Path = COURSE) -> None:
    """Build the site into `out`. With `only`, other pages are left as bare titles, for a quick look."""
    out = out.resolve()
    usual = out.parts[-2:] == USUAL
    ours = (out / MARK).exists() or (usual and (out / ".buildinfo").exists())
    if out.exists() and (not out.is_dir() or (any(out.iterdir()) and not ours)):
        raise DataError(f"{out} holds other files. Give `--out` a new or empty folder.")
    # Jupyter Book writes to _build/html, with its caches beside that. Any other folder gets a copy.
    built = out if usual else out.with_name(f".{out.name}-cache").joinpath(*USUAL)
    config = yaml.safe_load((root / "_config.yml").read_text(encoding="utf-8"))
    config["html"]["baseurl"] = Address.of(root, address).url
    config["sphinx"]["config"]["workbook_only"] = list(only)
    pages = wanted(only, root)
    labs, zips = [Lab(root / page.name) for page in pages if page.is_lab], built.with_name(downloads.CACHE)
    lacking = [lab for lab in labs if not downloads.kept_zip(lab, zips).exists()]
    # Drawing a key takes over a process's folder and output, so it gets one of its own.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        bundles = [pool.submit(downloads.keep_zip, lab, zips) for lab in lacking]
        execution.fill(pages, built.with_name(execution.CACHE))
        for bundle in bundles:
            bundle.result()
    write_files({"config.yml": yaml.safe_dump(config).encode()}, built.parent)
    _jupyter_book(root, built.parent)
    if built != out:
        _copy(built, out)
    print(f"The book is in {out}. To read it and run its labs: workbook serve {shlex.quote(str(out))}")


def _jupyter_book(root: Path, work: Path) -> None:
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build", str(root)]
    command += ["--path-output", str(work.parent), "--config", str(work / "config.yml"), "-W", "--keep-going"]
    result = subprocess.run([*command, "-q"], capture_output=True, text=True, errors="replace", check=False)
    if result.returncode:
        # It warns only about pages that it reads, so a failed build must be read again in full.
        (work / ".doctrees/environment.pickle").unlink(missing_ok=True)
        warnings = execution.without_colours(result.stderr.split("Traceback (most")[0]).strip()
        raise DataError(f"The book did not build:\n{warnings or result.stderr}")
    for note in (assets.NO_NPM, NO_RUNTIME):
        if note in result.stdout:
            print(note)


def _copy(built: Path, out: Path) -> None:
    """Only what an earlier copy wrote may be removed, so a CNAME or a .git folder stays."""
    names = [file.relative_to(built).as_posix() for file in built.rglob("*") if file.is_file()]
    earlier = (out / MARK).read_text(encoding="utf-8").splitlines() if (out / MARK).exists() else []
    for file in [(out / name).resolve() for name in set(earlier) - set(names)]:
        if file.is_relative_to(out):
            file.unlink(missing_ok=True)
    write_files({MARK: "\n".join(names).encode()}, out)
    for name in names:  # The runtime is large, and seldom changes.
        if not (out / name).is_file() or not filecmp.cmp(built / name, out / name):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(built / name, out / name)
