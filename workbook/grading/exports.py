"""The files that carry a class's scores to Canvas, Moodle and Gradescope."""

from pathlib import Path

from ..labs.master import Lab
from .gradebook import Row
from .lms import canvas, gradescope, moodle
from .roster import Roster
from .store import file_name, write


def tables(lab: Lab, rows: list[Row], roster: Roster | None) -> tuple[dict[str, str], list[str]]:
    """Each file to import, by its name; and what the summary must say about them."""
    made = {"canvas.csv": canvas.export(lab, rows, roster), "moodle.csv": moodle.export(lab, rows, roster)}
    lines = []
    if not made["moodle.csv"] and any(row.record and row.record.system == "moodle" for row in rows):
        lines.append("For a file that Moodle imports, pass its grading worksheet as --roster.")
    return {name: text for name, text in made.items() if text}, lines


def for_gradescope(lab: Lab, rows: list[Row], out: Path) -> None:
    """Write a `results.json` for each submission."""
    records = [row.record for row in rows if row.record]
    for record in records:
        inner = "." if len(records) == 1 else f"gradescope/{file_name(record.student)}"
        write(out / inner / "results.json", gradescope.results(lab, record))
