"""Simulated people with a planted truth, and the keys to conclusions about a student's own."""

import hashlib
import io
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from helpers import DataError

from ..checking.calling import Outcome
from ..checking.notebooks import OWN_DATA
from ..checking.outcomes import Key
from ..checking.values import plain
from .exercise import Conclusion
from .master import Lab


@dataclass(frozen=True)
class People:
    """Simulated tables by file name, and the truth, which stays with the instructor."""

    tables: dict[str, Any]
    truth: Any

    @classmethod
    def drawn(cls, lab: Lab, rng: np.random.Generator) -> "People":
        """People from the lab's `study`."""
        if "study" not in lab.module:
            raise DataError(f"{lab.name}/exercises.py asks for a finding, so it must define study(rng).")
        return cls(*lab.module["study"](rng))

    @cached_property
    def files(self) -> dict[str, str]:
        """The text of each file, by its path beside the notebook."""
        return {
            f"{OWN_DATA}/{name}": t.to_csv(index=False, lineterminator="\n")
            for name, t in self.tables.items()
        }

    @cached_property
    def as_read(self) -> dict[str, pd.DataFrame]:
        """The tables as a student reads them from those files."""
        return {name: pd.read_csv(io.StringIO(text)) for name, text in self.files.items()}

    @property
    def tag(self) -> str:
        """A digest of the files, which the notebook carries to say whose they are."""
        return hashlib.sha256("".join(self.files.values()).encode()).hexdigest()[:10]

    def for_marker(self, lab: Lab) -> str:
        """What the lab's `for_marker`, if it has one, tells a marker about these people."""
        return str(lab.module["for_marker"](self.tables, self.truth)) if "for_marker" in lab.module else ""

    def finding(self, analysis: Any) -> Outcome:
        """What an analysis concludes from a copy of the tables."""
        return {"value": plain(analysis({name: table.copy() for name, table in self.tables.items()}))}

    def concluded(self, answer: Any) -> Outcome:
        """What an answer to an investigation finds. It gets each table as an argument."""
        return {"value": plain(answer(*(table.copy() for table in self.as_read.values())))}


def findings(given: Any) -> Outcome:
    """A list of names, or a pair of ends, as a key stores it."""
    return (
        {"between": [float(end) for end in given]}
        if isinstance(given, tuple)
        else {"among": sorted(map(str, given))}
    )


def key(conclusion: Conclusion, people: People | None) -> Key:
    """A conclusion's key. Without `people` it is sealed: it knows only which findings make sense."""
    mistakes = conclusion.mistakes if people else []
    right = conclusion.acceptable(people.tables, people.truth) if people else conclusion.form
    group = {"name": "own", "points": conclusion.points, "cases": [[]], "when": [""]}
    group["right"] = [findings(right)]
    group["mistakes"] = [[people.finding(analysis)] for _, analysis in mistakes if people]
    settings = {"name": conclusion.name, "points": conclusion.points, "tolerance": conclusion.tolerance}
    fixed = {
        "random": False,
        "probe": None,
        "looks_at": "",
        "form": findings(conclusion.form),
        "sealed": not people,
    }
    return settings | fixed | {"hints": [hint for hint, _ in mistakes], "groups": [group]}
