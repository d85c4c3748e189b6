"""The files that a lab gives its students beside their notebook."""

from pathlib import Path

from helpers.errors import DataError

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
