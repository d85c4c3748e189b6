"""The files that a lab gives its students beside their notebook, and the zips that carry files."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from helpers.errors import DataError

from ..checking.notebooks import OWN_DATA

FILES = "files"
MAX_FILES, MAX_FILE_BYTES = 500, 20_000_000


def shipped(lab: Path) -> dict[str, bytes]:
    """Each file's content, by its path from the lab's folder. Hidden files stay behind."""
    found = {path.relative_to(lab).as_posix(): path for path in (lab / FILES).rglob("*")}
    found = {name: found[name] for name in sorted(found) if found[name].is_file() and "/." not in name}
    if len(found) > MAX_FILES or sum(path.stat().st_size for path in found.values()) > MAX_FILE_BYTES:
        raise DataError(
            f"{lab.name}/{FILES} is too large: the limit is {MAX_FILES} files "
            f"and {MAX_FILE_BYTES // 10**6} MB in all."
        )
    return {name: path.read_bytes() for name, path in found.items()}


def zipped(folder: str, files: Mapping[str, bytes], onto: bytes = b"") -> bytes:
    """A zip of these files, inside the `folder` if it has a name. The same files give the same bytes.

    They come after those of the zip `onto`, which are not packed again.
    """
    buffer = io.BytesIO(onto)
    with zipfile.ZipFile(buffer, "a") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(f"{folder}/{name}" if folder else name)
            member.external_attr = (0o100755 if content.startswith(b"#!/") else 0o100644) << 16
            # How well a student's own data packs would tell something about its truth.
            own = name.startswith(f"{OWN_DATA}/")
            archive.writestr(member, content, zipfile.ZIP_STORED if own else zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
