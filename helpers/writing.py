"""Writing a file whole or not at all."""

import os
import secrets
from pathlib import Path


def write_whole(path: Path, content: bytes, precious: bool = False) -> None:
    """Put `content` at `path` in one step. A `precious` file is private, and safe from a power cut."""
    part = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        part.touch(0o600 if precious else 0o666)
        with part.open("wb") as file:
            file.write(content)
            if precious:
                file.flush()
                os.fsync(file.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)
