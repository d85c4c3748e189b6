"""Finding each student's files in a folder or a zip. Nothing is ever unpacked onto the disk."""

import io
import os
import re
import time
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath

from helpers import DataError

from ..checking.notebooks import MAX_BYTES

MAX_FILES, MAX_TOTAL = 100_000, 8_000_000_000
MAX_ATTEMPTS = 20
CANVAS = re.compile(
    r"(?:(?P<name>\w*?)_)??(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]{5}|[0-9]+)_"
    r"(?:(?P<attachment>[0-9]{1,30})_.+|(?:text|link)\.html)"
)
MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>[0-9]+)_assignsubmission_[a-z]+(?:_.*)?")
# What students hand in by mistake. A roster or a README beside the notebooks is no submission.
HANDED_IN = {".ipynb", ".zip", ".py", ".pdf", ".html", ".docx", ".json", ".rar", ".7z"}


@dataclass(frozen=True)
class File:
    """A file that was handed in. It was `saved` by that time, and a larger `rank` is a later attempt."""

    name: str
    rank: tuple[float, ...]
    read: Callable[[], bytes]
    saved: float = 0


@dataclass
class Submission:
    """One student's files. `system` is "canvas", "moodle" or "plain"."""

    student: str
    name: str
    system: str
    late: bool = False
    files: list[File] = field(default_factory=list)


def folded(text: str) -> str:
    """Text as it is compared: without letter case, outer spaces or ways of spelling an accent."""
    return unicodedata.normalize("NFC", text).strip().casefold()


@contextmanager
def submissions(source: Path, ignore: list[Path]) -> Iterator[list[Submission]]:
    """Each student's submission. Their files can be read until the block ends."""
    if source.is_dir():
        yield _by_student(list(_folder_files(source, {path.resolve() for path in ignore})), source)
    elif source.suffix.lower() == ".ipynb":
        yield _by_student([_on_disk(source, source.parent)], source)
    else:
        with _open_zip(source, source.name) as archive:
            # A zip's own times have no time zone, so they can lie after the moment that it was saved.
            files, saved = _zip_files(archive, source.name, MAX_TOTAL), source.stat().st_mtime
            yield _by_student([replace(file, saved=min(file.saved, saved)) for file in files], source)


def _hidden(name: str) -> bool:
    return any(part == "__MACOSX" or (part.startswith(".") and part.strip(".")) for part in name.split("/"))


def _printable(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _on_disk(path: Path, root: Path) -> File:
    def read() -> bytes:
        if (path.is_symlink() and not path.resolve().is_relative_to(root.resolve())) or not path.is_file():
            raise DataError("it is a link to somewhere else, or not an ordinary file")
        try:
            with path.open("rb") as file:
                return file.read(MAX_BYTES + 1)
        except OSError as error:
            raise DataError(f"it cannot be read ({error.strerror})") from error

    saved = path.lstat().st_mtime
    return File(_printable(path.relative_to(root).as_posix()), (saved,), read, saved)


def _folder_files(root: Path, ignore: set[Path]) -> Iterator[File]:
    count = 0
    for folder, inner, names in os.walk(root):
        inner[:] = [
            name for name in inner if not _hidden(name) and Path(folder, name).resolve() not in ignore
        ]
        if (count := count + len(names)) > MAX_FILES:
            raise DataError(f"{root} holds more than {MAX_FILES:,} files. Is it the right folder?")
        paths = [Path(folder, name) for name in names if not _hidden(name)]
        yield from (_on_disk(path, root) for path in paths if path.absolute() not in ignore)


def _open_zip(source: Path | io.BytesIO, name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise DataError(f"{name} is damaged, or is not a zip") from error


def _zip_files(archive: zipfile.ZipFile, name: str, most: int) -> list[File]:
    members = archive.infolist()
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > most:
        raise DataError(
            f"{name} is too large: the limit is {MAX_FILES:,} files and {most / 1e9:g} GB unpacked"
        )

    def read(member: zipfile.ZipInfo) -> bytes:
        # These two kinds cannot be unpacked a piece at a time, so their size cannot be limited.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DataError("it is packed in an unusual way; zip it with the usual settings")
        try:
            with archive.open(member) as file:
                return file.read(MAX_BYTES + 1)
        except Exception as error:  # Damage and passwords fail in zipfile and zlib in many ways.
            raise DataError("it is damaged, or locked with a password") from error

    named = [(_printable(member.filename.replace("\\", "/")), member) for member in members]
    return [
        File(n, m.date_time, partial(read, m), time.mktime((*m.date_time, 0, 0, -1)))
        for n, m in named
        if n[-1:] not in "/" and not _hidden(n)
    ]


def notebooks_in(file: File) -> list[File]:
    """The file itself or, if it is a zip, the notebooks in it."""
    if not file.name.lower().endswith(".zip"):
        return [file]
    if len(content := file.read()) > MAX_BYTES:
        raise DataError(f"it is larger than {MAX_BYTES // 10**6} MB")
    inside = _zip_files(_open_zip(io.BytesIO(content), "it"), "it", 20 * MAX_BYTES)
    found = [
        File(f"{file.name}/{f.name}", file.rank + f.rank, f.read, file.saved)
        for f in inside
        if is_notebook(f.name)
    ]
    if not found:
        raise DataError("the zip holds no notebook")
    return sorted(found, key=lambda one: one.rank, reverse=True)[:MAX_ATTEMPTS]


def is_notebook(name: str) -> bool:
    """Whether a file's name is a notebook's. Some browsers add .txt or .json."""
    return bool(re.search(r"\.ipynb(\.txt|\.json)?$", name, re.IGNORECASE))


def _by_student(files: list[File], source: Path) -> list[Submission]:
    paths = [[part for part in file.name.split("/") if part.strip(".")] or ["unnamed"] for file in files]
    wanted = [
        is_notebook(file.name) or PurePosixPath(file.name).suffix.lower() in HANDED_IN for file in files
    ]
    # Leave out folders that wrap everything, unless they are one student's in Moodle.
    while any(wanted):
        inner = [path for path, keep in zip(paths, wanted, strict=True) if keep]
        if any(len(path) < 2 or path[0] != inner[0][0] or MOODLE.fullmatch(path[0]) for path in inner):
            break
        paths = [path[1:] or path for path in paths]
    tops = [path[0] for path, keep in zip(paths, wanted, strict=True) if keep]
    # A lone name such as "ann_2024_03_lab.ipynb" is no reason to take a folder for Canvas's.
    owners = [(m["id"], m["name"]) for top in tops if (m := CANVAS.fullmatch(top))]
    canvas = 2 * len(owners) > len(tops) and len(set(owners)) == len(dict(owners))
    found: dict[str, Submission] = {}
    for file, path, keep in zip(files, paths, wanted, strict=True):
        if match := MOODLE.fullmatch(path[0]):
            owner = Submission(match["id"], match["name"], "moodle")
        elif canvas and (match := CANVAS.fullmatch(path[0])):
            owner = Submission(match["id"], match["name"] or "", "canvas", late=bool(match["late"]))
            if owner.name == "LATE":
                owner.name, owner.late = "", True
            file = replace(file, rank=(int(match["attachment"] or 0),))
        elif keep:
            stem = path[0] if len(path) > 1 else re.sub(r"(\.ipynb)?\.\w+$", "", path[0], flags=re.IGNORECASE)
            owner = Submission(re.sub(r" ?\([0-9]\)$", "", stem).strip() or path[0], "", "plain")
        else:
            continue
        student = found.setdefault(owner.student if owner.system != "plain" else folded(owner.student), owner)
        student.files.append(file)
        student.late |= owner.late
    if not found:
        raise DataError(f"{source} holds no notebooks.")
    return sorted(found.values(), key=lambda one: one.student)
