"""The class list: a plain one, one of Canvas's, or a Moodle grading worksheet."""

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from helpers.errors import DataError, listing
from helpers.tables.cells import plain_name
from helpers.tables.columns import Table
from helpers.tables.files import read_table

from .intake import folded
from .lms import Entry as Entry
from .lms import Layout, Owner, canvas, letters, moodle, spellings
from .store import Record, write

IDS = (
    "student",
    "student id",
    "id",
    "username",
    "login",
    "SIS login ID",
    "SIS user ID",
    "email",
    "email address",
)
NAMES = ("name", "full name", "first name", "last name", "surname")
ALSO_KNOWN_BY = ("login ID", "user ID")
GROUPS = ("group", "group_name", "team")
EMAIL = re.compile(r"[^@\s,;]+@[^@\s,;]+")
KINDS = (
    "text",
    "string",
    "number",
    "integer",
    "int",
    "str",
    "unit",
    "units",
    "points",
    "required",
    "optional",
)


@dataclass(frozen=True)
class Roster:
    """A class, and the layout of the file that listed it."""

    layout: Layout
    entries: list[Entry]

    @property
    def system(self) -> str:
        """Where the list came from: "canvas", "moodle" or "plain"."""
        return self.layout.system

    def match(self, records: Sequence[Record]) -> dict[str, Record]:
        """Each entry's submission, by the entry's `student`. A match that is not certain is not made."""
        return {student: found[0] for student, found in self.claims(records).items() if len(found) == 1}

    def claims(self, records: Sequence[Record]) -> dict[str, list[Record]]:
        """The submissions that are each student's, or their group's."""
        claims = defaultdict(list)
        for record in records:
            for entry in self._recipients(record):
                claims[entry.student].append(record)
        return dict(claims)

    def _recipients(self, record: Record) -> list[Entry]:
        if record.system == self.system == "canvas":
            return canvas.recipients(canvas.owners(record.student, record.name, record.file), self.entries)
        if record.system == self.system == "moodle":
            return moodle.recipients(Owner(record.student, record.name, "moodle"), self.entries)
        name = letters(record.name or record.student)
        namesakes = self._by_name.get(name, [])
        # Moodle's ids belong to one assignment, so they mean nothing in another list.
        found = [] if record.system == "moodle" else self._by_id.get(folded(record.student), [])
        if record.system == "canvas":  # Its number may be someone else's in the university's list.
            found = [entry for entry in found if entry in namesakes or entry.name in ("", entry.student)]
        # A translated worksheet's groups are not certain: the same column may hold markers.
        if (found := found or namesakes) or self.layout.groups:
            return found if len(found) == 1 else []
        groups = {
            group for entry in self.entries for group in entry.groups if name and letters(group) == name
        }
        return [entry for entry in self.entries if groups & {*entry.groups}] if len(groups) == 1 else []

    @cached_property
    def _by_id(self) -> dict[str, list[Entry]]:
        by_id = defaultdict(list)
        for entry in self.entries:
            for one in entry.ids:
                by_id[one].append(entry)
        return by_id

    @cached_property
    def _by_name(self) -> dict[str, list[Entry]]:
        by_name = defaultdict(list)
        for entry in self.entries:
            for spelling in spellings(entry.name):
                by_name[spelling].append(entry)
        return by_name


def kept_roster(results: Path, name: str) -> Path | None:
    """The copy of a roster that a folder of results keeps under this name."""
    return next(results.glob(f"records/{name}.*"), None)


def keep_roster(roster: Path, results: Path, name: str) -> None:
    """Keep a copy of a roster, in place of the last one."""
    content, old = roster.read_bytes(), kept_roster(results, name)
    write(new := results / "records" / f"{name}{roster.suffix.lower() or '.csv'}", content)
    if old and old != new:
        old.unlink()


def read_roster(path: Path) -> Roster:
    """Read any kind of roster."""
    headers = (*IDS, *ALSO_KNOWN_BY, *NAMES, *GROUPS, *canvas.HEADERS, *moodle.HEADERS)
    raw = read_table(path, {}, {name: name for name in headers})
    if not raw.frame.columns.is_unique:
        raise DataError(f"{raw.name} has two columns with the same name. Rename one.")
    table = replace(raw, frame=raw.frame.map(lambda text: unicodedata.normalize("NFC", text.strip())))
    layout = moodle.layout(table) or canvas.layout(table) or _plain(table)
    table = layout.table
    ids = table["key"].str.replace(r"^([0-9]+)\.0$", r"\1", regex=True)
    table.refuse("key", ids.eq("").to_numpy(), "no id. Every student needs one.")
    table.refuse("key", ids.map(folded).duplicated().to_numpy(), "these students are listed twice.")
    groups = [table.columns[role] for role in GROUPS if role in table][:1] or layout.groups
    aliases = [table.columns[role] for role in (*IDS, *ALSO_KNOWN_BY) if role in table]
    mails = [table.columns[role] for role in ("email", "email address") if role in table] + aliases
    if layout.system == "moodle":  # Its headers may be translated.
        mails += itertools.takewhile(table.columns["grade"].__ne__, table.frame.columns)
    untouched, entries = raw.frame.to_dict("index"), []
    for student, (number, row) in zip(ids, table.frame.to_dict("index").items(), strict=True):
        known = {folded(student), *(folded(row[header]) for header in aliases)}
        known |= {unicodedata.normalize("NFKC", one).partition("@")[0] for one in known}
        status = row[table.columns["status"]] if layout.system == "moodle" and "status" in table else ""
        entries.append(
            Entry(
                student,
                " ".join(row[header] for header in layout.names),
                frozenset(known - {""}),
                untouched[number],
                tuple(row[header] for header in groups if row[header]),
                moodle.notes(status),
                next((row[header] for header in mails if EMAIL.fullmatch(row[header])), ""),
            )
        )
    return Roster(layout, entries)


def _plain(table: Table) -> Layout:
    if not (ids := [role for role in (*IDS, "name", "full name") if role in table]):
        raise DataError(
            f"{table.name} needs a column called 'student'. Its columns are {listing(table.frame)}. "
            "If it is Moodle's worksheet, pass it unedited."
        )
    # Beside a column of ids, "student" holds names.
    key = next((role for role in ("student id", "id") if role in table), ids[0])
    names = next(([role] for role in NAMES[:2] if role in table), [r for r in NAMES[2:] if r in table])
    headers = [table.columns[role] for role in names or ["student"] if role in table]
    table = replace(table, columns=table.columns | {"key": table.columns[key]})
    return Layout("plain", _without_units(table), headers)


def _without_units(table: Table) -> Table:
    """The table, less a first row that only describes its columns."""
    words = set(map(plain_name, (*KINDS, *IDS, *NAMES, *GROUPS, *table.frame.columns, "")))
    cells, first = table.frame.iloc[0], table.frame.index == table.frame.index[0]
    if all(plain_name(cell) in words or re.fullmatch(r"[(\[<{].*[)\]>}]", cell) for cell in cells):
        return table.rows(~first)
    # A row that alone lacks the digit of every id, or the @ of every address, may be either.
    signs = [
        table[role].str.contains(sign) for role, sign in [("key", r"\d"), ("email", "@")] if role in table
    ]
    odd = [(sign.to_numpy() != first).all() for sign in signs if sign.any()]
    if len(first) > 3 and odd and all(odd):
        table.refuse("key", first, "is this a student? If not, delete the row. If so, move it further down.")
    return table
