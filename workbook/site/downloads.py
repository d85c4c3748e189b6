"""What readers download: each page as a plain notebook, the library that it needs, and the labs."""

import hashlib
import tempfile
from pathlib import Path
from textwrap import indent

import nbformat
from nbformat import NotebookNode

from helpers.writing import write_whole

from ..doctor import REQUIREMENTS
from ..labs.master import Lab
from ..labs.release import as_notebook, bundle, zipped
from ..paths import PACKAGE
from ..running.sandbox import copy_runtime
from .address import Address
from .execution import surroundings
from .pages import Page
from .plain import plain_markdown

FOLDER = "notebooks"
LIBRARIES = "".join(f"{name}>={least}\n" for name, least in REQUIREMENTS.items()) + "mlxtend>=0.23.4\n"
FETCH = """\
import ssl
import urllib.request

import certifi

_trust = ssl.create_default_context()
_trust.load_verify_locations(certifi.where())  # Python for macOS comes with no certificates.
with urllib.request.urlopen("{url}/notebooks/{name}.zip", context=_trust) as _reply:
    Path("{name}.zip").write_bytes(_reply.read())"""
ASK = """raise FileNotFoundError("Put library.zip, from the book's page, beside this notebook.")"""
SETUP = """\
# Run this cell first. It finds the book's library, or unpacks it.
import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

if not importlib.util.find_spec("helpers"):
    # Safari unzips what it downloads, and Windows unzips into a second folder.
    folder = Path("library/library" if Path("library/library").is_dir() else "library")
    if not (folder / "helpers").is_dir() and not Path("library.zip").exists():
{get}
    if Path("library.zip").exists():
        shutil.unpack_archive("library.zip", folder.parent)
    sys.path.insert(0, str(folder.resolve()))
    if "google.colab" in sys.modules:
        subprocess.run([sys.executable, "-m", "pip", "install", "-qr", folder / "requirements.txt"])"""


def _written(cells: list[tuple[str, str]]) -> bytes:
    return str(nbformat.writes(as_notebook(cells))).encode()


def page_notebook(page: Page, finished: NotebookNode, address: Address) -> bytes:
    """A page as a notebook with no outputs, which sets itself up."""
    cells = []
    for cell in finished.cells:
        prose = cell.cell_type == "markdown"
        cells.append((cell.cell_type, plain_markdown(cell.source, page, address) if prose else cell.source))
        if caption := cell.metadata.get("caption"):
            cells.append(("markdown", f"*{caption.strip()}*"))
    get = (FETCH if address.url else ASK).format(name="library", url=address.url)
    return _written([cells[0], ("code", SETUP.format(get=indent(get, " " * 8))), *cells[1:]])


def library() -> bytes:
    """`helpers` with its data and requirements, as a zip."""
    with tempfile.TemporaryDirectory() as name:
        copy_runtime(folder := Path(name))
        found = sorted(file for file in (folder / "helpers").rglob("*") if file.is_file())
        files = {file.relative_to(folder).as_posix(): file.read_bytes() for file in found}
    return zipped("library", files | {"requirements.txt": f"{LIBRARIES}jupyterlab\n".encode()})


def lab_files(lab: Lab, address: Address, cache: Path) -> dict[str, bytes]:
    """A lab's zip; and, where the site has an address, a notebook that fetches it."""
    digest = hashlib.sha256((surroundings() + lab.version).encode())
    for file in sorted(PACKAGE.glob("*/*.py")) + sorted(PACKAGE.glob("*.py")):
        digest.update(file.read_bytes() if file.parent.name != "site" else b"")
    kept = cache / f"{lab.name}.{digest.hexdigest()[:20]}.zip"
    if not kept.exists():
        content = zipped(lab.name, bundle(lab))
        cache.mkdir(parents=True, exist_ok=True)
        for old in cache.glob(f"{lab.name}.*"):
            old.unlink()
        write_whole(kept, content)
    files = {f"{FOLDER}/{lab.name}.zip": kept.read_bytes()}
    if address.url:
        first, *rest = lab.framed(lab.student_cells())
        fetch = "# This fetches the lab's files.\nfrom pathlib import Path\n\n"
        fetch += f'if not Path("helpers").is_dir() and not Path("{lab.name}.zip").exists():\n'
        fetch += indent(FETCH.format(name=lab.name, url=address.url), "    ")
        files[f"{FOLDER}/lab_{lab.name}.ipynb"] = _written([first, ("code", fetch), *rest])
    return files


def shared_files(address: Address) -> dict[str, bytes]:
    """The library, and what GitHub Pages and Binder read."""
    binder = {"binder/requirements.txt": LIBRARIES.encode(), "binder/runtime.txt": b"python-3.12\n"}
    return {f"{FOLDER}/library.zip": library(), ".nojekyll": b""} | (binder if address.repository else {})


def with_links(text: str, page: Page, address: Address) -> str:
    """A chapter's or a lab's text with a row of links under its title."""
    if page.is_lab:
        launch, downloads = f"lab_{page.stem}.ipynb", {"Download the lab": f"{page.stem}.zip"}
    else:
        launch = f"{page.stem}.ipynb"
        downloads = {"Download the notebook": launch} | (
            {} if address.url else {"and its library": "library.zip"}
        )
    up = "../" * page.name.count("/")
    links = [f'<a href="{up}{FOLDER}/{file}" download>{label}</a>' for label, file in downloads.items()]
    links += [
        f'<a href="{url}">{label}</a>' for label, url in address.launchers(f"{FOLDER}/{launch}").items()
    ]
    title, _, rest = text.lstrip().partition("\n")
    return f'{title}\n\n<p class="downloads">{" ".join(links)}</p>\n{rest}'
