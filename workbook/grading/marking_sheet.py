"""Writing `marks.xlsx`, the view of the log in which a marker types."""

import io
import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, NamedStyle, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from helpers.tables.cells import plain_name

from ..labs import quiz
from ..labs.master import Lab
from .gradebook import Row, max_score
from .marks import ERASE, OK, OWN_COLUMN, QUIZ, TYPED, kind

NAME, STAMP = "marks.xlsx", "stamp"
LINK = Font("Calibri", 11, color="0563C1", underline="single")
WIDTHS = {
    "student": 12,
    "name": 18,
    "view": 11,
    "truth": 40,
    "answer": 60,
    "mark": 12,
    "comment": 28,
    QUIZ: 8,
    "score": 8,
    "attention": 30,
    OK: 6,
    "adjustment": 13,
    "same_as": 12,
    "override": 11,
    "attempt": 11,
    "status": 12,
    "given_to": 12,
    STAMP: 10,
}
GUIDE = """\
How to mark
Type in the yellow columns of the sheet "marks". Save, and close.
Then run the same `workbook grade` again, or send this file back to whoever runs it.
view: a link to the notebook and its figures, on a page where nothing of the student's runs.
mark: the points for the written answer to its left. Both 1.5 and 1,5 will do.
comment: goes on the student's feedback page.
{quiz}ok: type yes if what "attention" asks about is as you want it.
adjustment: points to add to the total, or to take away (-1).
same_as: the id of a partner, whose total this student gets too.
override: the total, out of {top:g}, whatever the other columns say.
attempt: a copy named in attempts.csv, to grade in place of the latest.
To take something back, type {erase} in its cell. An emptied cell or a deleted row comes back.
You may sort, filter, and add columns of your own."""


@dataclass(frozen=True)
class Stamp:
    """What a row showed when it was written. From a hidden cell, it tells an edit from an old copy."""

    lab: str = ""
    student: str = ""
    key: str = ""
    work_key: str = ""
    entries: dict[str, list[str]] = field(default_factory=dict)
    work: dict[str, str] = field(default_factory=dict)
    questions: list[str] = field(default_factory=list)
    score: float | None = None

    @classmethod
    def blank(cls, lab: Lab, row: Row) -> "Stamp":
        """The stamp of a row that showed nothing."""
        return cls(lab.name, row.student, row.keys[0], row.work_key)


def storable(text: str) -> str:
    """Text as a cell holds it, and gives it back."""
    text = re.sub("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "", re.sub("\r\n?", "\n", text))
    return text[:32_000].strip()


def columns(lab: Lab) -> list[str]:
    """The columns of a lab's sheet, without those that its markers add."""
    parts = [f"{name}{part.suffix}" for part in lab.parts for name in ("answer", "mark")]
    rest = [name for name in list(WIDTHS)[list(WIDTHS).index("comment") :] if name != QUIZ or quiz.total(lab)]
    return ["student", "name", "view", *["truth"] * ("for_marker" in lab.module), *parts, *rest]


def cells(lab: Lab, rows: list[Row]) -> list[list[list[object]]]:
    """The values of the two sheets: the marks, and the question."""
    names = [name for name in columns(lab) if name != "given_to" or any(row.marker for row in rows)]
    names += sorted({name for row in rows for name in row.marks.standing} - {*names})
    ours = set(map(plain_name, columns(lab)))  # A marker's own column keeps its prefix if it has such a name.
    titles = {name: name.removeprefix(OWN_COLUMN) for name in names}
    table: list[list[object]] = [
        [name if plain_name(title) in ours else title for name, title in titles.items()]
    ]
    for row in rows:
        entries = {name: [entry.id for entry in standing] for name, standing in row.marks.standing.items()}
        asked = [question.id for question in row.questions if question.id]
        stamp = replace(
            Stamp.blank(lab, row), entries=entries, work=row.shown, questions=asked, score=row.score
        )
        values = {name: row.marks[name] for name in names} | {
            "student": row.student,
            "name": row.name,
            "truth": row.record.truth if row.record else "",
            "score": row.score,
            "attention": "\n".join(question.text for question in row.questions),
            "status": row.status,
            "view": row.view,
            "given_to": row.marker,
            STAMP: json.dumps(asdict(stamp)),
        }
        for number, part in enumerate(lab.parts):
            values[f"answer{part.suffix}"] = row.record.answer(number) if row.record else ""
        table.append([values[name] for name in names])
    sat = f"quiz: 0 to {quiz.total(lab):g}, if you gave the paper quiz. It is a grade of its own.\n"
    guide = GUIDE.format(quiz=sat * (QUIZ in names), top=max_score(lab), erase=ERASE)
    parts = [lab.title, *_questions(lab), *guide.splitlines()]
    return [table, [[line] for part in parts for line in textwrap.wrap(part, 100) or [""]]]


def _questions(lab: Lab) -> Iterator[str]:
    """The paragraphs of each part's question and rubric, as plain text."""
    for part in lab.parts:
        yield f"{part.title} (0 to {part.points:g} points)"
        text = f"{part.question}\n\n{part.rubric}".strip().replace("**", "")
        yield from (" ".join(piece.split()) for piece in re.split(r"\n\n+|\n(?=- |\|)", text))
        yield ""


def as_xlsx(table: list[list[object]], question: list[list[object]]) -> bytes:
    """The workbook. Every cell is formatted as text, or some locales would take a typed 1.5 for a date."""
    book, wrapped = Workbook(), Alignment(wrap_text=True, vertical="top", horizontal="left")
    yellow = PatternFill("solid", fgColor="FFF9DB")
    for name, look in {"shown": {}, "typed": {"fill": yellow}, "head": {}}.items():
        font = Font("Calibri", 11, bold=name == "head")
        book.add_named_style(NamedStyle(name, font, alignment=wrapped, number_format="@", **look))
    sheet = book.active
    sheet.title, sheet.freeze_panes = "marks", "C2"
    shown = WIDTHS.keys() - {*TYPED, OK}
    kinds = [kind(str(name)) for name in table[0]]
    _fill(sheet, table, ["Normal" if n == STAMP else "shown" if n in shown else "typed" for n in kinds])
    for (cell,) in sheet.iter_rows(2, min_col=kinds.index("view") + 1, max_col=kinds.index("view") + 1):
        if cell.value:
            cell.hyperlink, cell.value, cell.font = cell.value, "notebook", LINK
    for number, values in enumerate(table, 1):  # LibreOffice does not fit a row that has a link to its text.
        texts = [(str(value), WIDTHS.get(name, 14)) for value, name in zip(values, kinds, strict=True)]
        del texts[kinds.index(STAMP)], texts[kinds.index("view")]
        lines = max(sum(1 + len(line) // (0.9 * width) for line in text.split("\n")) for text, width in texts)
        sheet.row_dimensions[number].height = min(409, 15 * lines + 3)
    sheet.auto_filter.ref = sheet.dimensions
    for place, name in enumerate(kinds, 1):
        column = sheet.column_dimensions[get_column_letter(place)]
        column.width, column.hidden = WIDTHS.get(name, 14), name == STAMP
    _fill(second := book.create_sheet("question"), question, ["shown"])
    second.column_dimensions["A"].width = 110
    book.save(content := io.BytesIO())
    return content.getvalue()


def _fill(sheet: Worksheet, table: list[list[object]], styles: list[str]) -> None:
    for number, values in enumerate(table, 1):
        for place, (value, style) in enumerate(zip(values, styles, strict=True), 1):
            cell = sheet.cell(number, place, (storable(value) or None) if isinstance(value, str) else value)
            cell.style = "head" if number == 1 else style
            if isinstance(cell.value, str):
                cell.data_type = "s"  # Never a formula or an error, whatever it starts with.
