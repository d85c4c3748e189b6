"""Reading what was typed in a sheet into the log. Reading it again, or an old copy, changes nothing."""

import io
import json
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from openpyxl import load_workbook

from helpers.errors import DataError, listing
from helpers.tables.cells import plain_name, plain_value
from helpers.tables.files import read_table
from helpers.tables.formats import HEADER_WITHIN

from ..labs import quiz
from ..labs.master import Lab
from .gradebook import Row
from .intake import folded
from .log import Entry, Log
from .marking_sheet import STAMP, Stamp, columns, storable
from .marks import ERASE, NUMBERS, OF_THE_WORK, OK, OWN_COLUMN, QUIZ, agreed, is_typed, kind
from .questions import Directory
from .sheets import uncell
from .store import Store, digest, write

Cells = dict[str, str]


def read_in(store: Store, lab: Lab, rows: list[Row], name: str, content: bytes) -> list[str]:
    """Log what a sheet holds, all or nothing, and keep the sheet itself. Returns lines for the summary."""
    path = store.folder / name
    copy = store.folder / "records/sheets" / f"{path.stem}.{digest(content)[:12]}{path.suffix}"
    write(copy, content, precious=True)
    lines, directory, entries, emptied = [], Directory(rows), [], []
    known = [
        "answer",
        "mark",
        "answer_id",
        *columns(lab),
        *[QUIZ] * any(QUIZ in r.marks.standing for r in rows),
    ]
    roles = {plain_name(name): name for name in known}
    roles |= {plain_name(OWN_COLUMN + name): OWN_COLUMN + name for name in columns(lab)}
    if path.suffix.lower() == ".xlsx":
        table = list(_xlsx_rows(name, content, roles))
    else:
        # Excel's plain CSV does not say what its encoding is. Numbers read the same in all of them.
        western = content.decode(errors="ignore").encode() != content
        table = list(_csv_rows(path, "cp1252" if western else "utf-8-sig", roles))
        lines += [f"{name} is not UTF-8, and was read as Western European. Check its comments."] * western
    for number, cells in table:
        try:
            stamp = _stamp(cells, lab, directory)
            for entry in _entries(cells, stamp, store.log, lab):
                entries.append(entry) if entry else emptied.append(stamp.student)
        except DataError as error:
            raise DataError(f"{name}, row {number}: {error} Nothing in the sheet was changed.") from None
    if count := store.log.add(entries, copy.name):
        lines.append(f"Read {count} typed cell{'s' * (count > 1)} from {name}.")
    if emptied:
        lines.append(
            f"Emptied cells stay as they were ({listing(emptied)}). To clear one, type {ERASE} in it."
        )
    return lines


def is_stamped(path: Path, content: bytes, strict: bool) -> bool:
    """Whether a file is a copy of one of our sheets. If `strict`, one that will not open is an error."""
    if path.suffix.lower() == ".csv":
        return STAMP in re.split(
            r'[,;"\t\r\n]', content.partition(b"\n")[0].decode("latin-1").replace("\0", "")
        )
    try:
        return any(STAMP in row for tab in _tabs(path.name, content) for row in tab[:HEADER_WITHIN])
    except DataError:
        if strict:
            raise
        return False


def _tabs(name: str, content: bytes) -> list[list[list[str]]]:
    try:
        tabs = []
        for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # Some programs state too small a size, and rows would be left out.
            tabs.append([["" if value is None else str(value) for value in row] for row in sheet.values])
    except Exception as error:  # A damaged workbook fails in openpyxl in many ways.
        raise DataError(
            f"{name} is damaged or has a password. Save it again, or delete it to get back what was read in."
        ) from error
    return tabs


def _xlsx_rows(name: str, content: bytes, roles: Cells) -> Iterator[tuple[int, Cells]]:
    """The rows of every tab that has a column of students, and one to type in."""
    found = False
    for tab in _tabs(name, content):
        for place, header in enumerate(tab[:HEADER_WITHIN]):
            named = {roles.get(plain_name(title), "") for title in header}
            if "student" in named and any(map(is_typed, named)):
                found = True
                yield from (
                    (n, _cells(name, header, row, roles))
                    for n, row in enumerate(tab[place + 1 :], place + 2)
                    if any(row)
                )
                break
    if not found:
        raise DataError(f"{name} needs its header row, with the columns 'student' and 'mark'.")


def _csv_rows(path: Path, encoding: str, roles: Cells) -> Iterator[tuple[int, Cells]]:
    try:
        table = read_table(path, {}, {n: n for n in roles.values()}, encoding=encoding, allow_empty=True)
    except DataError as error:
        if isinstance(error.__cause__, UnicodeError):
            raise DataError(f"The text of {path.name} cannot be read. Save it as “CSV UTF-8”.") from None
        raise
    if "student" not in table:
        raise DataError(f"{path.name} needs its header row, with the columns 'student' and 'mark'.")
    for number, *row in table.frame.itertuples():
        yield number, _cells(path.name, list(table.frame), list(map(uncell, row)), roles)


def _cells(name: str, header: list[str], row: list[str], roles: Cells) -> Cells:
    cells: Cells = {}
    for title, text in zip_longest(header, row, fillvalue=""):
        if title.strip() or text.strip():
            # A part that has since left the lab keeps its columns' names.
            own = OWN_COLUMN * (kind(title) not in ("mark", "answer")) + (storable(title) or "untitled")
            role = roles.get(plain_name(title), own)
            if role in cells:
                raise DataError(f"{name} has two columns called {title!r}. Give each its own name.")
            cells[role] = storable(text)
    return cells


def _stamp(cells: Cells, lab: Lab, directory: Directory) -> Stamp:
    """What the row showed. A row that lost its stamp, or has another's, is taken to have shown nothing."""
    try:
        stamp = Stamp(**json.loads(cells.get(STAMP, "")))
    except (ValueError, TypeError):
        stamp = Stamp(lab.name)
    if stamp.lab != lab.name:
        raise DataError(f"this is a sheet of lab {stamp.lab}. Move it to that lab's results.")
    row = directory.find(cells["student"])
    if stamp.key and (cells["student"] == storable(stamp.student) or (row and stamp.key in row.keys)):
        if plain_value(cells.get("score", "")) not in (None, stamp.score):
            raise DataError("the score is worked out for you. Empty it, and type a total under override.")
        return stamp
    if not row and any(text for name, text in cells.items() if is_typed(name)):
        raise DataError(
            f"{cells['student']!r} is not one student of this class. Restore the id, or pass a --roster."
        )
    # Format 1's sheet names the answer shown, and has `attention` if the mark was for an earlier one.
    answer = "earlier" if cells.get("answer_id") and cells.get("attention") else cells.get("answer_id", "")
    return replace(Stamp.blank(lab, row), work={"mark": answer}) if row else Stamp()


def _entries(cells: Cells, stamp: Stamp, log: Log, lab: Lab) -> Iterator[Entry | None]:
    """An entry for each cell that is not as it was shown, or None if it was only emptied."""
    tops = {part.mark: part.points for part in lab.parts} | {QUIZ: quiz.total(lab)}
    for name in filter(is_typed, cells):
        ids, text = stamp.entries.get(name, []), cells[name]
        shown = agreed([log.by_id[one] for one in ids]) if all(one in log.by_id for one in ids) else None
        if not text:
            yield from [None] * (shown is not None)
        elif (value := _value(name, text)) is None or value != shown:
            if name in tops and isinstance(value, float) and not 0 <= value <= tops[name]:
                raise DataError(f"the {name} must lie from 0 to {tops[name]:g}, not {text}.")
            key = stamp.work_key if kind(name) in OF_THE_WORK else stamp.key
            yield Entry(
                key, name, value, ids, folded(stamp.student) if name == QUIZ else stamp.work.get(name, "")
            )
    if answer := cells.get(OK):
        if plain_value(answer) not in (1, 0, "ok", "y", "x"):
            raise DataError(f"under {OK}, type yes or nothing, not {answer!r}.")
        yield from (Entry(stamp.key, OK, question) for question in stamp.questions if plain_value(answer))


def _value(name: str, text: str) -> float | str | None:
    if text.casefold() == ERASE:
        return None
    if kind(name) not in NUMBERS:
        return text
    number = plain_value(text)
    if not isinstance(number, float) or not math.isfinite(number) or not any(map(str.isdigit, text)):
        raise DataError(f"the {name} {text!r} is not a number. Type one such as 1.5 or 1,5, or else {ERASE}.")
    return number + 0
