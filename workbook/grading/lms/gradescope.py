"""Gradescope: the folder that its autograder is given, and the `results.json` that it reads."""

import json
from collections.abc import Sequence
from pathlib import Path

from ...checking.verdicts import Verdict


def holds_one_student(source: Path) -> bool:
    """Whether a folder is an autograder's `submission`, in which every file is one student's."""
    return source.resolve().name == "submission"


def results(lines: Sequence[str], verdicts: Sequence[Verdict] = ()) -> str:
    """One submission's `results.json`. The written question is left to Gradescope's own marking."""
    tests = [{"name": v.name, "score": v.points, "max_score": v.out_of, "output": str(v)} for v in verdicts]
    found = {
        "output": "\n".join(lines),
        "output_format": "text",
        "test_output_format": "text",
        "tests": tests,
    }
    # Gradescope needs a number, even where nothing could be graded.
    return json.dumps(found | {"score": sum(v.points for v in verdicts)}, indent=1)
