"""Running a saved notebook from the top in a fresh Python, with the grader's own runner."""

import contextlib
from collections.abc import Callable
from typing import Any

from helpers import DataError
from workbook.checking import notebooks
from workbook.checking.calling import Silence
from workbook.checking.checker import judge_here, public_key
from workbook.checking.earlier import as_handed_out
from workbook.checking.report import report
from workbook.checking.timing import GRADING
from workbook.running import runner


def rehearse(lab: str, content: bytes, progress: Callable[[float], None]) -> str:
    """What `workbook check` would say. `progress` is told the share that is done."""
    try:
        notebook = notebooks.read(content)
        (key,), _ = as_handed_out(notebook, public_key(lab))
    except DataError as error:
        return f"The grader could not read this notebook: {error}."
    shell, verdicts, steps = runner.prepare(), [], len(notebook.code) + len(key["exercises"])

    def at(news: dict[str, Any]) -> None:
        progress(news["at"][0] / steps)

    with contextlib.redirect_stdout(Silence()), contextlib.redirect_stderr(Silence()):
        found = runner.run_cells(shell, at, key["prelude"], notebook.code, [], GRADING, False)
        for exercise in key["exercises"]:
            verdicts.append(judge_here(exercise, shell.user_ns, marked=True))
            progress((len(notebook.code) + len(verdicts)) / steps)
    problems = [f"Code cell {cell}: {error['error']}: {error['message']}" for cell, error in found]
    return report(notebook, key, verdicts, problems)
