"""Where the course's own files are."""

from collections.abc import Mapping
from pathlib import Path

PACKAGE = Path(__file__).parent
# An installed copy keeps the course inside the package; a checkout keeps it beside it.
COURSE = PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parent
# Only a student's bundle has this folder. It holds the lab's public cases and their outputs.
KEYS = PACKAGE / "keys"
# What a bundle, and the sandbox, get of this package. None of it knows any solution.
STUDENT_PARTS = ("__init__.py", "__main__.py", "cli.py", "doctor.py", "paths.py", "checking", "running")


def write_files(files: Mapping[str, bytes], folder: Path = Path()) -> None:
    """Write each file at its path under `folder`."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
