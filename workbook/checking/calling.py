"""Calling an answer on a group of cases. This is all that happens in the student's own process."""

import ast
import contextlib
import importlib
import io
import traceback
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from .arguments import decode
from .inspecting import as_given, changed, unused
from .timing import REPEATS, TooSlow, time_limit
from .values import plain

Outcome = dict[str, Any]
"""{"value": plain data}, {"samples": sorted numbers by statistic}, or {"error": …, "message": …}.

For the hints, it may also say that the answer "printed", and which arguments it "changed" or left "unused".
"""

RUNS = 400  # How often a random answer is called on each case.
TOO_SLOW = "TooSlow"


class Silence(io.TextIOBase):
    """An output that keeps nothing but whether it was used."""

    used = False

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


def failure(error: BaseException) -> Outcome:
    """An error as plain data, with the line of the notebook on which it arose."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if _in_notebook(f.filename) and f.line]
    try:
        message = str(error)[:600]
    except Exception:
        message = ""
    return {"error": type(error).__name__, "message": message, "line": frames[-1].line if frames else None}


def _in_notebook(file: str) -> bool:
    return file.startswith(("<cell", "<ipython")) or "ipykernel_" in file or "ipython-input" in file


def compile_probe(source: str | None) -> Callable[..., Any]:
    """The function that calls an answer: the exercise's probe, or a plain call."""
    if source is None:
        return lambda answer, *arguments: answer(*arguments)
    space: dict[str, Any] = {"np": np}
    if "pd" in source:
        space["pd"] = importlib.import_module("pandas")
    exec(source, space)
    return space[ast.parse(source).body[0].name]  # type: ignore[attr-defined]


def call_group(
    answer: Any,
    probe: str | None,
    random: bool,
    cases: list[Any],
    seconds: float,
    sleep_counts: bool = False,
    on_call: Callable[[], None] = lambda: None,
) -> list[Outcome]:
    """An outcome for each case, which is a list of [name, encoded argument]. A call may take `seconds`."""
    probed, outcomes, ignored = compile_probe(probe), [], unused(answer)

    def call(*arguments: Any) -> Any:
        budget.refill(1 / REPEATS if random else 1)
        on_call()
        return probed(*arguments)

    try:
        with warnings.catch_warnings(action="ignore"), time_limit(seconds, sleep_counts) as budget:
            for case in cases:
                with contextlib.redirect_stdout(Silence()) as output:
                    outcome = _outcome(call, answer, random, case)
                outcomes.append(outcome | _told(printed=output.used, unused=ignored))
    except TooSlow as error:
        outcomes += [failure(error)] * (len(cases) - len(outcomes))
    return outcomes


def _told(**facts: Any) -> Outcome:
    return {name: fact for name, fact in facts.items() if fact}


def _outcome(call: Callable[..., Any], answer: Any, random: bool, case: list[Any]) -> Outcome:
    encoded = [value for _, value in case]
    try:
        arguments = [decode(value) for value in encoded]
        if not random:
            given = as_given(case, arguments)
            return {"value": plain(call(answer, *arguments))} | _told(changed=changed(given, arguments))
        runs = []
        for _ in range(RUNS):
            # Each run gets its own copy of the arguments, but the same generator moves on.
            fresh = [
                a if isinstance(a, np.random.Generator) else decode(e)
                for a, e in zip(arguments, encoded, strict=True)
            ]
            result = call(answer, *fresh)
            if result is None:
                return {"value": None}
            runs.append(result if isinstance(result, dict) else {"the result": result})
        return {"samples": {name: sorted(float(f"{run[name]:.7g}") for run in runs) for name in runs[0]}}
    except (Exception, SystemExit) as error:
        return failure(error)
