"""The log of a results folder: one JSON entry to a line, only ever added to.

An entry gives one field of one student a value, and names the entries that it replaces. Its id is a digest
of all that. So an entry that is made twice counts once, and what stands does not depend on the lines' order.
"""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from helpers import DataError

FOLDER = ""
"""The `student` of an entry about the folder itself."""


@dataclass(frozen=True)
class Entry:
    """A fact. For something typed, `about` names the work that the marker was shown."""

    student: str
    field: str
    value: Any
    replaces: Sequence[str] = ()
    about: str = ""

    @cached_property
    def id(self) -> str:
        """A digest of everything in the entry."""
        parts = [self.student, self.field, self.value, sorted(self.replaces), self.about]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


class Log:
    """The entries in a file. Whoever makes one must hold the folder's lock."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.by_id: dict[str, Entry] = {}
        self._by_student: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
        content = path.read_bytes() if path.exists() else b""
        *lines, last = content.split(b"\n")
        for number, line in enumerate(lines, 1):
            if not (entry := _parsed(line)):
                raise DataError(
                    f"Line {number} of {path} is damaged. Restore the file, or else delete that line."
                )
            self._take(entry)
        if entry := _parsed(last):
            self._take(entry)
            self._append("\n")
        elif last:  # A run was stopped in the middle of this line, before anything had relied on it.
            os.truncate(path, len(content) - len(last))

    def add(self, entries: Iterable[Entry], source: str = "") -> int:
        """Put the entries that are new on the disk, with the time and their `source`. Returns how many."""
        new = {entry.id: entry for entry in entries if entry.id not in self.by_id}
        stamp = {"at": datetime.now(UTC).isoformat(timespec="seconds"), "source": source}
        if new:
            self._append(
                "".join(json.dumps(stamp | {"id": id} | vars(one)) + "\n" for id, one in new.items())
            )
        for entry in new.values():
            self._take(entry)
        return len(new)

    def put(self, student: str, field: str, value: Any) -> None:
        """Make `value` the only one that stands."""
        standing = self.standing([student], field)
        if [entry.value for entry in standing] != [value]:
            self.add([Entry(student, field, value, [entry.id for entry in standing])])

    def get(self, student: str, field: str) -> Any:
        """The value that was last `put`, or None."""
        return next((entry.value for entry in self.standing([student], field)), None)

    def students(self) -> list[str]:
        """Everyone who has an entry."""
        return sorted(self._by_student.keys() - {FOLDER})

    def fields(self, students: Iterable[str]) -> list[str]:
        """The fields that any of these students has."""
        return sorted({field for student in students for field in self._by_student.get(student, {})})

    def entries(self, students: Iterable[str], field: str) -> list[Entry]:
        """Every entry of a field, for a person who may be known by several ids."""
        found = (entry for student in students for entry in self._by_student.get(student, {}).get(field, []))
        return sorted(found, key=lambda entry: entry.id)

    def standing(self, students: Iterable[str], field: str) -> list[Entry]:
        """Those `entries` that no other replaces. There are several if they were made apart."""
        entries = self.entries(students, field)
        replaced = {one for entry in entries for one in entry.replaces}
        return [entry for entry in entries if entry.id not in replaced]

    def _take(self, entry: Entry) -> None:
        if self.by_id.setdefault(entry.id, entry) is entry:
            self._by_student[entry.student][entry.field].append(entry)

    def _append(self, text: str) -> None:
        with self._path.open("ab") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())


def _parsed(line: bytes) -> Entry | None:
    """The line's entry, unless it is cut short or was changed."""
    try:
        data = json.loads(line)
        entry = Entry(data["student"], data["field"], data["value"], data["replaces"], data["about"])
        return entry if entry.id == data["id"] else None
    except (ValueError, TypeError, KeyError):
        return None
