"""Whether an answer's outcome on a case is the one that a key has stored."""

import math
from typing import Any, NamedTuple

import numpy as np

from .calling import RUNS, Outcome
from .values import same

Key = dict[str, Any]
"""One exercise's cases, with the outcomes of its solution and of its known mistakes."""

# Two samples of RUNS from one distribution have CDFs this far apart about once in a billion times.
FAR_APART = math.sqrt(math.log(2e9) / RUNS)


class Trial(NamedTuple):
    """One case, and what became of it. `when` names an edge case."""

    group: str
    when: str
    case: list[Any]
    right: Outcome
    given: Outcome
    mistakes: list[Outcome]
    passed: bool


def trials(key: Key, outcomes: list[list[Outcome]]) -> list[Trial]:
    """A key's cases beside an answer's outcomes, which come by group and case."""
    return [
        Trial(group["name"], when, case, right, given, wrong, agrees(right, given, key["tolerance"]))
        for group, found in zip(key["groups"], outcomes, strict=True)
        for when, case, right, given, *wrong in zip(
            group["when"], group["cases"], group["right"], found, *group["mistakes"], strict=True
        )
    ]


def distance(one: Any, other: Any) -> float:
    """The largest gap between two samples' CDFs (Kolmogorov and Smirnov's statistic).

    SciPy has it too, but importing its statistics would hold up a student's first check.
    """
    try:
        first, second = (np.sort(np.array(sample, float).reshape(RUNS)) for sample in (one, other))
    except (TypeError, ValueError, OverflowError):
        return 1.0
    both = np.concatenate([first, second])
    return float(np.abs(first.searchsorted(both, "right") - second.searchsorted(both, "right")).max() / RUNS)


def agrees(stored: Outcome, given: Outcome, tolerance: float) -> bool:
    """Whether an outcome is the stored one: the same value, distribution or kind of error."""
    if "value" in stored:
        return "value" in given and same(stored["value"], given["value"], tolerance)
    if "among" in stored:
        return str(given.get("value")).strip().casefold() in [name.casefold() for name in stored["among"]]
    if "between" in stored:
        value = given.get("value")
        return isinstance(value, int | float) and stored["between"][0] <= value <= stored["between"][1]
    if "samples" in stored:
        samples = given.get("samples")
        return isinstance(samples, dict) and all(
            distance(sample, samples.get(name)) < FAR_APART for name, sample in stored["samples"].items()
        )
    return bool(stored["error"] == given.get("error"))
