"""The parts of a lab that are marked by hand: one for each answer mark in its master."""

import re
from dataclasses import dataclass
from inspect import cleandoc
from typing import Any

from helpers.errors import DataError, listing
from helpers.tables.cells import plain_name

from ..checking.notebooks import ANSWER_MARK


@dataclass(frozen=True)
class Part:
    """Students see the `question`, and only markers the `rubric`. `suffix` tells its columns from others'."""

    title: str
    points: float
    question: str
    rubric: str
    suffix: str

    @property
    def mark(self) -> str:
        """The name of its mark, in the sheet and in the log."""
        return f"mark{self.suffix}"


def parts(lab: str, cells: list[tuple[str, str]], module: dict[str, Any]) -> list[Part]:
    """The parts of a master, with the `WRITTEN_POINTS` and the `RUBRIC` of its `exercises.py`."""
    prose = "\n\n".join(text for kind, text in cells if kind != "code")
    asked = [re.split(r"^##? ", text, flags=re.MULTILINE) for text in prose.split(ANSWER_MARK)[:-1]]
    sections = [pieces[-1].partition("\n") for pieces in asked]
    titles = [re.sub(r" \([\d.]+ points?\)$", "", title.strip()) for title, _, _ in sections]
    if min(map(len, asked)) < 2 or len(set(map(plain_name, titles))) < len(titles):
        raise DataError(f"{lab}/master.md: each {ANSWER_MARK} needs a `##` heading of its own.")

    def by_title(name: str, default: object, needed: list[str]) -> dict[str, Any]:
        given = module.get(name, default)
        given = given if isinstance(given, dict) else dict.fromkeys(titles, given)
        if not {*needed} <= given.keys() <= {*titles}:
            raise DataError(f"{lab}/exercises.py: the keys of {name} must be {listing(titles, 30)}.")
        return given

    points, rubrics = by_title("WRITTEN_POINTS", 2, titles), by_title("RUBRIC", "", [])
    return [
        Part(
            title,
            float(points[title]),
            question.strip(),
            cleandoc(rubrics.get(title, "")),
            f": {title}" * (len(titles) > 1),
        )
        for title, (_, _, question) in zip(titles, sections, strict=True)
    ]
