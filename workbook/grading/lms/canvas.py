"""Canvas: the names in its downloads, its two kinds of class list, and its gradebook import."""

import re
import unicodedata
from dataclasses import replace
from pathlib import PurePosixPath

from helpers.errors import listing
from helpers.tables.cells import plain_name, plain_value
from helpers.tables.columns import Table

from ..sheets import as_csv
from . import Entry, Layout, Mark, Owner, letters, spellings

HEADERS = ("section", "canvas_user_id", "group_name")
ANONYMOUS = "anon_[A-Za-z0-9]{5}"
AFTER_NAME = re.compile(
    rf"(?P<late>LATE_)?(?P<id>{ANONYMOUS}|[1-9][0-9]{{0,29}})_"
    r"(?:(?P<attachment>[1-9][0-9]{0,29})_.+|(?:text|link)\.html)"
)
SHORTEST_ID = 3  # Fewer digits at the end of a name are a team's number.


def readings(file: str) -> list[Owner]:
    """Whose a file may be, the likeliest first.

    Canvas writes NAME_ID_ATTACHMENT_FILE. A team's name may end in a number and a file's may start with one,
    so "lab_101_5001_70000_x.ipynb" can be read in two ways.
    """
    found: list[Owner] = []
    for start in [0, *(match.end() for match in re.finditer("_", file[:300]))]:
        name = file[: max(start - 1, 0)]
        # Canvas keeps only the characters of words, and no number between underscores.
        if re.search(r"_[0-9]+_|(^|_)LATE(_|$)", name) or not all(map(_in_word, name)):
            break
        if match := AFTER_NAME.fullmatch(file, start):
            found.append(
                Owner(match["id"], name, "canvas", bool(match["late"]), int(match["attachment"] or 0))
            )
    if len(found) < 2:
        return found
    first, second = found[:2]
    if not first.student.isdigit() or 0 < (second.attachment or 0) <= (first.attachment or 0):
        return [first]  # Canvas has more files than users.
    return [second] if len(first.student) < SHORTEST_ID else [first, second]


def _in_word(character: str) -> bool:
    return character.isalnum() or unicodedata.category(character) in ("Mn", "Mc", "Me", "Pc", "Cf")


def owners(student: str, name: str, path: str) -> list[Owner]:
    """Each reading of a submission's file."""
    parts = [found for part in path.split("/") if (found := readings(part))]
    own = [found for found in parts if student in [owner.student for owner in found]]
    return own[0] if own else [] if parts else [Owner(student, name, "canvas")]


def revealed(attachments: dict[str, set[float]]) -> dict[str, str]:
    """The student behind each anonymous id. A file keeps its number once Canvas shows the names."""
    found = {}
    for hidden in (student for student in attachments if student.startswith("anon_")):
        named = [one for one, own in attachments.items() if one.isdigit() and own & attachments[hidden]]
        if len(named) == 1:
            found[hidden] = named[0]
    return found


def recipients(possible: list[Owner], entries: list[Entry]) -> list[Entry]:
    """Who gets a file's mark: the student with its id and, if it bears their group's name, the group."""
    found = [(owner, entry) for owner in possible for entry in entries if entry.student == owner.student]
    if len(possible) > 1:
        found = [(owner, entry) for owner, entry in found if bears_name(owner, entry)] or found
    if len(found) != 1:
        return []
    owner, entry = found[0]
    if letters(owner.name) in map(letters, entry.groups):
        return [other for other in entries if other.groups == entry.groups]
    return [entry]


def bears_name(owner: Owner, entry: Entry) -> bool:
    """Whether a file is named after this student or their group."""
    return letters(owner.name) in {*spellings(entry.name), *map(letters, entry.groups)}


def is_own(owner: Owner, entry: Entry | None) -> bool:
    """Whether a file is named after this student alone."""
    return bool(entry and letters(owner.name) in spellings(entry.name) - {*map(letters, entry.groups)})


def latest(paths: list[str], ids: list[str]) -> tuple[Owner, str] | None:
    """The last notebook, script or zip that was uploaded under any of these ids, and its extension."""
    found = [
        (owner, kind)
        for path in paths
        for part in path.split("/")
        if (kind := PurePosixPath(part).suffix.lower()) in (".ipynb", ".zip", ".py")
        for owner in readings(part)
        if owner.attachment and owner.student in ids
    ]
    return max(found, key=lambda one: one[0].attachment or 0, default=None)


def reply(owner: Owner, kind: str) -> str:
    """A name by which "Re-Upload Submissions" knows a file. It goes by the first two numbers alone."""
    return f"{'student_' * owner.student.isdigit()}{owner.student}_{owner.attachment}_reply{kind}"


def layout(table: Table) -> Layout | None:
    """A gradebook's export or a group set's roster, if the table is one."""
    if "canvas_user_id" in table:
        name = table.columns.get("name", table.frame.columns[0])  # It may be translated.
        return Layout("canvas", _keyed(table, "canvas_user_id"), [name])
    names = ["student"] if "student" in table else ["first name", "last name"]
    if not {*names, "id", "section"} <= {*table.columns}:
        return None
    label = table.frame[[table.columns[role] for role in names]].map(plain_name).agg("".join, axis=1)
    points = table.frame[label == "pointspossible"]
    if "student" not in table and points.empty and table.columns["last name"] != "LastName":
        return None
    people = ~label.isin(["", "pointspossible", "studenttest", "teststudent"])
    people &= table["id"].ne("") | table["section"].ne("")
    cells = {header: plain_value(cell) for row in points.to_dict("records") for header, cell in row.items()}
    maximums = {header: top for header, top in cells.items() if isinstance(top, float)}
    headers = [table.columns[role] for role in names]
    return Layout("canvas", _keyed(table.rows(people), "id"), headers, maximums=maximums)


def _keyed(table: Table, role: str) -> Table:
    return replace(table, columns=table.columns | {"key": table.columns[role]})


def export(
    title: str,
    name: str,
    out_of: float,
    marks: list[Mark],
    maximums: dict[str, float],
    file: str = "canvas.csv",
) -> tuple[str, list[str]]:
    """A gradebook import, and what the summary must say.

    Canvas keeps an assignment's own maximum, whatever the file says. So grades are on that scale if the
    roster shows the assignment, and otherwise percentages, which are right on any scale.
    """
    titles = {letters(title), letters(title.partition(":")[0]), letters(name)}
    named = [header for header in maximums if letters(re.sub(r" \([0-9]+\)$", "", header)) in titles]
    header, top = (named[0], maximums[named[0]] or out_of) if len(named) == 1 else (title, None)
    table: list[list[object]] = [
        ["Student", "ID", "Section", header],
        ["Points Possible", "", "", top or out_of],
    ]
    excused = []
    for mark in marks:
        row = {plain_name(column): cell for column, cell in mark.entry.row.items()}
        if mark.share is None:  # An empty cell would erase a grade.
            continue
        if row.get(plain_name(header), "").strip().upper() == "EX":
            excused.append(mark.entry.student)
            continue
        grade = mark.share * top if top else f"{round(100 * mark.share, 6):.10g}%"
        table.append([mark.entry.name, mark.entry.student, row.get("section", ""), grade])
    lines = [
        f"{file} is for {header!r}, out of {top:g} as the roster says."
        if top
        else f"{file} holds percentages, which Canvas turns into points of the assignment that you pick."
    ]
    lines += [f"{file} leaves out {listing(excused)}, excused in Canvas."] * bool(excused)
    return as_csv(table, mark=False), lines
