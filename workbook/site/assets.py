"""The scripts for maths and sliders, fetched with npm so that the site asks no other host for them."""

import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from helpers import DataError

# Each package's folder on the site, its pinned version, and the files that the site needs.
PACKAGES = {
    "mathjax": ("mathjax@3.2.2", ("es5/tex-chtml-full.js", "es5/output/chtml/fonts/", "LICENSE")),
    "widgets": ("@jupyter-widgets/html-manager@1.0.15", ("dist/embed.js", "LICENSE")),
}
NO_NPM = "npm was not found, so pages will load their maths and sliders from a public CDN."


def unpack(package: str, wanted: tuple[str, ...], folder: Path) -> None:
    """Put the `wanted` files of an npm package into `folder`. None of its code is run."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        command = [str(shutil.which("npm")), "pack", "--silent", "--prefer-offline", package]
        result = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
        if result.returncode:
            raise DataError(f"npm could not fetch {package}. Check your connection.\n{result.stderr}")
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
            prefixes = tuple(f"package/{name}" for name in wanted)
            for member in archive:
                usable = (
                    member.isfile() and ".." not in member.name and not member.name.endswith((".map", ".ts"))
                )
                if usable and member.name.startswith(prefixes) and (content := archive.extractfile(member)):
                    (file := Path(scratch, member.name)).parent.mkdir(parents=True, exist_ok=True)
                    file.write_bytes(content.read())
        (Path(scratch) / "package").rename(folder)


def fetch(folder: Path) -> None:
    """Fill `folder` with the scripts that it lacks, if npm is installed."""
    lacking = [name for name in PACKAGES if not (folder / name).is_dir()]
    if lacking and not shutil.which("npm"):
        print(NO_NPM)
        return
    for name in lacking:
        unpack(*PACKAGES[name], folder / name)
