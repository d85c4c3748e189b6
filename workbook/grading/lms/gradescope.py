"""Gradescope."""

import json

from ...labs.master import Lab
from ..store import Record


def results(lab: Lab, record: Record) -> str:
    """One submission's `results.json`. The written question is left to Gradescope's own marking."""
    tests = [
        {"name": v.name, "score": v.points, "max_score": v.out_of, "output": str(v)} for v in record.verdicts
    ]
    output = "\n".join([f"{lab.title}: {record.status}.", *record.notes, *record.problems])
    results = {"output": output, "output_format": "text", "test_output_format": "text", "tests": tests}
    # Gradescope needs a number, even where nothing could be graded.
    return json.dumps(results | {"score": sum(v.points for v in record.verdicts)}, indent=1)
