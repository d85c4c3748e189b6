"""The folder of results: its lock, its seed, its log, and the files that are kept in it."""

import hashlib
import re
import secrets
import sys
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from helpers import DataError
from helpers.writing import write_whole

from ..checking.verdicts import Verdict
from .intake import folded
from .log import FOLDER, Entry, Log


@dataclass
class Record:
    """A student's attempt that counts, and how it did.

    `aliases` are other ids that they handed in under, and `rival` is a copy that may be a later attempt.
    `written` is all their prose, which `answers` has part by part. `truth` is for the marker's eyes alone.
    """

    student: str
    name: str
    system: str
    status: str
    notes: list[str]
    file: str
    sha256: str
    verdicts: list[Verdict] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    written: str = ""
    aliases: list[str] = field(default_factory=list)
    rival: str = ""
    answers: list[str] = field(default_factory=list)
    truth: str = ""

    def answer(self, number: int) -> str:
        """The text for one of the parts that are marked by hand."""
        return [*(self.answers or [self.written])[number:], ""][0]

    @property
    def keys(self) -> list[str]:
        """What the log knows this student by."""
        return [folded(student) for student in (self.student, *self.aliases)]


def digest(content: bytes) -> str:
    """The SHA-256 of some bytes."""
    return hashlib.sha256(content).hexdigest()


def edited(path: Path, written: Container[str]) -> bool:
    """Whether a file is there, and has none of the digests of what was `written`."""
    return path.exists() and digest(path.read_bytes()) not in written


def file_name(student: str, key: str = "") -> str:
    """A name for a student's files that is safe on every system, and that no other student has."""
    safe = re.sub(r"[^\w-]+", "_", student)[:40]
    plain = re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", student) and not re.fullmatch(
        r"con|prn|aux|nul|(com|lpt)\d", student
    )
    return student if plain else f"{safe}.{digest((key or folded(student)).encode())[:8]}"


def write(path: Path, content: bytes | str, precious: bool = False) -> None:
    """`write_whole`, with any folders that it needs, unless the file holds this already."""
    content = content.encode(errors="replace") if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content, precious)


def kept_seed(folder: Path, given: str | None) -> str:
    """The folder's secret seed. It is made, or taken from `given`, on first use."""
    path = folder / "seed.txt"
    if given is not None and not given.strip():
        raise DataError("The seed is empty.")
    if not path.exists():
        write(path, (given or secrets.token_hex(16)).strip() + "\n", precious=True)
    seed = path.read_text(encoding="utf-8-sig").strip()
    if not seed or (given is not None and given.strip() != seed):
        raise DataError(f"{path} {'holds another seed' if seed else 'is empty'}. Use a new folder.")
    return seed


@dataclass(frozen=True)
class Store:
    """One lab's results in one folder."""

    folder: Path
    log: Log
    sheets_read: set[bytes] = field(default_factory=set)

    def seed(self, given: str | None) -> str:
        """The seed that this folder's grades and issued people come from."""
        path, known = self.folder / "seed.txt", self.log.get(FOLDER, "seed")
        offered = path.read_text(encoding="utf-8-sig") if path.exists() else given or ""
        if known and known != digest(offered.strip().encode()):
            raise DataError(f"{path} is missing or was changed. Restore it: every grade here depends on it.")
        seed = kept_seed(self.folder, given)
        self.log.put(FOLDER, "seed", digest(seed.encode()))
        return seed

    def copy_of(self, student: str, sha256: str) -> Path:
        """Where a file that was handed in is kept."""
        name = file_name(student, folded(student).casefold())
        return self.folder / "graded" / f"{name}.{sha256[:12]}.ipynb"

    def wrote(self, name: str, content: bytes) -> bool:
        """Whether a file is just as some run wrote it."""
        return _written(name, digest(content)).id in self.log.by_id

    def will_write(self, name: str, sha256: str) -> None:
        """Note a file's digest, so that `wrote` knows it."""
        self.log.add([_written(name, sha256)])

    def publish(self, name: str, content: bytes | str) -> str | None:
        """Write a derived file. If someone edited the last one, keep theirs too and return its new name."""
        path, kept = self.folder / name, None
        new = content.encode(errors="replace") if isinstance(content, str) else content
        self.will_write(name, digest(new))
        if path.exists() and not self.wrote(name, old := path.read_bytes()):
            kept = path.replace(path.with_name(f"{path.stem}.edited-{digest(old)[:6]}{path.suffix}")).name
        write(path, new)
        return kept


def _written(name: str, sha256: str) -> Entry:
    return Entry(FOLDER, f"wrote {name}", sha256)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Have a folder to oneself. The system frees the lock however the run ends."""
    (folder / "records").mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "records" / ".lock")
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        print(f"Another run is using {folder}. Waiting for it to finish.", file=sys.stderr)
        held = lock.acquire()
    with held:
        yield
