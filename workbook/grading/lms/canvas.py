"""Canvas."""

from ...labs.master import Lab
from ..gradebook import Row, max_score
from ..intake import folded
from ..roster import Roster
from ..sheets import as_csv


def export(lab: Lab, students: list[Row], roster: Roster | None) -> str | None:
    """A Canvas gradebook import, if Canvas's ids are known.

    A student with no score is left out, since an empty cell would erase a grade in Canvas.
    """
    listed = roster is not None and roster.system == "canvas"
    table: list[list[object]] = []
    for row in students:
        section = (
            next((text for name, text in row.entry.row.items() if folded(name) == "section"), "")
            if row.entry
            else ""
        )
        if listed and row.entry:
            table.append([row.name, row.student, section, row.score])
        elif row.record and row.record.system == "canvas" and row.record.student.isdigit():
            table.append([row.name, row.record.student, section, row.score])
    head: list[list[object]] = [
        ["Student", "ID", "Section", lab.title],
        ["Points Possible", "", "", max_score(lab)],
    ]
    return as_csv([*head, *(row for row in table if row[-1] is not None)], mark=False) if table else None
