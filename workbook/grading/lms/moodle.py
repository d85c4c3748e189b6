"""Moodle."""

from ...labs.master import Lab
from ..gradebook import Row, max_score
from ..roster import Roster
from ..sheets import as_csv


def export(lab: Lab, students: list[Row], roster: Roster | None) -> str | None:
    """The instructor's grading worksheet with its grades filled in, on its own scale."""
    if not roster or roster.system != "moodle":
        return None
    comma = any("," in text and text.replace(",", "").isdigit() for text in roster.entries[0].row.values())
    table = [list(roster.entries[0].row)]
    for row in students:
        if row.entry:
            filled = dict(row.entry.row)
            if row.score is not None:
                scaled = min(max(row.score / max_score(lab), 0), 1) * roster.out_of
                filled[roster.grade] = f"{scaled:.2f}".replace(".", "," if comma else ".")
            table.append(list(filled.values()))
    return as_csv(table)
