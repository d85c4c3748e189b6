"""The class's totals, and `grades.csv`."""

from collections import Counter
from dataclasses import dataclass

from ..labs.master import Lab
from .attempts import MISSING
from .intake import folded
from .marks import Marks
from .roster import Entry, Roster
from .sheets import as_csv
from .store import Record

UNMATCHED = "not matched to one student on the roster"


@dataclass(frozen=True)
class Row:
    """One student: on the roster, in the download, or both."""

    entry: Entry | None
    record: Record | None
    marks: Marks
    notes: list[str]

    @property
    def student(self) -> str:
        """The roster's id, or else the download's."""
        return self.entry.student if self.entry else self.record.student if self.record else ""

    @property
    def name(self) -> str:
        """The roster's name, or else the download's."""
        return (self.entry.name if self.entry else "") or (self.record.name if self.record else "")

    @property
    def status(self) -> str:
        """What was handed in."""
        return self.record.status if self.record else MISSING

    @property
    def autograded(self) -> float | None:
        """The exercises' points. None is not a zero: nothing could be graded."""
        verdicts = self.record.verdicts if self.record else []
        return float(sum(verdict.points for verdict in verdicts)) if verdicts else None

    @property
    def unmarked(self) -> bool:
        """Whether a written answer still waits for its mark."""
        return bool(self.record and self.record.written and self.marks.mark is None)

    @property
    def score(self) -> float | None:
        """The exercises, the written mark and the adjustment together."""
        parts = [
            part for part in (self.autograded, self.marks.mark, self.marks.adjustment) if part is not None
        ]
        return round(sum(parts), 4) if parts else None


def max_score(lab: Lab) -> float:
    """The master's maximum, whatever a notebook holds."""
    return sum(exercise.points for exercise in lab.exercises) + lab.written_points


def rows(records: dict[str, Record], marks: dict[str, Marks], roster: Roster | None) -> list[Row]:
    """The roster's students in its order, then anyone else who handed something in."""
    matched = roster.match(list(records.values())) if roster else {}
    pairs: list[tuple[Entry | None, Record | None]]
    pairs = [(entry, matched.get(entry.student)) for entry in (roster.entries if roster else [])]
    taken = {record.student for record in matched.values()}
    pairs += [(None, record) for _, record in sorted(records.items()) if record.student not in taken]
    made = []
    for entry, record in pairs:
        row = Row(
            entry,
            record,
            marks[folded(record.student)] if record else Marks(),
            [*(record.notes if record else [])],
        )
        row.notes.extend([UNMATCHED] * (roster is not None and entry is None))
        row.notes.extend(["written answer not marked yet"] * row.unmarked)
        row.notes.extend(["written answer changed after marking"] * bool(row.marks.attention))
        made.append(row)
    return made


def statuses(students: list[Row]) -> str:
    """How many students have each status, as in "118 graded, 2 missing"."""
    return ", ".join(f"{n} {status}" for status, n in Counter(row.status for row in students).most_common())


def grades(lab: Lab, students: list[Row]) -> str:
    """The text of `grades.csv`."""
    names = [exercise.name for exercise in lab.exercises]
    head = [
        "student",
        "status",
        "score",
        "max_score",
        "name",
        *names,
        "written",
        "adjustment",
        "notes",
        "file",
        "sha256",
    ]
    table: list[list[object]] = [[*head]]
    for row in students:
        points = (
            {verdict.name: float(verdict.points) for verdict in row.record.verdicts} if row.record else {}
        )
        evidence = [row.record.file, row.record.sha256] if row.record else ["", ""]
        totals = [row.student, row.status, row.score, max_score(lab), row.name]
        typed = [row.marks.mark, row.marks.adjustment]
        table.append([*totals, *map(points.get, names), *typed, "; ".join(row.notes), *evidence])
    return as_csv(table)
